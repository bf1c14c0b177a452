package tcrnet

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"clutterlab/compute/grid"
	"clutterlab/compute/nn"
	"clutterlab/compute/parallel"
)

// axis places a network's outputs along one direction of its input.
type axis struct {
	origin float64 // The centre of what the first output sees.
	stride int
}

func axesOf(net *nn.Network) (vertical, horizontal axis) {
	f := net.Field()
	return axis{float64(f.Top) + float64(f.Height)/2, f.Stride}, axis{float64(f.Left) + float64(f.Width)/2, f.Stride}
}

// at returns the position of output i.
func (a axis) at(i int) float64 { return a.origin + float64(i*a.stride) }

// padding returns the pixels to add before n pixels, and the padded length, so that the outputs reach both ends.
func (a axis) padding(n int) (before, length int) {
	before = max(int(a.origin), 0)
	return before, a.evened(n + 2*before)
}

// evened returns the least length from n up on which the outputs lie symmetrically, as mirroring needs.
func (a axis) evened(n int) int {
	for (n-int(2*a.origin))%a.stride != 0 {
		n++
	}
	return n
}

// Respond returns the model's score all over a frame taken at a range in metres.
// The range is not used if the model has no reference range.
func (m *Model) Respond(ctx context.Context, frame grid.Grid, metres float64) (*Response, error) {
	prepared, err := m.prepare(frame, metres)
	if err != nil {
		return nil, err
	}
	vertical, horizontal := axesOf(m.Net)
	top, h := vertical.padding(prepared.h)
	left, w := horizontal.padding(prepared.w)
	scaleY, scaleX := float64(prepared.h)/float64(frame.H), float64(prepared.w)/float64(frame.W)
	r := &Response{
		X: (horizontal.origin - float64(left)) / scaleX, StepX: float64(horizontal.stride) / scaleX,
		Y: (vertical.origin - float64(top)) / scaleY, StepY: float64(vertical.stride) / scaleY,
		frameH: frame.H, frameW: frame.W,
		radius: max(peakRadius/vertical.stride, 1),
		most:   max(len(prepared.data)/pixelsPerPeak, fewestPeaks),
		floor:  float32(math.Inf(-1)),
	}
	switch {
	case !slices.ContainsFunc(prepared.data, func(v float32) bool { return v != 0 }):
		r.most = 0 // Whatever the network makes of its own padding, a flat frame holds nothing.
	case m.Output == Probability:
		r.floor = leastProbability
	}
	r.scores, err = m.score(ctx, prepared.window(-top, -left, h, w, m.Edge))
	return r, err
}

// window returns a copy of the h×w pixels from (top, left), which may reach beyond the edge.
func (p plane) window(top, left, h, w int, edge Edge) nn.Stack {
	out := nn.NewStack(1, h, w)
	for y := range h {
		source := edge.index(top+y, p.h)
		if source < 0 {
			continue
		}
		from, to := p.row(source), out.Data[y*w:][:w]
		for x := range to {
			if i := edge.index(left+x, p.w); i >= 0 {
				to[x] = from[i]
			}
		}
	}
	return out
}

// score runs the network on prepared images, which it overwrites, and turns the output into scores.
func (m *Model) score(ctx context.Context, images nn.Stack) (nn.Stack, error) {
	out, err := m.Runner().Run(ctx, images)
	if err != nil {
		return out, err
	}
	if m.Mirror {
		mirrored, err := m.Runner().Run(ctx, mirror(images))
		if err != nil {
			return out, err
		}
		for i, v := range mirror(mirrored).Data {
			out.Data[i] = (out.Data[i] + v) / 2
		}
	}
	for i, v := range out.Data {
		out.Data[i] = m.Output.score(v)
	}
	if !bounded([]nn.Array{{Data: out.Data}}, math.MaxFloat32) {
		return out, errors.New("the model's response is not finite: its weights are damaged")
	}
	return out, nil
}

// mirror reverses every row in place.
func mirror(s nn.Stack) nn.Stack {
	for row := range slices.Chunk(s.Data, s.W) {
		slices.Reverse(row)
	}
	return s
}

// ScoreChips returns the highest score in each chip. The chips are of one size and at the reference range. Each is
// standardised alone and is not padded, so the paper's network seeks a centre in the middle 17×37 of 40×80 pixels.
func (m *Model) ScoreChips(ctx context.Context, chips []grid.Grid) ([]float64, error) {
	const batch = 256
	var best []float64
	for some := range slices.Chunk(chips, batch) {
		h, w := chips[0].H, chips[0].W
		if slices.ContainsFunc(some, func(g grid.Grid) bool { return g.H != h || g.W != w }) {
			return nil, fmt.Errorf("the chips are not all %d×%d", h, w)
		}
		vertical, horizontal := axesOf(m.Net)
		stack := nn.NewStack(len(some), vertical.evened(h), horizontal.evened(w))
		parallel.Each(len(some), func(_, i int) {
			copy(stack.Image(i), standardised(some[i], h, w).window(0, 0, stack.H, stack.W, m.Edge).Data)
		})
		scores, err := m.score(ctx, stack)
		if err != nil {
			return nil, err
		}
		for i := range some {
			best = append(best, float64(slices.Max(scores.Image(i))))
		}
	}
	return best, nil
}

// Activations returns the network's input and then each layer's output, one image a channel, for the h×w prepared
// pixels around the point (x, y) of a frame. h and w are at least the size of the network's field, if it has no padding.
func (m *Model) Activations(frame grid.Grid, metres, x, y float64, h, w int) ([]nn.Stack, error) {
	p, err := m.prepare(frame, metres)
	if err != nil {
		return nil, err
	}
	top, left := int(y*float64(p.h)/float64(frame.H))-h/2, int(x*float64(p.w)/float64(frame.W))-w/2
	input := p.window(top, left, h, w, m.Edge)
	layers, err := m.Net.Activations(input.Grid(0))
	return append([]nn.Stack{input}, layers...), err
}
