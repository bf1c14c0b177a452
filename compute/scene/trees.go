package scene

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r3"
)

// tree is one being grown.
type tree struct {
	random       *rand.Rand
	wood, leaves []solid
}

// growTree returns a tree that stands on a place: a trunk that forks again and again, with leaves on its outer limbs.
func growTree(random *rand.Rand, place vec) *tree {
	const forks = 3
	t := &tree{random: random}
	t.grow(place, r3.Add(at(0, 0, 1), scatter(random, 0.06)), between(random, 1.3, 2.6), forks)
	return t
}

// grow adds a limb of a length, and the shorter limbs that fork from it, which bend at random and towards the light.
func (t *tree) grow(from, direction vec, length float64, forks int) {
	tip := r3.Add(from, r3.Scale(length, direction))
	if from.Z == 0 {
		tip = r3.Add(from, r3.Scale(length*between(t.random, 0.4, 1), direction)) // Some fork near the ground.
	}
	if forks >= 2 {
		t.wood = append(t.wood, cone(from, tip, 0.035*length*float64(forks), 0.025*length*float64(forks), 4))
	}
	if forks <= 1 {
		for range 2 - forks {
			t.leaves = append(t.leaves, solid{centre: r3.Add(tip, scatter(t.random, 0.3)), radius: between(t.random, 0.5, 1)})
		}
	}
	if forks == 0 {
		return
	}
	limbs, first := 3+t.random.IntN(2), between(t.random, 0, 360)
	for i := range limbs {
		outward := turnBy(first + 360*float64(i)/float64(limbs)).do(at(between(t.random, 0.4, 1.3), 0, 0.1))
		bent := r3.Unit(r3.Add(r3.Add(direction, outward), scatter(t.random, 0.25)))
		t.grow(tip, bent, length*between(t.random, 0.55, 0.85), forks-1)
	}
}

// plant adds trees that hide about the share cover of the picture, thicker in some places than in others.
func (w *world) plant(random *rand.Rand, cover float64) {
	const crown, tallest = 5, 8 // Metres: how far a tree outside the picture can reach into it.
	// A crown is wider than it is tall: these square metres are what one hides, from the side and from above.
	silhouette := 15 + 8*ramp((w.camera.steepness()-0.25)/0.75)
	patchiness := 0.5 * (1 - ramp((cover-0.3)/0.45)) // A thick wood has no room for glades.
	woods, level := newPattern(random, 4), between(random, -0.24, 0.06)
	// Places are offered at twice the density, and kept by a chance whose mean is a half.
	for _, place := range w.places(random, -2*math.Log1p(-cover)/silhouette, crown, tallest) {
		if random.Float64() > ramp(0.5+patchiness*woods.at(place.X, place.Y)) {
			continue
		}
		w.build(place, 0.6, func() {
			t := growTree(random, place)
			w.add(surface{level: 0.08, absorbs: 1, mottled: 0.04}, t.wood...)
			w.addLeaves(random, level+0.06*random.NormFloat64(), t.leaves)
		})
	}
}

func (w *world) addLeaves(random *rand.Rand, level float64, clumps []solid) {
	for _, clump := range clumps {
		w.add(surface{level: level + 0.035*random.NormFloat64(), absorbs: 1.1, mottled: 0.05}, clump)
	}
}

// places returns random points of the ground, so many to a square metre of the picture, from which something of a
// reach and a height can show in it.
func (w *world) places(random *rand.Rand, density, reach, height float64) []vec {
	c := &w.camera
	left, right := c.x0-reach, c.x0+c.dx*float64(c.w)+reach
	near, far := c.y0+c.dy*float64(c.h)-reach+height*c.lean.Y, c.y0+reach
	places := make([]vec, count(random, density*(right-left)*(far-near)*c.steepness()))
	for i := range places {
		places[i] = at(between(random, left, right), between(random, near, far), 0)
	}
	return places
}
