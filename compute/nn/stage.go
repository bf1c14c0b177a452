package nn

import (
	"math"

	"clutterlab/compute/conv"
	"clutterlab/compute/kernel"
)

// stage is one layer, with any after it that can be done in the same pass.
type stage struct {
	Layer
	from, to int          // the levels that it reads and writes. It is layer from that gives the stage its kind.
	filter   *conv.Filter // of a Conv
	ramp     *kernel.Ramp // the bias, scale and ReLU; the identity where there are none
}

// fusion says how far layers are merged into stages.
type fusion int

const (
	separate     fusion = iota // Every level can be seen.
	forTraining                // A ReLU joins a Norm.
	forInference               // A Norm and a ReLU also join a Conv.
)

// stages returns the network's stages, loaded with its weights and running statistics.
func (n *Network) stages(fuse fusion) []*stage {
	var stages []*stage
	for from := 0; from < len(n.layers); from = stages[len(stages)-1].to {
		s := &stage{Layer: n.layers[from], from: from, to: from + 1}
		take := func(kind Kind) bool {
			ok := s.to < len(n.layers) && n.layers[s.to].Kind == kind && !n.levels[s.to].kept
			if ok {
				s.to++
			}
			return ok
		}
		folds := s.Kind == Conv && fuse == forInference
		normalised := folds && take(Norm)
		rectified := s.Kind == ReLU || (folds || s.Kind == Norm && fuse != separate) && take(ReLU)
		s.ramp = kernel.NewRamp(n.levels[s.to].channels, rectified)
		switch s.Kind {
		case Conv:
			s.filter = conv.New(s.shape(n.levels[from].channels), n.depth(from), rectified)
			s.ramp = s.filter.Finish
			n.loadFilter(s, normalised)
		case Norm:
			n.normalise(s.ramp, from, n.data(from, Mean), n.data(from, Variance))
		}
		stages = append(stages, s)
	}
	return stages
}

// loadFilter gives a Conv stage its weights, and if normalised folds into them the Norm that follows.
func (n *Network) loadFilter(s *stage, normalised bool) {
	weights := n.data(s.from, Weight)
	copy(s.ramp.Shift, n.data(s.from, Bias))
	if normalised {
		norm := kernel.NewRamp(s.Filters, false)
		n.normalise(norm, s.from+1, n.data(s.from+1, Mean), n.data(s.from+1, Variance))
		scaled, each := make([]float32, len(weights)), len(weights)/s.Filters
		for f, scale := range norm.Scale[:s.Filters] {
			s.ramp.Shift[f] = scale*s.ramp.Shift[f] + norm.Shift[f]
			for k := f * each; k < (f+1)*each; k++ {
				scaled[k] = scale * weights[k]
			}
		}
		weights = scaled
	}
	s.filter.Load(weights, false)
}

// normalise sets a ramp's line to γ·(x − mean)/√(variance + ε) + β, with the γ and β of a layer.
func (n *Network) normalise(r *kernel.Ramp, layer int, mean, variance []float32) {
	beta := n.data(layer, Bias)
	for c, gamma := range n.data(layer, Weight) {
		r.Scale[c] = gamma * inverseDeviation(variance[c])
		r.Shift[c] = beta[c] - r.Scale[c]*mean[c]
	}
}

func inverseDeviation(variance float32) float32 {
	return float32(1 / math.Sqrt(float64(variance)+NormEpsilon))
}

// depth returns the number of values in a pixel at a level.
func (n *Network) depth(level int) int {
	if level == 0 {
		return 1
	}
	return kernel.Pad(n.levels[level].channels)
}

// whole returns the shape of a level for count images of h×w.
func (n *Network) whole(level, count, h, w int) conv.Map {
	h, w = n.levels[level].field.size(h, w)
	return conv.Map{Window: conv.Window{H: h, W: w}, N: count, Depth: n.depth(level)}
}

// forward fills the stage's level of values. Unless the stage is a Conv, that has the same window as its input.
func (s *stage) forward(values []conv.Map, scratch *conv.Scratch) {
	out, in := values[s.to], values[s.from]
	switch s.Kind {
	case Conv:
		s.filter.Forward(out, in, scratch)
	case Norm, ReLU:
		s.ramp.Apply(out.Data, in.Data)
	case Square:
		for i, v := range in.Data {
			out.Data[i] = v * v
		}
	case Add:
		for n := range out.N {
			for y := out.Top; y < out.Top+out.H; y++ {
				row := func(m conv.Map) []float32 { return m.From(n, y, out.Left)[:out.W*out.Depth] }
				kernel.Add(row(out), row(in), row(values[s.from-s.Back]))
			}
		}
	}
}
