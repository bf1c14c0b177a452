package scene

import (
	"math/rand/v2"
	"slices"

	"clutterlab/compute/grid"
)

// blur applies the sensor's optics in place: [1 4 1]/6 each way, a deviation of 0.58 pixels. Edges repeat.
func blur(g grid.Grid) {
	above := slices.Clone(g.Row(0))
	for y := range g.H {
		row, below := g.Row(y), g.Row(min(y+1, g.H-1))
		for x, v := range row {
			row[x], above[x] = above[x]+4*v+below[x], v
		}
		left := row[0]
		for x, v := range row {
			row[x], left = (left+4*v+row[min(x+1, len(row)-1)])*(1.0/36), v
		}
	}
}

// addNoise adds white Gaussian noise in place.
func addNoise(g grid.Grid, deviation float64, random *rand.Rand) {
	for i := range g.Data {
		g.Data[i] += deviation * random.NormFloat64()
	}
}
