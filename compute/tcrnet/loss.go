package tcrnet

import (
	"math"

	"clutterlab/compute/nn"
)

// Loss is what training minimises.
type Loss string

// The losses.
const (
	TCR       Loss = "tcr"        // Eq. 7, with the energy of each chip's whole output.
	TCRCentre Loss = "tcr-centre" // Eq. 7 with a target's energy at the centre, as in the authors' program.
	MSE       Loss = "mse"        // The squared error from a Gaussian peak on each target.
	Focal     Loss = "focal"      // Cross-entropy with those peaks, weighted by the squared error.
)

// Losses lists every loss.
var Losses = []Loss{TCR, TCRCentre, MSE, Focal}

func (l Loss) output() Output {
	switch l {
	case TCR, TCRCentre:
		return Energy
	case Focal:
		return Probability
	default:
		return Raw
	}
}

// ignored marks the cells of a wanted output that are neither target nor clutter.
const ignored = -1

// evaluate returns the loss of a batch's outputs, and stores its derivative by each in gradient.
// For the TCR losses the first half of the batch, rounded up, is targets and the rest is clutter.
func (l Loss) evaluate(out, wanted, gradient nn.Stack) float64 {
	clear(gradient.Data)
	if l.output() == Energy {
		return tcrLoss(out, gradient, l == TCRCentre)
	}
	cell := squaredError
	if l == Focal {
		cell = focalError
	}
	total, n := 0.0, float64(out.N)
	for i, y := range wanted.Data {
		if y != ignored {
			loss, slope := cell(float64(out.Data[i]), float64(y))
			total += loss
			gradient.Data[i] = float32(slope / n)
		}
	}
	return total / n
}

func squaredError(v, wanted float64) (loss, slope float64) {
	return (v - wanted) * (v - wanted), 2 * (v - wanted)
}

// focalError is the quality focal loss, which unlike the original admits wanted values between 0 and 1.
func focalError(logit, wanted float64) (loss, slope float64) {
	p := logistic(logit)
	entropy := max(logit, 0) - logit*wanted - math.Log(max(p, 1-p))
	miss := p - wanted
	return entropy * miss * miss, miss*miss*miss + 2*entropy*miss*p*(1-p)
}

// tcrLoss is eq. 7, the logarithm of the clutter's arithmetic mean energy over the targets' geometric mean energy,
// with the gradient of eq. 8.
func tcrLoss(out, gradient nn.Stack, centre bool) float64 {
	targets, size := targetChips(out.N), out.H*out.W
	// logEnergy returns the logarithm of the energy of a run of outputs, times weight, and stores its gradient.
	logEnergy := func(from, to int, weight float64) float64 {
		energy := 1e-12 // A dead output must not give an infinite loss.
		for _, v := range out.Data[from:to] {
			energy += float64(v) * float64(v)
		}
		for i := from; i < to; i++ {
			gradient.Data[i] = float32(weight * 2 * float64(out.Data[i]) / energy)
		}
		return weight * math.Log(energy)
	}
	loss := logEnergy(targets*size, out.N*size, 1) - math.Log(float64(out.N-targets))
	for i := range targets {
		from, to := i*size, (i+1)*size
		if centre {
			from += out.H/2*out.W + out.W/2
			to = from + 1
		}
		loss += logEnergy(from, to, -1/float64(targets))
	}
	return loss
}

// targetChips returns how many of a batch's chips, the first, are cut around targets.
func targetChips(batch int) int { return (batch + 1) / 2 }
