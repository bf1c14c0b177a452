// Package nn runs and trains small convolutional networks that turn an image into a response map.
// A network is a list of layers. Work is spread over the cores, and gives the same bytes on any number of them.
package nn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// NormEpsilon is added to each variance in batch normalisation.
const NormEpsilon = 1e-5

// Array is a named block of a network's or an optimiser's own memory: writing to Data changes them.
type Array struct {
	Name  string
	Shape []int
	Data  []float32
}

// Network is an architecture and its weights.
type Network struct {
	layers []Layer
	levels []level
	arrays []Array
}

// The roles of a layer's arrays, by PyTorch's names.
const (
	Weight   = "weight"
	Bias     = "bias"
	Mean     = "running_mean"
	Variance = "running_var"
)

// ArrayName returns the name of the array with a role in the layer at an index, such as "0.weight".
func ArrayName(layer int, role string) string { return fmt.Sprintf("%d.%s", layer, role) }

// New returns a network with random filters of variance 2/inputs (He et al., 2015), or says what is wrong with
// the layers. The first must be a Conv, and the last must give one channel.
func New(layers []Layer, seed uint64) (*Network, error) {
	levels, err := levelsOf(layers)
	if err != nil {
		return nil, err
	}
	n := &Network{layers: slices.Clone(layers), levels: levels}
	random := rand.New(rand.NewPCG(seed, 0))
	for i, layer := range layers {
		add := func(role string, value float32, shape ...int) []float32 {
			size := 1
			for _, length := range shape {
				size *= length
			}
			data := slices.Repeat([]float32{value}, size)
			n.arrays = append(n.arrays, Array{ArrayName(i, role), shape, data})
			return data
		}
		channels := levels[i].channels
		switch layer.Kind {
		case Conv:
			weights := add(Weight, 0, layer.Filters, channels, layer.Height, layer.Width)
			deviation := math.Sqrt(2 / float64(channels*layer.Height*layer.Width))
			for k := range weights {
				weights[k] = float32(deviation * random.NormFloat64())
			}
			if layer.Bias {
				add(Bias, 0, layer.Filters)
			}
		case Norm:
			add(Weight, 1, channels)
			add(Bias, 0, channels)
			add(Mean, 0, channels)
			add(Variance, 1, channels)
		}
	}
	return n, nil
}

// Layers returns a copy of the architecture.
func (n *Network) Layers() []Layer { return slices.Clone(n.layers) }

// Arrays returns all the weights and running statistics, in the order of the layers.
// Filters are laid out as [filter][channel][row][column].
func (n *Network) Arrays() []Array { return slices.Clone(n.arrays) }

// Array returns the array of that name, which has no data if there is none.
func (n *Network) Array(name string) Array {
	if i := slices.IndexFunc(n.arrays, func(a Array) bool { return a.Name == name }); i >= 0 {
		return n.arrays[i]
	}
	return Array{}
}

func (n *Network) data(layer int, role string) []float32 { return n.Array(ArrayName(layer, role)).Data }

// Clone returns a copy whose weights are its own.
func (n *Network) Clone() *Network {
	clone := &Network{layers: n.layers, levels: n.levels, arrays: n.Arrays()}
	for i, a := range clone.arrays {
		clone.arrays[i].Data = slices.Clone(a.Data)
	}
	return clone
}

// Field returns where the output lies on the input.
func (n *Network) Field() Field { return n.levels[len(n.layers)].field }

// OutputSize returns the size of the response to an h×w image, or zeros if the image is too small.
func (n *Network) OutputSize(h, w int) (int, int) { return n.Field().size(h, w) }

// check says why the network cannot take a stack, if it cannot.
func (n *Network) check(in Stack) error {
	if in.N < 1 || len(in.Data) != in.N*in.H*in.W {
		return fmt.Errorf("a stack of %d images of %d×%d has %d values", in.N, in.H, in.W, len(in.Data))
	}
	if h, _ := n.OutputSize(in.H, in.W); h == 0 {
		least := n.Field().trim()
		return fmt.Errorf("the network needs images of at least %d×%d pixels, got %d×%d", least.Height, least.Width, in.H, in.W)
	}
	return nil
}
