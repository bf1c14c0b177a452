package nn

import "math"

// Optimiser is a rule that divides each weight's step by the running size of its gradient.
type Optimiser struct {
	momentum, memory float64 // how much of the mean gradient and the mean square one step keeps
	unbiased         bool    // whether to allow for the means having started at zero
	decay            float64
}

// RMSprop returns the rule of Tieleman and Hinton, with PyTorch's constants.
func RMSprop() Optimiser { return Optimiser{memory: 0.99} }

// AdamW returns the rule of Loshchilov and Hutter, with PyTorch's constants. Each step shrinks the filters,
// but no bias or normalisation, by rate·decay.
func AdamW(decay float64) Optimiser {
	return Optimiser{momentum: 0.9, memory: 0.999, unbiased: true, decay: decay}
}

// parameter is an array that training changes.
type parameter struct {
	Array
	gradient, mean, meanSquare []float32
}

// update takes the given step, counting from 1.
func (o Optimiser) update(p *parameter, rate, step float64) {
	const epsilon = 1e-8
	keep, gain, spread := float32(1), float32(rate), float32(1)
	if len(p.Shape) > 1 {
		keep = float32(1 - rate*o.decay)
	}
	if o.unbiased {
		gain, spread = float32(rate/(1-math.Pow(o.momentum, step))), float32(1/(1-math.Pow(o.memory, step)))
	}
	fresh, freshSquare := float32(1-o.momentum), float32(1-o.memory)
	for i, g := range p.gradient {
		p.mean[i] += fresh * (g - p.mean[i])
		p.meanSquare[i] += freshSquare * (g*g - p.meanSquare[i])
		p.Data[i] = keep*p.Data[i] - gain*p.mean[i]/(float32(math.Sqrt(float64(spread*p.meanSquare[i])))+epsilon)
	}
}
