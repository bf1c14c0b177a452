package clutter

import (
	"math"
	"slices"

	"clutterlab/compute/grid"
)

// Patch is a chip-sized window of a frame, less its mean.
type Patch struct {
	hash   uint64 // of the pixels as they were, the same on every run
	pixels []float32
}

func newPatch(rows [][]float64) Patch {
	hash, sum := uint64(0), 0.0
	for _, row := range rows {
		for _, v := range row {
			hash = (hash ^ math.Float64bits(v)) + 1
			hash = (hash ^ hash>>32) * 0x9e3779b97f4a7c15
			sum += v
		}
	}
	w := len(rows[0])
	pixels := make([]float32, len(rows)*w)
	mean := sum / float64(len(pixels))
	for y, row := range rows {
		out := pixels[y*w:][:len(row)]
		for x, v := range row {
			out[x] = float32(v - mean)
		}
	}
	return Patch{hash, pixels}
}

// draw fills g, which is of the patch's size, with its pixels, and returns g.
func (p Patch) draw(g grid.Grid) grid.Grid {
	for i, v := range p.pixels {
		g.Data[i] = float64(v)
	}
	return g
}

func flat(rows [][]float64) bool {
	return !slices.ContainsFunc(rows, func(row []float64) bool {
		return slices.ContainsFunc(row, func(v float64) bool { return v != rows[0][0] })
	})
}
