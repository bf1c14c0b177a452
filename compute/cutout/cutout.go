// Package cutout makes templates of targets that are cut from frames. It takes their background away, turns
// them to one direction, and tells whether one is only a turned copy of another.
package cutout

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"

	"clutterlab/compute/grid"
)

// Lift returns g less the membrane that its edge pixels span: the smoothest surface through them, which is also
// the best guess at a background whose power falls as 1/f². The result is zero all round its edge, so it has no
// step when laid on zeros, and a level or a slope leaves nothing. g is at least 4×4.
func Lift(g grid.Grid) grid.Grid {
	// The result has the Laplacian of g, and the sine transform makes that equation diagonal.
	h, w := g.H-2, g.W-2
	inner := grid.FromFunc(h, w, func(y, x int) float64 {
		v := g.At(y+1, x+1)
		return (v - g.At(y, x+1)) + (v - g.At(y+2, x+1)) + (v - g.At(y+1, x)) + (v - g.At(y+1, x+2))
	})
	inner = sines(sines(inner))
	down, across := stiffness(h), stiffness(w)
	for i := range inner.Data {
		inner.Data[i] /= (down[i/w] + across[i%w]) * float64(4*(h+1)*(w+1))
	}
	return sines(sines(inner)).Centred(g.H, g.W)
}

// sines returns the sine transforms of g's rows, as columns.
func sines(g grid.Grid) grid.Grid {
	transform, out, line := fourier.NewDST(g.W), grid.New(g.W, g.H), make([]float64, g.W)
	for y := range g.H {
		for x, v := range transform.Transform(line, g.Row(y)) {
			out.Set(x, y, v)
		}
	}
	return out
}

// stiffness returns the eigenvalues of the second difference on n points between two zeros.
func stiffness(n int) []float64 {
	values := make([]float64, n)
	for k := range values {
		values[k] = 2 - 2*math.Cos(math.Pi*float64(k+1)/float64(n+1))
	}
	return values
}

// Fade returns g less a known level, faded to zero over its outer margin pixels.
func Fade(g grid.Grid, level float64, margin int) grid.Grid {
	return grid.FromFunc(g.H, g.W, func(y, x int) float64 {
		return (g.At(y, x) - level) * float64(min(y, x, g.H-1-y, g.W-1-x, margin)) / float64(margin)
	})
}
