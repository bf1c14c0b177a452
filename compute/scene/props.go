package scene

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r3"
)

// furnish adds what else is warm in open country and can pass for a vehicle: bushes, rocks, huts and poles.
func (w *world) furnish(random *rand.Rand) {
	for _, kind := range []struct {
		squareMetresEach, reach, height float64
		add                             func(*rand.Rand, vec)
	}{
		{110, 2, 2, w.addBush},
		{260, 1, 1, w.addStone},
		{900, 4, 2, w.addOutcrop},
		{7000, 5, 4, w.addHut},
		{4000, 1, 7, w.addPole},
	} {
		for _, place := range w.places(random, between(random, 0.3, 1.7)/kind.squareMetresEach, kind.reach, kind.height) {
			w.build(place, kind.reach, func() { kind.add(random, place) })
		}
	}
}

func (w *world) addBush(random *rand.Rand, place vec) {
	size, clumps := between(random, 0.3, 0.9), make([]solid, 3+random.IntN(7))
	for i := range clumps {
		offset := scatter(random, 0.8*size)
		offset.Z = between(random, 0.1, 1.1) * size
		clumps[i] = solid{centre: r3.Add(place, offset), radius: between(random, 0.6, 1.1) * size}
	}
	w.addLeaves(random, between(random, -0.2, 0.15), clumps)
}

func (w *world) addStone(random *rand.Rand, place vec) {
	w.addRock(random, place, between(random, 0.25, 0.8), between(random, 0.05, 0.5))
}

// addOutcrop adds a heap of boulders, about as large and as warm as a vehicle.
func (w *world) addOutcrop(random *rand.Rand, place vec) {
	level := between(random, 0.05, 0.45)
	for range 2 + random.IntN(6) {
		offset := at(between(random, -2.5, 2.5), between(random, -2.5, 2.5), 0)
		w.addRock(random, r3.Add(place, offset), between(random, 0.5, 1.5), level*between(random, 0.6, 1.5))
	}
}

// addRock adds two leaning, half-buried lumps that run into each other.
func (w *world) addRock(random *rand.Rand, place vec, size, level float64) {
	for range 2 {
		foot := r3.Add(place, at(size*between(random, -0.4, 0.4), size*between(random, -0.4, 0.4), -0.4*size))
		top := r3.Add(foot, r3.Add(at(0, 0, 1.2*size), scatter(random, 0.25*size)))
		lump := cone(foot, top, 1.1*size, between(random, 0.3, 0.7)*size, 5+random.IntN(3))
		w.add(surface{level: level, absorbs: 1.3, mottled: 0.04 + 0.2*level}, lump)
	}
}

func (w *world) addHut(random *rand.Rand, place vec) {
	long, wide, eaves := between(random, 2, 4), between(random, 1.4, 2.3), between(random, 1.9, 2.6)
	heading := turnBy(between(random, 0, 360))
	roof := taper(slab{-long - 0.2, long + 0.2, wide + 0.25, eaves}, slab{-long, long, 0.05, eaves + 0.55*wide})
	door := block(-0.5, 0.5, wide+0.03, 0, 1.8).moved(between(random, -0.6, 0.6)*long, 0)
	w.add(surface{level: between(random, 0.05, 0.45), absorbs: 1.2, mottled: 0.03}, block(-long, long, wide, 0, eaves).placed(heading, place))
	w.add(surface{level: between(random, -0.2, 0.4), absorbs: 2, mottled: 0.03}, roof.placed(heading, place))
	w.add(surface{level: between(random, -0.1, 0.9)}, door.placed(heading, place))
}

func (w *world) addPole(random *rand.Rand, place vec) {
	height, heading := between(random, 5, 7), turnBy(between(random, 0, 180))
	w.add(surface{level: between(random, 0.15, 0.6), absorbs: 1},
		rod(place, r3.Add(place, at(0, 0, height)), 0.13), block(-0.9, 0.9, 0.07, height-0.7, height-0.55).placed(heading, place))
}
