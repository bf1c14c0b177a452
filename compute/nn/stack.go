package nn

import (
	"clutterlab/compute/conv"
	"clutterlab/compute/grid"
)

// Stack is N images of H×W pixels, one after another and row by row.
type Stack struct {
	N, H, W int
	Data    []float32
}

// NewStack returns n images of zeros.
func NewStack(n, h, w int) Stack { return Stack{N: n, H: h, W: w, Data: make([]float32, n*h*w)} }

// StackOf copies one or more images, which are all of one size.
func StackOf(images ...grid.Grid) Stack {
	s := NewStack(len(images), images[0].H, images[0].W)
	for i, image := range images {
		pixels := s.Image(i)
		for k, v := range image.Data {
			pixels[k] = float32(v)
		}
	}
	return s
}

// Image returns image i, sharing its values.
func (s Stack) Image(i int) []float32 { return s.Data[i*s.H*s.W:][:s.H*s.W] }

// Grid returns a copy of image i.
func (s Stack) Grid(i int) grid.Grid {
	g := grid.New(s.H, s.W)
	for k, v := range s.Image(i) {
		g.Data[k] = float64(v)
	}
	return g
}

// images views count images, from the first, as a map.
func (s Stack) images(first, count int) conv.Map {
	size := s.H * s.W
	return conv.Map{Window: conv.Window{H: s.H, W: s.W}, N: count, Depth: 1, Data: s.Data[first*size:][:count*size]}
}

// put copies one channel of a map into its window of the images, from the first.
func (s Stack) put(first int, m conv.Map, channel int) {
	images := s.images(first, m.N)
	for n := range m.N {
		for y := m.Top; y < m.Top+m.H; y++ {
			row, pixels := images.From(n, y, m.Left)[:m.W], m.From(n, y, m.Left)
			for x := range row {
				row[x] = pixels[x*m.Depth+channel]
			}
		}
	}
}
