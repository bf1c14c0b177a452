package nn

import (
	"slices"

	"clutterlab/compute/conv"
	"clutterlab/compute/kernel"
	"clutterlab/compute/parallel"
)

// Trainer changes a network in steps of Forward, Backward and Step. It is not safe for concurrent use.
// The network's arrays and the trainer's may be read or written between steps.
type Trainer struct {
	net        *Network
	optimiser  Optimiser
	stages     []*learner
	first      int // the first stage that has parameters, where back-propagation ends
	parameters []*parameter
	steps      []float32 // one value, so that it is saved as an array
	shards     []*shard
	workers    []worker
	out        Stack
}

// learner is a stage with what training adds to it.
type learner struct {
	*stage
	weight, bias *parameter // nil if absent or frozen
	// A fleeting output feeds only the Conv or Add after it, and is quicker to compute again than to fetch from memory.
	fleeting bool
	loaded   []float32 // the weights that the filter holds
	// Of a Norm, the batch's statistics, and what its gradient owes to them. Of other stages, zeros.
	mean, variance, slope, offset []float32
}

// shard is some images of a batch, and all that is computed from them.
type shard struct {
	first    int
	values   []conv.Map    // by level
	buffers  []conv.Buffer // by level
	gradient conv.Map      // of the level that back-propagation has reached
	parked   conv.Buffer   // holds the gradient while the shard waits for the others
	shares   []share       // by stage
}

// worker is the memory that stays with a core, and so in its cache.
type worker struct {
	conv.Scratch
	fleeting conv.Buffer
	turns    [2]conv.Buffer // for gradients; the first is in use
}

// share is one shard's part in one stage.
type share struct {
	channelSums
	weights []float32   // the gradient of a Conv
	branch  conv.Buffer // the gradient that an Add sends back to its source
}

// NewTrainer returns a trainer for the network, with the optimiser at its start.
func NewTrainer(net *Network, optimiser Optimiser) *Trainer {
	t := &Trainer{net: net, optimiser: optimiser, steps: []float32{0}, workers: make([]worker, parallel.Workers)}
	for _, s := range net.stages(forTraining) {
		zeros := func() []float32 { return kernel.Floats(len(s.ramp.Scale)) }
		l := &learner{stage: s, mean: zeros(), variance: zeros(), slope: zeros(), offset: zeros()}
		if s.Kind != Conv || !s.Frozen {
			l.weight, l.bias = t.learn(s.from, Weight), t.learn(s.from, Bias)
		}
		l.fleeting = (s.Kind == Norm || s.Kind == ReLU) && !net.levels[s.to].kept &&
			s.to < len(net.layers) && (net.layers[s.to].Kind == Conv || net.layers[s.to].Kind == Add)
		if t.parameters == nil {
			t.first++
		}
		t.stages = append(t.stages, l)
	}
	return t
}

func (t *Trainer) learn(layer int, role string) *parameter {
	a := t.net.Array(ArrayName(layer, role))
	if a.Data == nil {
		return nil
	}
	n := len(a.Data)
	p := &parameter{a, make([]float32, n), make([]float32, n), make([]float32, n)}
	t.parameters = append(t.parameters, p)
	return p
}

// Arrays returns the optimiser's state. With the network's arrays, it is all that a checkpoint needs.
func (t *Trainer) Arrays() []Array {
	arrays := []Array{{"optimiser.steps", []int{1}, t.steps}}
	for _, p := range t.parameters {
		arrays = append(arrays,
			Array{"optimiser.mean." + p.Name, p.Shape, p.mean}, Array{"optimiser.mean_square." + p.Name, p.Shape, p.meanSquare})
	}
	return arrays
}

// Forward returns the responses to a batch, normalised by the batch's own statistics, and updates the running ones.
// The responses last until the next Forward, and the batch must stay as it is until Backward has returned.
func (t *Trainer) Forward(batch Stack) (Stack, error) {
	if err := t.net.check(batch); err != nil {
		return Stack{}, err
	}
	t.divide(batch)
	parallel.Each(len(t.stages), func(_, i int) {
		if s := t.stages[i]; s.Kind == Conv {
			if weights := t.net.data(s.from, Weight); !slices.Equal(weights, s.loaded) {
				s.filter.Load(weights, i > t.first)
				s.loaded = append(s.loaded[:0], weights...)
			}
			copy(s.ramp.Shift, t.net.data(s.from, Bias))
		}
	})
	// Shards go their own way from one Norm to the next, which needs them all.
	for start := 0; start < len(t.stages); {
		end := start + 1
		for end < len(t.stages) && t.stages[end].Kind != Norm {
			end++
		}
		t.eachShard(func(sh *shard, w *worker) {
			for _, s := range t.stages[start:end] {
				w.forward(s, sh)
			}
			if end < len(t.stages) {
				sh.shares[end].measure(sh.values[t.stages[end].from])
			} else {
				t.out.put(sh.first, sh.values[len(t.net.layers)], 0)
			}
		})
		if start = end; start < len(t.stages) {
			t.normalise(start)
		}
	}
	return t.out, nil
}

func (w *worker) forward(s *learner, sh *shard) {
	buffer := &sh.buffers[s.to]
	if s.fleeting {
		buffer = &w.fleeting
	}
	sh.values[s.to] = buffer.Map(sh.values[s.to])
	s.forward(sh.values, &w.Scratch)
}

// Step moves the weights against the gradients that Backward found, at a learning rate.
func (t *Trainer) Step(rate float64) {
	t.steps[0]++
	parallel.Each(len(t.parameters), func(_, i int) { t.optimiser.update(t.parameters[i], rate, float64(t.steps[0])) })
}

// shardCount returns how many parts a batch is cut into. It does not follow the number of cores, so that every sum is
// taken in one order. Each shard costs a gradient of its own, so past the first few they hold several images.
func shardCount(images int) int {
	const fewest, most, imagesEach = 8, 64, 4
	count := fewest
	for count < most && 2*count*imagesEach <= images {
		count *= 2
	}
	return min(count, images)
}

// divide shares a batch among the shards.
func (t *Trainer) divide(batch Stack) {
	count := shardCount(batch.N)
	for len(t.shards) < count {
		t.shards = append(t.shards, t.newShard())
	}
	t.shards = t.shards[:count]
	for i, sh := range t.shards {
		sh.first = i * batch.N / count
		sh.values[0] = batch.images(sh.first, (i+1)*batch.N/count-sh.first)
		for _, s := range t.stages {
			sh.values[s.to] = t.net.whole(s.to, sh.values[0].N, batch.H, batch.W)
		}
	}
	h, w := t.net.OutputSize(batch.H, batch.W)
	t.out = Stack{N: batch.N, H: h, W: w, Data: slices.Grow(t.out.Data[:0], batch.N*h*w)[:batch.N*h*w]}
}

func (t *Trainer) newShard() *shard {
	levels := len(t.net.levels)
	sh := &shard{values: make([]conv.Map, levels), buffers: make([]conv.Buffer, levels), shares: make([]share, len(t.stages))}
	for i, s := range t.stages {
		sh.shares[i].channelSums = newChannelSums(len(s.ramp.Scale))
		if s.Kind == Conv && s.weight != nil {
			sh.shares[i].weights = s.filter.NewGradient()
		}
	}
	return sh
}

func (t *Trainer) eachShard(work func(*shard, *worker)) {
	parallel.Each(len(t.shards), func(w, i int) { work(t.shards[i], &t.workers[w]) })
}
