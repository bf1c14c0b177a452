package gallery

import (
	"cmp"
	"context"
	"fmt"
	"math"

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
		for _, v := range filter.Data {
			tile.High = max(tile.High, math.Abs(v))
		}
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
	// Channels are those of one layer, on one scale.
	Input    figure.Tile
	Channels []figure.Tile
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
	err = a.lab.Turn(ctx, func() error {
		stacks, err := s.Model.Activations(s.Image, s.rangeFor(s.Model), x, y, h, 2*h)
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
	low, high := stack.Data[0], stack.Data[0]
	for _, v := range stack.Data {
		low, high = min(low, v), max(high, v)
	}
	tiles := make([]figure.Tile, stack.N)
	for i := range tiles {
		tiles[i] = figure.Tile{Caption: fmt.Sprint(i + 1), Image: stack.Grid(i), Low: float64(low), High: float64(low + cmp.Or(high-low, 1))}
	}
	return tiles
}
