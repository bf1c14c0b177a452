package fourier

import (
	"math"
	"math/cmplx"
	"sync"

	"clutterlab/compute/grid"
)

// plan is the tables and working space for images of one size.
type plan struct {
	h, w         int
	down, across fft
	buffers      [2][]complex128
	jumps        []complex128 // across the ends of each row, and then of each column
}

var plans sync.Pool

// borrowPlan returns a plan, to be put back in plans.
func borrowPlan(h, w int) *plan {
	if p, _ := plans.Get().(*plan); p != nil && p.h == h && p.w == w {
		return p
	}
	size := max(h*((w+1)/2), w*Columns(h))
	return &plan{
		h: h, w: w, down: newFFT(h), across: newFFT(w),
		buffers: [2][]complex128{make([]complex128, size), make([]complex128, size)}, jumps: make([]complex128, h+w),
	}
}

// forward sets f to the DFT of g.
func (p *plan) forward(f Half, g grid.Grid) {
	h, w, pairs, kept := p.h, p.w, (p.w+1)/2, Columns(p.h)
	// Two real columns go through one complex transform, and its symmetry parts them again.
	packed := p.buffers[0][:h*pairs]
	for y := range h {
		row, out := g.Row(y), packed[y*pairs:][:pairs]
		out[pairs-1] = complex(row[w-1], row[w-1]) // An odd one out goes with itself.
		for x := 1; x < len(row); x += 2 {
			out[x>>1] = complex(row[x-1], row[x])
		}
	}
	packed, parted := p.down.columns(packed, p.buffers[1][:len(packed)])
	parted = parted[:w*kept]
	scale := 0.5 / math.Sqrt(float64(h*w))
	for ky := range kept {
		mirror := packed[mirrored(ky, h)*pairs:][:pairs]
		for i, v := range packed[ky*pairs:][:pairs] {
			a, b := scaled(v, scale), scaled(cmplx.Conj(mirror[i]), scale)
			parted[min(2*i+1, w-1)*kept+ky], parted[2*i*kept+ky] = timesI(b-a), a+b
		}
	}
	// That left half of the rows. A Half holds half of the columns, whose other rows are mirror images.
	rows, _ := p.across.columns(parted, packed[:len(parted)])
	for kx := range Columns(w) {
		column, mirror := f.Column(kx), rows[mirrored(kx, w)*kept:][:kept]
		for ky := copy(column, rows[kx*kept:][:kept]); ky < h; ky++ {
			column[ky] = cmplx.Conj(mirror[h-ky])
		}
	}
}
