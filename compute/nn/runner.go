package nn

import (
	"context"
	"math"
	"sync"

	"clutterlab/compute/conv"
	"clutterlab/compute/grid"
	"clutterlab/compute/kernel"
	"clutterlab/compute/parallel"
)

// Bounds on the values at any one level, which keep a job's work in cache.
const (
	tileValues  = 1 << 20 // of a tile, less its border
	groupValues = 1 << 18 // of small images that are taken together
)

// Runner computes responses with the weights that a network had when it was made. It is safe for concurrent use.
type Runner struct {
	net        *Network
	stages     []*stage
	workspaces sync.Pool
}

// workspace is what one goroutine needs for a tile.
type workspace struct {
	values  []conv.Map    // by level
	kept    []conv.Buffer // by level, for those that an Add reads
	turns   [2]conv.Buffer
	scratch conv.Scratch
}

// Runner prepares the network for inference, folding each batch normalisation into the filters before it.
func (n *Network) Runner() *Runner {
	r := &Runner{net: n, stages: n.stages(forInference)}
	r.workspaces.New = func() any {
		return &workspace{values: make([]conv.Map, len(n.levels)), kept: make([]conv.Buffer, len(n.levels))}
	}
	return r
}

// Run returns the response to each image. It works tile by tile, in a few megabytes a core whatever their size.
func (r *Runner) Run(ctx context.Context, in Stack) (Stack, error) {
	if err := r.net.check(in); err != nil {
		return Stack{}, err
	}
	h, w := r.net.OutputSize(in.H, in.W)
	out := NewStack(in.N, h, w)
	tiles, group := r.tiles(h, w)
	err := parallel.For(ctx, (in.N+group-1)/group*len(tiles), func(_, job int) error {
		space := r.workspaces.Get().(*workspace)
		defer r.workspaces.Put(space)
		first := job / len(tiles) * group
		out.put(first, r.respond(space, in.images(first, min(group, in.N-first)), tiles[job%len(tiles)]), 0)
		return nil
	})
	return out, err
}

// tiles cuts an h×w response into nearly equal windows, and says how many images to take at once.
func (r *Runner) tiles(h, w int) (tiles []conv.Window, group int) {
	load := 0 // the most values at any level, for each pixel of output
	for i, l := range r.net.levels {
		finer := r.net.Field().Stride / l.field.Stride
		load = max(load, finer*finer*r.net.depth(i))
	}
	side := max(int(math.Sqrt(float64(tileValues/load))), 1)
	step := func(length int) int {
		pieces := (length + side - 1) / side
		return (length + pieces*kernel.TileOut - 1) / (pieces * kernel.TileOut) * kernel.TileOut
	}
	for top := 0; top < h; top += step(h) {
		for left := 0; left < w; left += step(w) {
			tiles = append(tiles, conv.Window{Top: top, Left: left, H: min(step(h), h-top), W: min(step(w), w-left)})
		}
	}
	return tiles, max(groupValues/(load*h*w), 1)
}

// respond returns a window of the response, computing only the part of each level that it needs.
func (r *Runner) respond(space *workspace, images conv.Map, window conv.Window) conv.Map {
	for i := len(r.stages) - 1; i >= 0; i-- {
		s := r.stages[i]
		level := r.net.whole(s.to, images.N, images.H, images.W)
		level.Window = level.Intersect(window)
		space.values[s.to], window = level, level.Window
		if s.Kind == Conv {
			window = s.filter.Needs(window)
		}
	}
	space.values[0] = images
	for i, s := range r.stages {
		buffer := &space.turns[i%2]
		if r.net.levels[s.to].kept {
			buffer = &space.kept[s.to]
		}
		space.values[s.to] = buffer.Map(space.values[s.to])
		s.forward(space.values, &space.scratch)
	}
	return space.values[len(r.net.layers)]
}

// Activations returns the output of each layer for one image, with an image for each channel.
// It holds them all at once, so it is for chips and crops.
func (n *Network) Activations(image grid.Grid) ([]Stack, error) {
	in := StackOf(image)
	if err := n.check(in); err != nil {
		return nil, err
	}
	var (
		values  = []conv.Map{in.images(0, 1)}
		outputs []Stack
		scratch conv.Scratch
	)
	for _, s := range n.stages(separate) {
		level := new(conv.Buffer).Map(n.whole(s.to, 1, in.H, in.W))
		values = append(values, level)
		s.forward(values, &scratch)
		output := NewStack(n.levels[s.to].channels, level.H, level.W)
		for c := range output.N {
			output.put(c, level, c)
		}
		outputs = append(outputs, output)
	}
	return outputs, nil
}
