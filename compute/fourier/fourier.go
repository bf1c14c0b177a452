// Package fourier holds the unitary two-dimensional DFT of real images, of any size.
package fourier

import (
	"math/cmplx"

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

// NewHalf returns the DFT of h×w zeros.
func NewHalf(h, w int) Half { return Half{H: h, W: w, Data: make([]complex128, h*Columns(w))} }

// Forward returns the DFT of g, scaled so that it keeps the sum of squares.
func Forward(g grid.Grid) Half { return NewHalf(g.H, g.W).SetForward(g) }

// SetForward is Forward into f, which is of g's size. It returns f.
func (f Half) SetForward(g grid.Grid) Half {
	p := borrowPlan(g.H, g.W)
	defer plans.Put(p)
	p.forward(f, g)
	return f
}

// SetQuarterTurn makes f the DFT of the image of other, turned counter-clockwise by 90°, and returns f.
// Both are square, of one size, and share no values.
func (f Half) SetQuarterTurn(other Half) Half {
	n, p := f.H, borrowPlan(f.H, f.W)
	defer plans.Put(p)
	for ky, root := range p.down.roots {
		// The coefficient at (ky, kx) comes from (kx, −ky), or from its mirror image.
		if 2*ky > n {
			for kx, v := range other.Column(n - ky)[:Columns(n)] {
				f.Data[kx*n+ky] = cmplx.Conj(root) * v
			}
			continue
		}
		column := other.Column(ky)
		for kx := range Columns(n) {
			f.Data[kx*n+ky] = cmplx.Conj(root * column[mirrored(kx, n)])
		}
	}
	return f
}

// Column returns the coefficients of one kx, sharing their values.
func (f Half) Column(kx int) []complex128 { return f.Data[kx*f.H : (kx+1)*f.H] }

// Inverse returns the image whose DFT is f. It drops any part of f that belongs to no real image.
func (f Half) Inverse() grid.Grid { return Forward(f.hartley()).hartley() }

// hartley returns the real part of the whole DFT less the imaginary: Hartley's transform, which is its own inverse.
func (f Half) hartley() grid.Grid {
	g := grid.New(f.H, f.W)
	for kx := range Columns(f.W) {
		share, mirrorX := Copies(kx, f.W)/2, mirrored(kx, f.W)
		for ky, v := range f.Column(kx) {
			g.Data[ky*f.W+kx] += share * (real(v) - imag(v))
			g.Data[mirrored(ky, f.H)*f.W+mirrorX] += share * (real(v) + imag(v))
		}
	}
	return g
}

// mirrored returns the index of frequency −k of n.
func mirrored(k, n int) int {
	if k == 0 {
		return 0
	}
	return n - k
}

// Power returns the squared magnitudes of the whole DFT, with DC at row 0 and column 0.
func (f Half) Power() grid.Grid {
	power := grid.New(f.H, f.W)
	f.AddPower(power)
	return power
}

// AddPower adds Power to sum.
func (f Half) AddPower(sum grid.Grid) {
	for kx := range Columns(f.W) {
		share, mirrorX := Copies(kx, f.W)/2, mirrored(kx, f.W)
		for ky, v := range f.Column(kx) {
			power := share * (real(v)*real(v) + imag(v)*imag(v))
			sum.Data[ky*f.W+kx] += power
			sum.Data[mirrored(ky, f.H)*f.W+mirrorX] += power
		}
	}
}

// Filtered returns the image of f with each frequency scaled by gain, an H×W grid that is the same at f and −f.
func (f Half) Filtered(gain grid.Grid) grid.Grid {
	filtered := NewHalf(f.H, f.W)
	for i, v := range f.Data {
		filtered.Data[i] = scaled(v, gain.At(i%f.H, i/f.H))
	}
	return filtered.Inverse()
}
