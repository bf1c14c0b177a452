package nn

import (
	"clutterlab/compute/conv"
	"clutterlab/compute/kernel"
)

const (
	// normMomentum is the weight of each batch in the running statistics.
	normMomentum = 0.1
	// sumPixels is how many pixels are summed in float32 before the sum moves to float64.
	sumPixels = 256
)

// channelSums is the sums of kernel.Ramp over one shard.
type channelSums struct {
	pixels        int
	sums, moments []float64
	centre        []float32
	identity      *kernel.Ramp
	partial       []float32
}

func newChannelSums(depth int) channelSums {
	return channelSums{
		sums: make([]float64, depth), moments: make([]float64, depth),
		identity: kernel.NewRamp(depth, false), partial: kernel.Floats(2 * depth),
	}
}

// measure finds Σx and Σx·(x − centre). The first pixel serves as a centre, so that a large mean costs little precision.
func (s *channelSums) measure(x conv.Map) { s.gather(s.identity, x, x, x.Data[:x.Depth]) }

func (s *channelSums) gather(ramp *kernel.Ramp, g, x conv.Map, centre []float32) {
	s.pixels, s.centre = x.Len()/x.Depth, centre
	clear(s.sums)
	clear(s.moments)
	for from := 0; from < x.Len(); from += sumPixels * x.Depth {
		to := min(from+sumPixels*x.Depth, x.Len())
		clear(s.partial)
		ramp.Sums(s.partial, s.partial[x.Depth:], g.Data[from:to], x.Data[from:to], centre)
		for c := range x.Depth {
			s.sums[c] += float64(s.partial[c])
			s.moments[c] += float64(s.partial[x.Depth+c])
		}
	}
}

// total returns one channel's sums over the whole batch at stage i, with the moments taken about a centre.
func (t *Trainer) total(i, channel int, centre float32) (pixels, sum, moment float64) {
	for _, sh := range t.shards {
		s := &sh.shares[i]
		pixels += float64(s.pixels)
		sum += s.sums[channel]
		moment += s.moments[channel] + (float64(s.centre[channel])-float64(centre))*s.sums[channel]
	}
	return pixels, sum, moment
}

// normalise sets the Norm at stage i from the statistics that the shards measured.
func (t *Trainer) normalise(i int) {
	s := t.stages[i]
	runningMean, runningVariance := t.net.data(s.from, Mean), t.net.data(s.from, Variance)
	for c := range runningMean {
		pixels, sum, squares := t.total(i, c, 0)
		mean := sum / pixels
		variance := max(squares/pixels-mean*mean, 0)
		s.mean[c], s.variance[c] = float32(mean), float32(variance)
		runningMean[c] += normMomentum * (s.mean[c] - runningMean[c])
		runningVariance[c] += normMomentum * (float32(variance*pixels/max(pixels-1, 1)) - runningVariance[c])
	}
	t.net.normalise(s.ramp, s.from, s.mean, s.variance)
}

// differentiateNorm finds the gradients of γ and β at stage i, and the terms of the input's gradient that come through
// the batch's mean and variance (Ioffe and Szegedy, 2015, section 3).
func (t *Trainer) differentiateNorm(i int) {
	s := t.stages[i]
	for c := range s.weight.Data {
		pixels, sum, moment := t.total(i, c, s.mean[c])
		inverse, scale := float64(inverseDeviation(s.variance[c])), float64(s.ramp.Scale[c])
		s.weight.gradient[c], s.bias.gradient[c] = float32(moment*inverse), float32(sum)
		slope := -scale * inverse * inverse * moment / pixels
		s.slope[c], s.offset[c] = float32(slope), float32(-scale*sum/pixels-slope*float64(s.mean[c]))
	}
}
