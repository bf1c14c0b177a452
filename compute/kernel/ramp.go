package kernel

import (
	"math"
	"slices"
)

// Ramp is the function max(Scale·x + Shift, Floor) with a scale and a shift for each channel: a bias, a batch
// normalisation or a ReLU, or all three. Its methods take whole pixels, each of len(Scale) values, and may work in place.
type Ramp struct {
	Scale, Shift []float32
	Floor        float32
}

// NewRamp returns the identity on Pad(channels) channels, or with rectify the ReLU.
func NewRamp(channels int, rectify bool) *Ramp {
	r := &Ramp{Scale: Floats(Pad(channels)), Shift: Floats(Pad(channels))}
	for c := range r.Scale {
		r.Scale[c] = 1
	}
	if !rectify {
		r.Floor = float32(math.Inf(-1))
	}
	return r
}

// rampKernel is a pass over pixels of width bytes. It moves g and x on by a pixel, and dst by dstStep bytes.
type rampKernel func(dst, g, x, scale, shift, u, v *float32, pixels, width, dstStep int, floor float32)

type rampSet struct{ apply, sums, back rampKernel }

// Apply sets dst to the ramp of x. A NaN stays one.
func (r *Ramp) Apply(dst, x []float32) {
	if kernels := rampKernels[active]; kernels != nil {
		r.run(kernels.apply, dst[:len(x)], x, x, r.Scale, r.Scale, 1)
		return
	}
	for pixel := range slices.Chunk(x, len(r.Scale)) {
		for c, v := range pixel {
			dst[c] = max(r.Scale[c]*v+r.Shift[c], r.Floor)
		}
		dst = dst[len(pixel):]
	}
}

// Sums adds Σ g′ to sums and Σ g′·(x − centre) to moments, by channel. g′ is g where the ramp of x is above
// its floor, and zero elsewhere.
func (r *Ramp) Sums(sums, moments, g, x, centre []float32) {
	if kernels := rampKernels[active]; kernels != nil {
		r.run(kernels.sums, centre[:len(r.Scale)], g, x, sums, moments, 0)
		return
	}
	for pixel := range slices.Chunk(x, len(r.Scale)) {
		for c, v := range pixel {
			gated := r.gate(c, g[c], v)
			sums[c] += gated
			moments[c] += gated * (v - centre[c])
		}
		g = g[len(pixel):]
	}
}

// Back sets dst to Scale·g′ + slope·x + offset, with g′ as in Sums. That is the gradient before the ramp, where
// slope and offset carry the effect of x on a batch's statistics.
func (r *Ramp) Back(dst, g, x, slope, offset []float32) {
	if kernels := rampKernels[active]; kernels != nil {
		r.run(kernels.back, dst[:len(x)], g, x, slope, offset, 1)
		return
	}
	for pixel := range slices.Chunk(x, len(r.Scale)) {
		for c, v := range pixel {
			dst[c] = r.Scale[c]*r.gate(c, g[c], v) + (slope[c]*v + offset[c])
		}
		dst, g = dst[len(pixel):], g[len(pixel):]
	}
}

func (r *Ramp) gate(channel int, g, x float32) float32 {
	if r.Scale[channel]*x+r.Shift[channel] <= r.Floor {
		return 0
	}
	return g
}

func (r *Ramp) run(kernel rampKernel, dst, g, x, u, v []float32, dstPixels int) {
	width := len(r.Scale)
	if width%Lanes != 0 || len(x)%width != 0 || len(g) < len(x) || min(len(r.Shift), len(u), len(v)) < width {
		panic(badShapes)
	}
	if len(x) > 0 {
		kernel(&dst[0], &g[0], &x[0], &r.Scale[0], &r.Shift[0], &u[0], &v[0], len(x)/width, 4*width, 4*width*dstPixels, r.Floor)
	}
}

var identity = NewRamp(Lanes, false)

// Add sets dst, which may be a or b, to a + b. The length of b is a multiple of Lanes, and the others are no shorter.
func Add(dst, a, b []float32) { identity.Back(dst, a, b, identity.Scale, identity.Shift) }
