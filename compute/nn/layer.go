package nn

import (
	"cmp"
	"errors"
	"fmt"

	"clutterlab/compute/conv"
)

// Kind says what a layer does.
type Kind string

// The kinds of layer.
const (
	Conv   Kind = "conv"   // a bank of correlation filters
	Norm   Kind = "norm"   // batch normalisation, with a learned scale and shift for each channel
	ReLU   Kind = "relu"   // max(x, 0)
	Square Kind = "square" // x²
	Add    Kind = "add"    // x plus the input of an earlier layer
)

// Layer describes one layer. Back is for Add, and the other fields are for Conv.
type Layer struct {
	Kind     Kind `json:"kind"`
	Filters  int  `json:"filters,omitempty"`
	Height   int  `json:"height,omitempty"`
	Width    int  `json:"width,omitempty"`
	Stride   int  `json:"stride,omitempty"`   // 0 means 1
	Dilation int  `json:"dilation,omitempty"` // 0 means 1
	Pad      int  `json:"pad,omitempty"`      // zeros on each side of the input
	Bias     bool `json:"bias,omitempty"`
	Frozen   bool `json:"frozen,omitempty"` // Training leaves the weights and the bias alone.
	// Back is how many places before this layer stands the one whose input is added. The sizes must agree.
	Back int `json:"back,omitempty"`
}

// Limits on an architecture, which may come from a file.
const (
	maxLayers  = 256
	maxFilters = 512
	maxField   = 512 // pixels of input that an output sees, each way
	maxWeights = 1 << 24
)

// Field places the output on the input: output (y, x) sees the Height×Width window of input whose corner is at
// (Top + y·Stride, Left + x·Stride). Padding makes Top and Left negative.
type Field struct{ Height, Width, Stride, Top, Left int }

// level describes the values between two layers. Level i is the input of layer i.
type level struct {
	channels int
	field    Field
	kept     bool // An Add reads it later.
}

func (l Layer) shape(channels int) conv.Shape {
	return conv.Shape{
		In: channels, Out: l.Filters, Height: l.Height, Width: l.Width,
		Stride: cmp.Or(l.Stride, 1), Dilation: cmp.Or(l.Dilation, 1), Pad: l.Pad,
	}
}

// levelsOf checks an architecture and returns its levels.
func levelsOf(layers []Layer) ([]level, error) {
	if len(layers) == 0 || len(layers) > maxLayers {
		return nil, fmt.Errorf("a network has 1 to %d layers, got %d", maxLayers, len(layers))
	}
	if layers[0].Kind != Conv {
		return nil, fmt.Errorf("the first layer must be %q, got %q", Conv, layers[0].Kind)
	}
	levels, weights := []level{{channels: 1, field: Field{Height: 1, Width: 1, Stride: 1}}}, 0
	for i, layer := range layers {
		next, err := layer.after(levels)
		if err != nil {
			return nil, fmt.Errorf("layer %d: %w", i, err)
		}
		if layer.Kind == Conv {
			weights += layer.Filters * levels[i].channels * layer.Height * layer.Width
		}
		levels = append(levels, next)
	}
	if weights > maxWeights {
		return nil, fmt.Errorf("a network has at most %d weights, got %d", maxWeights, weights)
	}
	if channels := levels[len(layers)].channels; channels != 1 {
		return nil, fmt.Errorf("the last layer must give one channel, got %d", channels)
	}
	return levels, nil
}

// after returns the level that the layer makes from those before it.
func (l Layer) after(levels []level) (level, error) {
	in := levels[len(levels)-1]
	in.kept = false
	switch l.Kind {
	case Conv:
		return filtered(in, l.shape(in.channels))
	case Add:
		if l.Back < 1 || l.Back > len(levels)-2 {
			return in, fmt.Errorf("back must reach a layer after the first, got %d", l.Back)
		}
		source := &levels[len(levels)-1-l.Back]
		if source.channels != in.channels || source.field.trim() != in.field.trim() {
			return in, errors.New("it adds values of another size")
		}
		source.kept = true
		return in, nil
	case Norm, ReLU, Square:
		return in, nil
	}
	return in, fmt.Errorf("unknown kind %q", l.Kind)
}

func filtered(in level, s conv.Shape) (level, error) {
	if s.Out < 1 || s.Out > maxFilters {
		return in, fmt.Errorf("filters must be from 1 to %d, got %d", maxFilters, s.Out)
	}
	if min(s.Height, s.Width, s.Stride, s.Dilation) < 1 || max(s.Height, s.Width, s.Stride, s.Dilation) > maxField {
		return in, fmt.Errorf("height, width, stride and dilation must be from 1 to %d", maxField)
	}
	h, w := s.Span()
	if s.Pad < 0 || s.Pad > (min(h, w)-1)/2 {
		return in, fmt.Errorf("pad must be from 0 to %d for this filter, got %d", (min(h, w)-1)/2, s.Pad)
	}
	f := in.field
	f = Field{
		Height: f.Height + (h-1)*f.Stride, Width: f.Width + (w-1)*f.Stride, Stride: f.Stride * s.Stride,
		Top: f.Top - s.Pad*f.Stride, Left: f.Left - s.Pad*f.Stride,
	}
	if max(f.Height, f.Width, f.Stride) > maxField {
		return in, fmt.Errorf("its outputs see, or lie apart by, more than %d pixels of input", maxField)
	}
	return level{channels: s.Out, field: f}, nil
}

// trim returns what decides the size of a level: its stride, and the least input that gives it a pixel.
func (f Field) trim() (least Field) {
	return Field{Height: f.Height + 2*f.Top, Width: f.Width + 2*f.Left, Stride: f.Stride}
}

// size returns the size of a level for an h×w input, or zeros if that is too small.
func (f Field) size(h, w int) (int, int) {
	least := f.trim()
	if h < least.Height || w < least.Width {
		return 0, 0
	}
	return (h-least.Height)/f.Stride + 1, (w-least.Width)/f.Stride + 1
}
