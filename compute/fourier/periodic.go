package fourier

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"

	"clutterlab/compute/grid"
)

// Periodic returns the DFT of the periodic component of g: g less the smooth image that accounts for the jumps
// between its opposite edges (Moisan's periodic plus smooth decomposition). It is linear in g, keeps its mean,
// and is Forward for an image whose opposite edges agree.
func Periodic(g grid.Grid) Half {
	rowJumps, columnJumps := make([]complex128, g.H), make([]complex128, g.W)
	for y := range rowJumps {
		rowJumps[y] = complex(g.At(y, g.W-1)-g.At(y, 0), 0)
	}
	for x := range columnJumps {
		columnJumps[x] = complex(g.At(g.H-1, x)-g.At(0, x), 0)
	}
	fourier.NewCmplxFFT(g.H).Coefficients(rowJumps, rowJumps)
	fourier.NewCmplxFFT(g.W).Coefficients(columnJumps, columnJumps)

	// The smooth image solves Poisson's equation, with the jumps as sources on the edges.
	f := Forward(g)
	down, across := Ramp(g.H, 1), Ramp(g.W, 1)
	scale := 1 / math.Sqrt(float64(g.H*g.W))
	for kx := range Columns(g.W) {
		column := f.Column(kx)
		for ky := range column {
			if laplacian := 2*real(down[ky]) + 2*real(across[kx]) - 4; kx+ky > 0 {
				source := rowJumps[ky]*(1-across[kx]) + columnJumps[kx]*(1-down[ky])
				column[ky] -= source * complex(scale/laplacian, 0)
			}
		}
	}
	return f
}

// Ramp returns exp(2πi·k·shift/n) for each k below n: the factors that move a sequence shift places back.
func Ramp(n int, shift float64) []complex128 {
	ramp := make([]complex128, n)
	for k := range ramp {
		ramp[k] = cmplx.Rect(1, 2*math.Pi*math.Mod(float64(k)*shift, float64(n))/float64(n))
	}
	return ramp
}
