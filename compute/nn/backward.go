package nn

import (
	"clutterlab/compute/conv"
	"clutterlab/compute/kernel"
	"clutterlab/compute/parallel"
)

// Backward finds the gradient of every parameter, given that of the loss by each value that Forward returned.
func (t *Trainer) Backward(gradient Stack) {
	// As in Forward, the shards meet at each Norm: they all give it their sums before any passes through it.
	for top := len(t.stages); top > t.first; {
		bottom := top - 1
		for bottom > t.first && t.stages[bottom].Kind != Norm {
			bottom--
		}
		t.eachShard(func(sh *shard, w *worker) {
			if top == len(t.stages) {
				w.seed(sh, gradient)
			} else {
				w.backThroughRamp(t.stages[top], sh)
			}
			for i := top - 1; i >= bottom; i-- {
				t.back(i, sh, w)
			}
			if bottom > t.first {
				parked := sh.parked.Map(sh.gradient)
				copy(parked.Data, sh.gradient.Data)
				sh.gradient = parked
			}
		})
		if top = bottom; t.stages[top].Kind == Norm {
			t.differentiateNorm(top)
		}
	}
	parallel.Each(len(t.stages), func(_, i int) {
		if s := t.stages[i]; s.Kind == Conv && s.weight != nil {
			t.sumShares(i)
		}
	})
}

// Gradient returns what Backward found for the array of that name, or nil if training does not change it.
func (t *Trainer) Gradient(name string) []float32 {
	for _, p := range t.parameters {
		if p.Name == name {
			return p.gradient
		}
	}
	return nil
}

// seed starts back-propagation at the output.
func (w *worker) seed(sh *shard, gradient Stack) {
	sh.gradient = w.turns[0].Map(sh.values[len(sh.values)-1])
	clear(sh.gradient.Data)
	for i, g := range gradient.images(sh.first, sh.gradient.N).Data {
		sh.gradient.Data[i*sh.gradient.Depth] = g
	}
}

// back takes a shard's gradient from the output of stage i to its input, or for a Norm as far as its sums.
func (t *Trainer) back(i int, sh *shard, w *worker) {
	s, share := t.stages[i], &sh.shares[i]
	g, in := sh.gradient, sh.values[s.from]
	for k, later := range t.stages {
		if later.Kind == Add && later.from-later.Back == s.to {
			kernel.Add(g.Data, g.Data, sh.shares[k].branch.Floats(g.Len()))
		}
	}
	switch s.Kind {
	case Conv:
		if s.bias != nil {
			share.measure(g)
		}
		sh.gradient = conv.Map{}
		if i > t.first {
			w.turns[0], w.turns[1] = w.turns[1], w.turns[0]
			sh.gradient = w.turns[0].Map(in)
		}
		if i > 0 && t.stages[i-1].fleeting {
			w.forward(t.stages[i-1], sh)
		}
		s.filter.Backward(sh.gradient, share.weights, g, sh.values[s.from], &w.Scratch)
	case Norm:
		share.gather(s.ramp, g, in, s.mean)
	case ReLU:
		w.backThroughRamp(s, sh)
	case Square:
		for k, x := range in.Data {
			g.Data[k] *= 2 * x
		}
	case Add:
		copy(share.branch.Floats(g.Len()), g.Data)
	}
}

func (w *worker) backThroughRamp(s *learner, sh *shard) {
	g := sh.gradient
	sh.gradient = w.turns[0].Map(g)
	s.ramp.Back(sh.gradient.Data, g.Data, sh.values[s.from].Data, s.slope, s.offset)
}

// sumShares adds up the shards' gradients for the Conv at stage i.
func (t *Trainer) sumShares(i int) {
	s, total := t.stages[i], t.shards[0].shares[i].weights
	for _, sh := range t.shards[1:] {
		kernel.Add(total, total, sh.shares[i].weights)
	}
	s.filter.Unpack(s.weight.gradient, total)
	if s.bias != nil {
		for c := range s.bias.gradient {
			_, sum, _ := t.total(i, c, 0)
			s.bias.gradient[c] = float32(sum)
		}
	}
}
