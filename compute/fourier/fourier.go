// Package fourier holds the unitary two-dimensional DFT of real images, of any size.
package fourier

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"

	"clutterlab/compute/grid"
)

// Half is the DFT of a real H×W image. The other columns being mirror images, it holds those of
// kx = 0 … W/2, one after another: the coefficient of (ky, kx) is Data[kx*H+ky].
type Half struct {
	H, W int
	Data []complex128
}

// Columns returns the number of columns in the Half of an image w wide.
func Columns(w int) int { return w/2 + 1 }

// Copies returns how many columns of the whole DFT column kx stands for: 1 or 2.
func Copies(kx, w int) float64 {
	if kx == 0 || 2*kx == w {
		return 1
	}
	return 2
}

// Frequency returns the frequency of index k of n, in cycles a pixel, from −1/2 to below 1/2.
func Frequency(k, n int) float64 {
	if 2*k >= n {
		k -= n
	}
	return float64(k) / float64(n)
}

// Forward returns the DFT of g, scaled so that it keeps the sum of squares.
func Forward(g grid.Grid) Half {
	f := Half{H: g.H, W: g.W, Data: make([]complex128, g.H*Columns(g.W))}
	across, down := fourier.NewCmplxFFT(g.W), fourier.NewCmplxFFT(g.H)
	scale := 0.5 / math.Sqrt(float64(g.H*g.W))
	pair := make([]complex128, g.W)
	// Two real rows go through one complex transform, and its symmetry parts them again.
	for y := 0; y < g.H; y += 2 {
		next := min(y+1, g.H-1)
		for x, v := range g.Row(y) {
			pair[x] = complex(v*scale, g.At(next, x)*scale)
		}
		across.Coefficients(pair, pair)
		for kx, mirror := 0, 0; kx < Columns(g.W); kx, mirror = kx+1, g.W-kx-1 {
			a, b := pair[kx], pair[mirror]
			f.Data[kx*g.H+next] = complex(imag(a)+imag(b), real(b)-real(a))
			f.Data[kx*g.H+y] = complex(real(a)+real(b), imag(a)-imag(b))
		}
	}
	for kx := range Columns(g.W) {
		down.Coefficients(f.Column(kx), f.Column(kx))
	}
	return f
}

// QuarterTurn returns the DFT of f's image, which is square, turned counter-clockwise by 90°.
func (f Half) QuarterTurn() Half {
	n, out := f.H, Half{H: f.H, W: f.W, Data: make([]complex128, len(f.Data))}
	for ky, phase := range Ramp(n, 1) {
		for kx := range Columns(n) { // The coefficient at (ky, kx) comes from (kx, −ky), or from its mirror image.
			if 2*ky > n {
				out.Data[kx*n+ky] = phase * f.Data[(n-ky)*n+kx]
			} else {
				out.Data[kx*n+ky] = phase * cmplx.Conj(f.Data[ky*n+(n-kx)%n])
			}
		}
	}
	return out
}

// Column returns the coefficients of one kx, sharing their values.
func (f Half) Column(kx int) []complex128 { return f.Data[kx*f.H : (kx+1)*f.H] }

// Inverse returns the image whose DFT is f.
func (f Half) Inverse() grid.Grid {
	across, down := fourier.NewFFT(f.W), fourier.NewCmplxFFT(f.H)
	scale := complex(1/math.Sqrt(float64(f.H*f.W)), 0)
	columns := Half{H: f.H, W: f.W, Data: make([]complex128, len(f.Data))}
	row := make([]complex128, Columns(f.W))
	for kx := range row {
		down.Sequence(columns.Column(kx), f.Column(kx))
	}
	g := grid.New(f.H, f.W)
	for y := range f.H {
		for kx := range row {
			row[kx] = columns.Data[kx*f.H+y] * scale
		}
		across.Sequence(g.Row(y), row)
	}
	return g
}

// Power returns the squared magnitudes of the whole DFT, with DC at row 0 and column 0.
func (f Half) Power() grid.Grid {
	power := grid.New(f.H, f.W)
	for kx := range Columns(f.W) {
		for ky, v := range f.Column(kx) {
			p := real(v)*real(v) + imag(v)*imag(v)
			power.Set(ky, kx, p)
			power.Set((f.H-ky)%f.H, (f.W-kx)%f.W, p)
		}
	}
	return power
}

// Filtered returns the image of f with each frequency scaled by gain, an H×W grid that is the same at f and −f.
func (f Half) Filtered(gain grid.Grid) grid.Grid {
	scaled := Half{H: f.H, W: f.W, Data: make([]complex128, len(f.Data))}
	for i, v := range f.Data {
		scaled.Data[i] = v * complex(gain.At(i%f.H, i/f.H), 0)
	}
	return scaled.Inverse()
}
