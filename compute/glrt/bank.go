package glrt

import (
	"context"

	"clutterlab/compute/fourier"
	"clutterlab/compute/kernel"
	"clutterlab/compute/parallel"
)

// A bank is cut into panels, so that the sums between its two products stay in cache.
const (
	panelWidth  = 64
	widestPanel = 96
)

// bank is an orbit in float32, laid out to correlate a field with every vector at every shift. That is an inverse
// DFT of their product, at the few lags wanted, and it takes two matrix products: down the columns of the
// spectrum, then across. A vector's real part is its even part under a half turn, and its imaginary part the odd.
// The two are correlated apart: their sum is the stored angle, and their difference the opposite one.
type bank struct {
	half   int // columns for each of the two parts: the templates of every angle, then each component of every angle
	panels []panel
	across [2]kernel.Matrix // the second product, for each part: shifts × (kx, real or imaginary)
	down   [][]complex64
	bias   []float32 // minus the energy of each angle's template
}

// panel is the even parts of some columns of a bank and then their odd parts, with a row for each coefficient of a field.
type panel struct {
	kernel.Matrix
	left int
}

func newBank(ctx context.Context, o *orbit) (*bank, error) {
	var vectors []field
	b := &bank{half: kernel.Pad(len(o.planes) * (o.components + 1)), bias: kernel.Floats(kernel.Pad(len(o.planes)))}
	for angle, p := range o.planes {
		vectors, b.bias[angle] = append(vectors, p.template), float32(-energy(p.template))
	}
	for k := range o.components {
		for _, p := range o.planes {
			vectors = append(vectors, p.basis[k])
		}
	}
	b.setPhases(o)
	for left, width := 0, 0; left < b.half; left += width {
		if width = b.half - left; width > widestPanel {
			width = panelWidth
		}
		b.panels = append(b.panels, panel{kernel.Dense(nil, len(o.space.gain), 2*width), left})
	}
	return b, parallel.For(ctx, len(b.panels), func(_, i int) error {
		b.panels[i].fill(vectors)
		return nil
	})
}

func (p *panel) fill(vectors []field) {
	p.Data, vectors = kernel.Floats(p.Rows*p.Cols), vectors[p.left:min(p.left+p.Cols/2, len(vectors))]
	for i := range p.Rows {
		even, odd := p.Data[i*p.Cols:][:len(vectors)], p.Data[i*p.Cols+p.Cols/2:][:len(vectors)]
		for j, v := range vectors {
			odd[j], even[j] = float32(v[2*i+1]), float32(v[2*i])
		}
	}
}

func (b *bank) setPhases(o *orbit) {
	var even, odd []float32
	for lag, ramp := range o.across {
		for _, phase := range ramp {
			cos, sin := float32(real(phase)), float32(imag(phase))
			even, odd = append(even, cos, -sin), append(odd, sin, cos)
		}
		down := make([]complex64, o.space.h)
		for ky, phase := range o.down[lag] {
			down[ky] = complex64(phase)
		}
		b.down = append(b.down, down)
	}
	for part, data := range [][]float32{even, odd} {
		b.across[part] = kernel.Dense(data, o.lags(), len(data)/o.lags())
	}
}

// newProducts returns room for correlate: a row for each shift, by dy and then dx.
func (o *orbit) newProducts() kernel.Matrix { return o.asProducts(kernel.Floats(o.productValues())) }

func (o *orbit) asProducts(data []float32) kernel.Matrix {
	return kernel.Dense(data, o.lags()*o.lags(), 2*o.bank.half)
}

// productValues returns the length of the data of newProducts.
func (o *orbit) productValues() int { return o.lags()*o.lags()*2*o.bank.half + kernel.Lanes }

// correlator is the working space of correlate.
type correlator struct{ shifted, sums []float32 }

func newCorrelator(s *space, lags int) correlator {
	rows := 2 * lags * fourier.Columns(s.w)
	return correlator{kernel.Floats(rows * s.h), kernel.Floats(rows * 2 * widestPanel)}
}

// correlate sets products to the inner products of a field with the vectors of o at every shift.
// The field is the one last given to shiftDown, but with so much DC.
func (c correlator) correlate(products kernel.Matrix, o *orbit, dc float64) {
	h, columns, lags := o.space.h, fourier.Columns(o.space.w), o.lags()
	for lag := range lags {
		c.shifted[lag*h] = float32(dc)
	}
	for _, p := range o.bank.panels {
		for kx := range columns {
			kernel.Mul(kernel.Dense(c.sums[kx*2*lags*p.Cols:], 2*lags, p.Cols), kernel.Dense(c.shifted[kx*2*lags*h:], 2*lags, h), p.Slice(kx*h, 0, h, p.Cols))
		}
		for row := range lags {
			for part, across := range o.bank.across {
				sums := kernel.Strided(c.sums[row*p.Cols+part*p.Cols/2:], 2*columns, p.Cols/2, lags*p.Cols)
				kernel.Mul(products.Slice(row*lags, part*o.bank.half+p.left, lags, p.Cols/2), across, sums)
			}
		}
	}
}

// shiftDown lays x out with each vertical shift undone, indexed by kx, real or imaginary, shift and ky.
func (c correlator) shiftDown(o *orbit, x field) {
	h, lags := o.space.h, o.lags()
	for kx := range fourier.Columns(o.space.w) {
		row := func(part, lag int) []float32 { return c.shifted[((2*kx+part)*lags+o.shift+lag)*h:][:h] }
		re, im, column := row(0, 0), row(1, 0), x[2*kx*h:][:2*h]
		for ky := range re {
			re[ky], im[ky] = float32(column[2*ky]), float32(column[2*ky+1])
		}
		if kx == 0 {
			re[0] = 0 // DC is left to correlate.
		}
		for lag := 1; lag <= o.shift; lag++ {
			reDown, imDown, reUp, imUp := row(0, lag), row(1, lag), row(0, -lag), row(1, -lag)
			for ky, phase := range o.bank.down[o.shift+lag][:h] {
				rc, rs, ic, is := re[ky]*real(phase), re[ky]*imag(phase), im[ky]*real(phase), im[ky]*imag(phase)
				reDown[ky], imDown[ky], reUp[ky], imUp[ky] = rc-is, ic+rs, rc+is, ic-rs
			}
		}
	}
}
