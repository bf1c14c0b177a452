package conv

import (
	"math"
	"sync"

	"clutterlab/compute/kernel"
)

const (
	// spectralWidth is the narrowest filter for which the Fourier transform pays.
	spectralWidth = 16
	// spectralPlans is how many lengths of transform a filter remembers.
	spectralPlans = 8
	// spectralRows is how many rows of output are made at once.
	spectralRows = 24
)

// spectral does wide filters on a plain image by a Fourier transform along the rows, which leaves a short correlation
// down the columns for each frequency. The backward pass is direct.
//
// A transform of length L = P·Q uses the frequencies ω = 2π(f+½)/L. These pair off as conjugates with none left over,
// and f = k + Q·j for k < Q/2 and j < P takes one of each pair. At x = p + P·q,
//
//	out[x] = Re Σₖ exp(2πi(k+½)q/Q) · Σⱼ exp(iωp) · 2/L · Σᵣ In[y+r, ω] · conj Taps[r, ω]
//
// which is one step of Cooley and Tukey's FFT. Each of the three sums is a product with a column for each filter.
type spectral struct {
	direct
	mutex sync.Mutex
	plans map[[2]int]*plan
}

// plan holds the matrices for one length. A complex number is two rows or columns, and frequencies go by k, then j.
type plan struct {
	p, q     int
	analysis *kernel.Packed // a row of pixels to its spectrum, and then to i times that
	spectra  []float32      // [frequency][Height][2][filter]
	inner    []float32      // [k][2][p] × [j][2]: the sum over j
	outer    []float32      // [q] × [k][2]: the sum over k
}

func (s *spectral) load() { s.plans = nil }

func (s *spectral) forward(out, in Map, scratch *Scratch) {
	window := s.Needs(out.Window)
	plan := s.plan(window.W, out.W)
	window.W = plan.analysis.Rows
	for n := range out.N {
		image := padded(in.Image(n), window, &scratch.buffers[0])
		stride := 2 * (kernel.Pad(window.W) | kernel.Lanes) // Odd numbers of cache lines spread a column over the cache.
		rows := kernel.Strided(scratch.buffers[1].Floats(window.H*stride), window.H, stride, stride)
		kernel.MulPacked(rows, kernel.Strided(image.From(0, window.Top, window.Left), window.H, window.W, image.W), plan.analysis)
		for top := 0; top < out.H; top += spectralRows {
			height := min(spectralRows, out.H-top)
			s.synthesise(out.From(n, out.Top+top, out.Left), height, out.W, rows.Slice(top, 0, window.H-top, stride), plan, scratch)
		}
	}
}

// synthesise makes height rows of output from the spectra of the rows of input that they see.
func (s *spectral) synthesise(out []float32, height, width int, rows kernel.Matrix, plan *plan, scratch *Scratch) {
	p, q, depth := plan.p, plan.q, kernel.Pad(s.Out)
	products := scratch.buffers[2].Floats(height * 2 * p * depth) // [y][j][2][filter]
	partial := scratch.buffers[3].Floats(height * q * p * depth)  // [y][k][2][p][filter]
	for k := range q / 2 {
		for i := range 2 * p { // the real or imaginary part at one j
			column := k*2*p + i
			seen := kernel.Matrix{Data: rows.Data[column:], Rows: height, Cols: 2 * s.Height, RowStride: rows.RowStride, ColStride: rows.RowStride / 2}
			spectrum := kernel.Dense(plan.spectra[column/2*2*s.Height*depth:], 2*s.Height, depth)
			kernel.Mul(kernel.Strided(products[i*depth:], height, depth, 2*p*depth), seen, spectrum)
		}
		inner := kernel.Dense(plan.inner[k*4*p*p:], 2*p, 2*p)
		for y := range height {
			kernel.Mul(kernel.Dense(partial[(y*q+2*k)*p*depth:], 2*p, depth), inner, kernel.Dense(products[y*2*p*depth:], 2*p, depth))
		}
	}
	outer, whole := kernel.Dense(plan.outer, q, q), width/p
	for y := range height {
		row, sums := out[y*width*depth:][:width*depth], kernel.Dense(partial[y*q*p*depth:], q, p*depth)
		kernel.Mul(kernel.Dense(row, whole, p*depth), outer.Slice(0, 0, whole, q), sums)
		rest := width % p * depth
		kernel.Mul(kernel.Dense(row[whole*p*depth:], 1, rest), outer.Slice(whole, 0, 1, q), sums.Slice(0, 0, q, rest))
		s.Finish.Apply(row, row)
	}
}

// plan returns the cheapest plan that gives outputs from a row of inputs.
func (s *spectral) plan(inputs, outputs int) *plan {
	var best [2]int
	least := math.MaxInt
	for p := 1; p*p <= inputs; p++ {
		q := (inputs + 2*p - 1) / (2 * p) * 2
		if cost := p*q*(2*s.Height+2*p) + q*outputs; cost < least {
			best, least = [2]int{p, q}, cost
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.plans[best] == nil {
		if s.plans == nil || len(s.plans) == spectralPlans {
			s.plans = map[[2]int]*plan{}
		}
		s.plans[best] = s.newPlan(best[0], best[1])
	}
	return s.plans[best]
}

func (s *spectral) newPlan(p, q int) *plan {
	length, depth := p*q, kernel.Pad(s.Out)
	turns := make([][2]float32, 2*length)
	for i := range turns {
		sin, cos := math.Sincos(math.Pi * float64(i) / float64(length))
		turns[i] = [2]float32{float32(cos), float32(sin)}
	}
	// wave returns exp(iωx) for the frequency in place f.
	wave := func(f, x int) (re, im float32) {
		turn := turns[(2*(f/p+q*(f%p))+1)*x%len(turns)]
		return turn[0], turn[1]
	}
	plan := &plan{
		p: p, q: q, spectra: kernel.Floats(length * s.Height * depth),
		inner: make([]float32, 2*length*p), outer: make([]float32, q*q),
	}
	half := kernel.Pad(length) | kernel.Lanes
	analysis, waves := make([]float32, length*2*half), make([]float32, 2*s.Width)
	for f := range length / 2 {
		for x := range length {
			re, im := wave(f, x)
			at := analysis[x*2*half+2*f:]
			at[0], at[1], at[half], at[half+1] = re, -im, im, re
		}
		for x := range s.Width {
			re, im := wave(f, x)
			waves[x], waves[s.Width+x] = re*2/float32(length), im*2/float32(length)
		}
		for r := range s.Height {
			spectrum := kernel.Dense(plan.spectra[(f*s.Height+r)*2*depth:], 2, depth)
			kernel.Mul(spectrum, kernel.Dense(waves, 2, s.Width), s.matrix(s.taps, r*s.Width))
		}
		for x := range p {
			re, im := wave(f, x)
			at := plan.inner[f/p*4*p*p+x*2*p+f%p*2:]
			at[0], at[1], at[2*p*p], at[2*p*p+1] = re, -im, im, re
		}
	}
	for i := range q * q / 2 {
		re, im := wave(i%(q/2)*p, i/(q/2)*p)
		plan.outer[2*i], plan.outer[2*i+1] = re, -im
	}
	plan.analysis = kernel.Pack(kernel.Dense(analysis, length, 2*half))
	return plan
}
