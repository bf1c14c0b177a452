package fourier

import (
	"math"
	"math/cmplx"

	"clutterlab/compute/grid"
)

// Periodic returns the DFT of the periodic component of g: g less the smooth image that accounts for the jumps
// between its opposite edges (Moisan's periodic plus smooth decomposition). It is linear in g, keeps its mean,
// and is Forward for an image whose opposite edges agree.
func Periodic(g grid.Grid) Half { return NewHalf(g.H, g.W).SetPeriodic(g) }

// SetPeriodic is Periodic into f, which is of g's size. It returns f.
func (f Half) SetPeriodic(g grid.Grid) Half {
	p := borrowPlan(g.H, g.W)
	defer plans.Put(p)
	p.forward(f, g)

	rowJumps, columnJumps := p.jumps[:g.H], p.jumps[g.H:]
	for y := range rowJumps {
		rowJumps[y] = complex(g.At(y, g.W-1)-g.At(y, 0), 0)
	}
	for x := range columnJumps {
		columnJumps[x] = complex(g.At(g.H-1, x)-g.At(0, x), 0)
	}
	rowJumps, _ = p.down.columns(rowJumps, p.buffers[0][:g.H])
	columnJumps, _ = p.across.columns(columnJumps, p.buffers[1][:g.W])

	// The smooth image solves Poisson's equation, with the jumps as sources on the edges.
	scale := 0.5 / math.Sqrt(float64(g.H*g.W))
	for kx := range Columns(g.W) {
		column, across, jump := f.Column(kx), 1-cmplx.Conj(p.across.roots[kx]), columnJumps[kx]
		for ky, root := range p.down.roots {
			if down := 1 - cmplx.Conj(root); kx+ky > 0 {
				column[ky] += scaled(rowJumps[ky]*across+jump*down, scale/(real(down)+real(across)))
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
