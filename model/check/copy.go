package check

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/cutout"
	"clutterlab/compute/glrt"
	"clutterlab/compute/grid"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

// What may differ between two images of one target, as shares of its length and of its peak: after interpolation,
// and after rounding alone.
const (
	interpolatedRest, interpolatedPeak = 0.06, 0.12
	roundedRest                        = 0.005
)

// copied reports whether H₀ is H₁ at a pose that the search stands for, and returns that pose.
// In weak clutter the simulated detector would tell the two apart by how they were interpolated, as no real
// scene lets it.
func copied(targets [2]*study.Target, search scenario.Pose) (glrt.Pose, bool) {
	template, other, side := targets[1].Template, targets[0].Template, max(ownSide(targets[0]), ownSide(targets[1]))
	const farthestTurn, leastTurn = 10, 0.9
	offGrid := func(v, step float64) float64 { return math.Abs(math.Remainder(v, step)) }
	a, b := disc(template, side), disc(other, side)
	if ratio := floats.Norm(b.Data, 2) / floats.Norm(a.Data, 2); !(ratio > 0.5 && ratio < 2) {
		return glrt.Pose{}, false
	}
	m := cutout.Nearest(a, b, 0)
	same := m.Rest < interpolatedRest && m.Peak < interpolatedPeak
	if same && offGrid(m.Degrees, 90) < leastTurn {
		// A quarter turn moves pixels whole. Whatever then differs is real, and is the simulation's to judge.
		same = cutout.Nearest(template, other, 0).Rest < roundedRest
	}
	searched := offGrid(m.Degrees, 360/float64(search.Rotations)) <= farthestTurn &&
		max(math.Abs(m.DY), math.Abs(m.DX)) <= float64(search.Shift)+1
	return glrt.Pose{Degrees: math.Mod(math.Round(m.Degrees), 360), DY: int(math.Round(m.DY)), DX: int(math.Round(m.DX))}, same && searched
}

// ownSide returns the side of the image that a target came as, which a common chip may exceed.
func ownSide(t *study.Target) int {
	if o := t.Origin; o.Images == 1 && !o.Cutout {
		return max(o.First.H, o.First.W)
	}
	return max(t.Template.H, t.Template.W)
}

// disc returns the part of a chip that every turn of a square keeps, less the level of its rim. The corners hold whatever
// the program that turned an image filled them with.
func disc(chip grid.Grid, side int) grid.Grid {
	radius := float64(side)/2 - 1
	depth := func(y, x int) float64 {
		return radius - math.Hypot(float64(y)-float64(chip.H-1)/2, float64(x)-float64(chip.W-1)/2)
	}
	rim := []float64{0}
	for i, v := range chip.Data {
		if d := depth(i/chip.W, i%chip.W); 0 <= d && d < 1 {
			rim = append(rim, v)
		}
	}
	slices.Sort(rim)
	return grid.FromFunc(chip.H, chip.W, func(y, x int) float64 {
		return (chip.At(y, x) - rim[len(rim)/2]) * min(max(depth(y, x), 0), 1)
	})
}
