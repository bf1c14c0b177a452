// Package conv correlates images of many channels with banks of filters, forwards and backwards, in float32.
// A filter's shape decides the algorithm, and each of the three is built on the matrix product of package kernel.
// Everything runs on the calling goroutine.
package conv

import "clutterlab/compute/kernel"

// Shape is the geometry of a bank of filters. Every field but Pad is at least 1.
type Shape struct {
	In, Out          int // channels
	Height, Width    int
	Stride, Dilation int
	Pad              int // zeros on each side of the input
}

// Span returns the size of the window of input that one output sees.
func (s Shape) Span() (h, w int) { return (s.Height-1)*s.Dilation + 1, (s.Width-1)*s.Dilation + 1 }

// Filter is a bank of filters. Between calls of Load it is safe for concurrent use.
type Filter struct {
	Shape
	// Finish holds the bias as its shift and a ReLU as its floor. Its scale stays 1.
	Finish *kernel.Ramp

	depth     int       // values in a pixel of input
	taps      []float32 // [Height][Width][depth][Pad(Out)]
	flipped   []float32 // [Height][Width][Out][Pad(In)], for the gradient of the input
	algorithm algorithm
}

type algorithm interface {
	// load is called when the taps have changed.
	load()
	forward(out, in Map, s *Scratch)
	backward(dIn Map, dTaps []float32, dOut, in Map, s *Scratch)
}

// New returns a filter of zeros, for inputs with depth values in a pixel. That is kernel.Pad(shape.In), or 1 for
// a plain image. With rectify, a ReLU follows the bias.
func New(shape Shape, depth int, rectify bool) *Filter {
	f := &Filter{Shape: shape, Finish: kernel.NewRamp(shape.Out, rectify), depth: depth}
	f.taps = kernel.Floats(shape.Height * shape.Width * depth * kernel.Pad(shape.Out))
	switch {
	case shape.Stride == 1 && depth > 1 && shape.Height == 3 && shape.Width == 3:
		f.algorithm = &winograd{Filter: f, transform: kernel.FilterTransform()}
	case shape.Stride == 1 && depth == 1 && shape.Dilation == 1 && shape.Width >= spectralWidth:
		f.algorithm = &spectral{direct: direct{f}}
	default:
		f.algorithm = direct{f}
	}
	return f
}

// Load sets the weights, which are laid out as [Out][In][Height][Width]. Without forInputGradient,
// Backward can find only the gradient of the weights.
func (f *Filter) Load(weights []float32, forInputGradient bool) {
	f.overWeights(f.depth*kernel.Pad(f.Out), kernel.Pad(f.Out), 1, func(taps []float32, at, step int) {
		for t, w := range taps {
			f.taps[at+t*step] = w
		}
	}, weights)
	if forInputGradient {
		if f.flipped == nil {
			f.flipped = kernel.Floats(f.Height * f.Width * f.Out * f.depth)
		}
		f.overWeights(f.Out*f.depth, 1, f.depth, func(taps []float32, at, step int) {
			for t, w := range taps {
				f.flipped[at+t*step] = w
			}
		}, weights)
	}
	f.algorithm.load()
}

// NewGradient returns room for the gradient that Backward finds. Such gradients may be summed value by value.
func (f *Filter) NewGradient() []float32 { return kernel.Floats(len(f.taps)) }

// Unpack copies a gradient from Backward into the layout that Load takes.
func (f *Filter) Unpack(weights, gradient []float32) {
	f.overWeights(f.depth*kernel.Pad(f.Out), kernel.Pad(f.Out), 1, func(taps []float32, at, step int) {
		for t := range taps {
			taps[t] = gradient[at+t*step]
		}
	}, weights)
}

// overWeights visits the taps of each pair of channels, with their place in a layout of the given strides.
func (f *Filter) overWeights(tapStride, inStride, outStride int, visit func(taps []float32, at, step int), weights []float32) {
	n := f.Height * f.Width
	for o := range f.Out {
		for i := range f.In {
			visit(weights[(o*f.In+i)*n:][:n], i*inStride+o*outStride, tapStride)
		}
	}
}

// Forward fills out with the filters' response to in, which counts as zero beyond its edges.
// Either may be a window of a larger map.
func (f *Filter) Forward(out, in Map, s *Scratch) { f.algorithm.forward(out, in, s) }

// Backward takes the gradient dOut of the response before Finish. It sets dIn to the gradient of in, unless dIn has
// no data, and gradient to that of the weights, unless it is nil. A plain image has no gradient.
func (f *Filter) Backward(dIn Map, gradient []float32, dOut, in Map, s *Scratch) {
	clear(dIn.Data)
	f.algorithm.backward(dIn, gradient, dOut, in, s)
}

// Needs returns the window of input that a window of output sees, padding included.
func (s Shape) Needs(out Window) Window {
	h, w := s.Span()
	return Window{Top: out.Top*s.Stride - s.Pad, Left: out.Left*s.Stride - s.Pad, H: (out.H-1)*s.Stride + h, W: (out.W-1)*s.Stride + w}
}
