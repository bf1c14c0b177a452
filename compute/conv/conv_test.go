package conv_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"clutterlab/compute/conv"
	"clutterlab/compute/kernel"
)

func normals(random *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

// randomMap returns two images.
func randomMap(random *rand.Rand, h, w, depth int) conv.Map {
	return conv.Map{Window: conv.Window{H: h, W: w}, N: 2, Depth: depth, Data: normals(random, 2*h*w*depth)}
}

// problem is a correlation with its results by the definition, in float64.
type problem struct {
	filter             *conv.Filter
	in, dOut           conv.Map
	out, dIn, dWeights []float64
}

func newProblem(random *rand.Rand, s conv.Shape, h, w int) *problem {
	depth := kernel.Pad(s.In)
	if s.In == 1 {
		depth = 1
	}
	spanH, spanW := s.Span()
	p := &problem{filter: conv.New(s, depth, false)}
	p.dOut = randomMap(random, h, w, kernel.Pad(s.Out))
	p.in = randomMap(random, (h-1)*s.Stride+spanH-2*s.Pad, w*s.Stride-1+spanW-2*s.Pad, depth)
	weights := normals(random, s.Out*s.In*s.Height*s.Width)
	p.filter.Load(weights, depth > 1)
	copy(p.filter.Finish.Shift, normals(random, s.Out))
	p.out, p.dIn, p.dWeights = make([]float64, p.dOut.Len()), make([]float64, p.in.Len()), make([]float64, len(weights))
	for pixel := range 2 * h * w {
		for k, weight := range weights {
			o, i, row, col := k/(s.In*s.Height*s.Width), k/(s.Height*s.Width)%s.In, k/s.Width%s.Height, k%s.Width
			y, x := pixel/w%h*s.Stride+row*s.Dilation-s.Pad, pixel%w*s.Stride+col*s.Dilation-s.Pad
			if 0 <= y && y < p.in.H && 0 <= x && x < p.in.W {
				from, to := ((pixel/(h*w)*p.in.H+y)*p.in.W+x)*depth+i, pixel*p.dOut.Depth+o
				p.out[to] += float64(weight) * float64(p.in.Data[from])
				p.dIn[from] += float64(weight) * float64(p.dOut.Data[to])
				p.dWeights[k] += float64(p.in.Data[from]) * float64(p.dOut.Data[to])
			}
		}
	}
	for i := range p.out {
		p.out[i] += float64(p.filter.Finish.Shift[i%p.dOut.Depth])
	}
	return p
}

func expectClose(t *testing.T, what string, got []float32, want []float64) {
	t.Helper()
	peak := 0.0
	for _, v := range want {
		peak = max(peak, math.Abs(v))
	}
	for i, v := range want {
		if !(math.Abs(float64(got[i])-v) <= 3e-5*peak) {
			t.Fatalf("%s: value %d is %g, want %g", what, i, got[i], v)
		}
	}
}

func TestEveryAlgorithmMatchesTheDefinition(t *testing.T) {
	shapes := []conv.Shape{
		{In: 1, Out: 5, Height: 5, Width: 5, Stride: 2, Dilation: 1, Pad: 2},
		{In: 1, Out: 3, Height: 3, Width: 3, Stride: 1, Dilation: 2},
		{In: 1, Out: 18, Height: 4, Width: 40, Stride: 1, Dilation: 1},
		{In: 1, Out: 2, Height: 5, Width: 17, Stride: 1, Dilation: 1, Pad: 2},
		{In: 17, Out: 1, Height: 1, Width: 1, Stride: 1, Dilation: 1},
		{In: 3, Out: 20, Height: 3, Width: 3, Stride: 2, Dilation: 1, Pad: 1},
		{In: 4, Out: 3, Height: 2, Width: 3, Stride: 3, Dilation: 2},
		{In: 67, Out: 2, Height: 3, Width: 3, Stride: 1, Dilation: 1},
		{In: 2, Out: 33, Height: 3, Width: 3, Stride: 1, Dilation: 1, Pad: 1},
		{In: 5, Out: 4, Height: 3, Width: 3, Stride: 1, Dilation: 3, Pad: 3},
		{In: 5, Out: 4, Height: 3, Width: 3, Stride: 1, Dilation: 2},
	}
	random := rand.New(rand.NewPCG(1, 2))
	var scratch conv.Scratch
	for _, shape := range shapes {
		for _, size := range [][2]int{{1, 1}, {27, 13}, {1 + random.IntN(9), 1 + random.IntN(70)}} {
			p := newProblem(random, shape, size[0], size[1])
			for _, set := range kernel.Sets() {
				t.Run(fmt.Sprint(shape, size, set), func(t *testing.T) {
					defer kernel.Use(set)()
					out := randomMap(random, size[0], size[1], p.dOut.Depth)
					p.filter.Forward(out, p.in, &scratch)
					expectClose(t, "response", out.Data, p.out)

					var dIn conv.Map
					if p.in.Depth > 1 {
						dIn = randomMap(random, p.in.H, p.in.W, p.in.Depth)
					}
					gradient, dWeights := p.filter.NewGradient(), make([]float32, len(p.dWeights))
					p.filter.Backward(dIn, gradient, p.dOut, p.in, &scratch)
					p.filter.Unpack(dWeights, gradient)
					expectClose(t, "gradient of the weights", dWeights, p.dWeights)
					expectClose(t, "gradient of the input", dIn.Data, p.dIn[:len(dIn.Data)])
				})
			}
		}
	}
}
