package check

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/cutout"
	"clutterlab/compute/glrt"
	"clutterlab/compute/grid"
	"clutterlab/model/scenario"
)

// What may differ between two images of one target, as shares of its length and of its peak: after interpolation,
// and after rounding alone.
const (
	interpolatedRest, interpolatedPeak = 0.06, 0.12
	roundedRest                        = 0.005
)

// copied reports whether other is the template at a pose that the search stands for, and returns that pose.
// In weak clutter the simulated detector would tell the two apart by how they were interpolated, as no real
// scene lets it.
func copied(template, other grid.Grid, search scenario.Pose) (glrt.Pose, bool) {
	length := floats.Norm(template.Data, 2)
	if ratio := floats.Norm(other.Data, 2) / length; !(ratio > 0.5 && ratio < 2) {
		return glrt.Pose{}, false
	}
	m := cutout.Nearest(template, other, 0)
	offGrid := func(v, step float64) float64 { return math.Abs(math.Remainder(v, step)) }
	const farthestTurn = 10
	searched := offGrid(m.Degrees, 360/float64(search.Rotations)) <= farthestTurn &&
		max(math.Abs(m.DY), math.Abs(m.DX)) <= float64(search.Shift)+1
	// A quarter turn moves pixels whole. Whatever then differs is real, and is the simulation's to judge.
	same := m.Rest < roundedRest || offGrid(m.Degrees, 90) > 2 && m.Rest < interpolatedRest && m.Peak < interpolatedPeak
	return glrt.Pose{Degrees: math.Mod(math.Round(m.Degrees), 360), DY: int(math.Round(m.DY)), DX: int(math.Round(m.DX))}, searched && same
}
