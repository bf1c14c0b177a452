package nn_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"

	"clutterlab/compute/grid"
	"clutterlab/compute/nn"
)

// reference is a network by its definition, in float64.
type reference struct {
	layers []nn.Layer
	arrays map[string][]float64
}

// batch is indexed by image, then channel.
type batch [][]grid.Grid

func newReference(net *nn.Network) reference {
	r := reference{net.Layers(), map[string][]float64{}}
	for _, a := range net.Arrays() {
		for _, v := range a.Data {
			r.arrays[a.Name] = append(r.arrays[a.Name], float64(v))
		}
	}
	return r
}

// levels returns the input and then each layer's output.
func (r reference) levels(in nn.Stack, training bool) []batch {
	levels := []batch{build(in.N, 1, func(n, _ int) grid.Grid { return in.Grid(n) })}
	for i, layer := range r.layers {
		x := levels[i]
		array := func(role string) []float64 { return r.arrays[nn.ArrayName(i, role)] }
		levels = append(levels, build(in.N, cmp.Or(layer.Filters, len(x[0])), func(n, c int) grid.Grid {
			switch layer.Kind {
			case nn.Conv:
				return correlate(x[n], layer, c, array(nn.Weight), array(nn.Bias))
			case nn.Norm:
				mean, variance := array(nn.Mean)[c], array(nn.Variance)[c]
				if training {
					mean, variance = x.statistics(c)
				}
				gamma, beta := array(nn.Weight)[c], array(nn.Bias)[c]
				return x[n][c].Map(func(v float64) float64 { return gamma*(v-mean)/math.Sqrt(variance+1e-5) + beta })
			case nn.ReLU:
				return x[n][c].Map(func(v float64) float64 { return max(v, 0) })
			case nn.Square:
				return x[n][c].Map(func(v float64) float64 { return v * v })
			}
			a, b := x[n][c], levels[i-layer.Back][n][c]
			return grid.FromFunc(a.H, a.W, func(y, x int) float64 { return a.At(y, x) + b.At(y, x) })
		}))
	}
	return levels
}

func (r reference) response(in nn.Stack, training bool) (values []float64) {
	for _, image := range r.levels(in, training)[len(r.layers)] {
		values = append(values, image[0].Data...)
	}
	return values
}

func build(images, channels int, f func(n, c int) grid.Grid) batch {
	b := make(batch, images)
	for i := range images * channels {
		b[i/channels] = append(b[i/channels], f(i/channels, i%channels))
	}
	return b
}

func (b batch) statistics(channel int) (mean, variance float64) {
	count := float64(len(b) * len(b[0][channel].Data))
	for _, image := range b {
		for _, v := range image[channel].Data {
			mean, variance = mean+v/count, variance+v*v/count
		}
	}
	return mean, variance - mean*mean
}

func correlate(channels []grid.Grid, l nn.Layer, filter int, weights, bias []float64) grid.Grid {
	stride, dilation := max(l.Stride, 1), max(l.Dilation, 1)
	size := func(n, taps int) int { return (n+2*l.Pad-(taps-1)*dilation-1)/stride + 1 }
	return grid.FromFunc(size(channels[0].H, l.Height), size(channels[0].W, l.Width), func(y, x int) (sum float64) {
		if l.Bias {
			sum = bias[filter]
		}
		for c, g := range channels {
			taps := weights[(filter*len(channels)+c)*l.Height*l.Width:]
			for i := range l.Height {
				for j := range l.Width {
					if row, col := y*stride+i*dilation-l.Pad, x*stride+j*dilation-l.Pad; min(row, col) >= 0 && row < g.H && col < g.W {
						sum += taps[i*l.Width+j] * g.At(row, col)
					}
				}
			}
		}
		return sum
	})
}

var (
	norm = nn.Layer{Kind: nn.Norm}
	relu = nn.Layer{Kind: nn.ReLU}
	last = nn.Layer{Kind: nn.Conv, Filters: 1, Height: 1, Width: 1, Bias: true}
)

func conv3(filters, stride, dilation, pad int) nn.Layer {
	return nn.Layer{Kind: nn.Conv, Filters: filters, Height: 3, Width: 3, Stride: stride, Dilation: dilation, Pad: pad}
}

// architectures between them use every layer, algorithm and way of merging layers.
var architectures = map[string][]nn.Layer{
	"frozen":    {{Kind: nn.Conv, Filters: 18, Height: 3, Width: 16, Frozen: true}, norm, relu, conv3(3, 1, 1, 0), norm, relu, last},
	"quadratic": {{Kind: nn.Conv, Filters: 3, Height: 4, Width: 17, Bias: true}, {Kind: nn.Square}, last},
	"residual": {
		{Kind: nn.Conv, Filters: 3, Height: 5, Width: 5, Stride: 2, Pad: 2, Bias: true}, relu, conv3(4, 2, 1, 1), norm, relu,
		conv3(4, 1, 2, 2), norm, {Kind: nn.Add, Back: 2}, relu, conv3(4, 1, 1, 1), norm, relu, {Kind: nn.Add, Back: 2},
		{Kind: nn.Add, Back: 8}, norm, {Kind: nn.Conv, Filters: 2, Height: 3, Width: 3, Frozen: true}, last, norm,
	},
}

// newNetwork returns a network in which no array has its starting value.
func newNetwork(t testing.TB, layers []nn.Layer) *nn.Network {
	t.Helper()
	net, err := nn.New(layers, 1)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(3, 4))
	for _, a := range net.Arrays() {
		for i := 0; len(a.Shape) == 1 && i < len(a.Data); i++ {
			a.Data[i] += random.Float32() - 0.4
		}
	}
	return net
}

func noise(n, h, w int) nn.Stack {
	s, random := nn.NewStack(n, h, w), rand.New(rand.NewPCG(5, 6))
	for i := range s.Data {
		s.Data[i] = float32(random.NormFloat64())
	}
	return s
}

func expectClose(t *testing.T, what string, got []float32, want []float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	peak := 0.0
	for _, v := range want {
		peak = max(peak, math.Abs(v))
	}
	for i, v := range want {
		if !(math.Abs(float64(got[i])-v) <= 1e-4*peak) {
			t.Fatalf("%s: value %d is %g, want %g", what, i, got[i], v)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
