package gallery

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/nn"
	"clutterlab/compute/tcrnet"
	"clutterlab/model/figure"
)

// Filters returns the pictures of a model's first layer, each with zero in mid grey.
func Filters(m *tcrnet.Model) []figure.Tile {
	var tiles []figure.Tile
	for i, filter := range m.Filters() {
		tile := figure.Tile{Caption: fmt.Sprint(i + 1), Image: filter}
		if len(m.Eigenvalues) > 0 {
			tile.Caption += fmt.Sprintf(" λ %+.2f", tcrnet.Lambda(m.Eigenvalues[i]))
		}
		const deviations = 2 // The largest weight alone would leave the rest grey.
		tile.High = deviations * floats.Norm(filter.Data, 2) / math.Sqrt(float64(len(filter.Data)))
		tile.Low = -tile.High
		tiles = append(tiles, tile)
	}
	return tiles
}

// LayerName describes a model's layer, counted from 1. Layer 0 is its input.
func LayerName(m *tcrnet.Model, layer int) string {
	if layer == 0 {
		return "input"
	}
	switch l := m.Net.Layers()[layer-1]; l.Kind {
	case nn.Conv:
		return fmt.Sprintf("conv %d×%d", l.Height, l.Width)
	case nn.ReLU:
		return "ReLU"
	default:
		return string(l.Kind)
	}
}

// Activations is a network's work on a small window of a shot.
type Activations struct {
	Input    figure.Tile
	Channels []figure.Tile // Of one layer, each on its own scale.
	// Shapes holds the channels, height and width of the input and of each layer's output.
	Shapes [][3]int
}

// Activations returns the output of a layer, numbered as for LayerName, around the point (x, y) of a sight.
func (a *Album) Activations(ctx context.Context, s *Sight, layer int, x, y float64) (out Activations, err error) {
	const leastOutput, growth = 8, 8
	h := chipHeight
	for rows, columns := s.Model.Net.OutputSize(h, 2*h); min(rows, columns) < leastOutput && h < 4*chipHeight; {
		h += growth
		rows, columns = s.Model.Net.OutputSize(h, 2*h)
	}
	metres := s.rangeFor(s.Model)
	scaledH, scaledW, err := s.Model.Size(s.Image.H, s.Image.W, metres)
	if err != nil {
		return out, err
	}
	// The window keeps within the image, where it can: beyond the edge a target would have a mirrored twin.
	within := func(at float64, window, size, scaled int) float64 {
		margin := float64(size) * min(float64(window)/float64(scaled), 1) / 2
		return min(max(at, margin), float64(size)-margin)
	}
	x, y = within(x, 2*h, s.Image.W, scaledW), within(y, h, s.Image.H, scaledH)
	err = a.lab.Turn(ctx, func() error {
		stacks, err := s.Model.Activations(s.Image, metres, x, y, h, 2*h)
		if err != nil {
			return err
		}
		out.Input, out.Channels = channels(stacks[0])[0], channels(stacks[layer])
		for _, stack := range stacks {
			out.Shapes = append(out.Shapes, [3]int{stack.N, stack.H, stack.W})
		}
		return nil
	})
	return out, err
}

func channels(stack nn.Stack) []figure.Tile {
	tiles := make([]figure.Tile, stack.N)
	for i := range tiles {
		image := stack.Grid(i)
		tiles[i] = figure.Tile{Caption: fmt.Sprint(i + 1), Image: image, Low: floats.Min(image.Data), High: floats.Max(image.Data)}
	}
	return tiles
}
