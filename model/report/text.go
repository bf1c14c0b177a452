package report

import (
	"fmt"
	"math"

	"clutterlab/compute/glrt"
	"clutterlab/compute/roc"
	"clutterlab/model/number"
)

// RateText returns a measured rate. One that was never seen, or always, is given as a bound.
func RateText(r roc.Rate) string {
	switch r.P {
	case 0:
		return "<" + number.Probability(r.Hi)
	case 1:
		return ">" + lowerBound(r)
	default:
		return number.Probability(r.P)
	}
}

// lowerBound rounds down near 1, so that a bound never reads as certainty.
func lowerBound(r roc.Rate) string {
	if r.Lo > 0.99 {
		return number.Probability(math.Floor(r.Lo*1e4) / 1e4)
	}
	return number.Probability(r.Lo)
}

// IntervalText returns the interval of a rate.
func IntervalText(r roc.Rate) string {
	return lowerBound(r) + "–" + number.Probability(r.Hi)
}

// PoseText returns a pose as its angle and its shift down and right.
func PoseText(p glrt.Pose) string {
	return fmt.Sprintf("%s° (%+d, %+d)", number.Exact(number.Round(p.Degrees, 4)), p.DY, p.DX)
}
