package figure

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Scale is how values are spaced along an axis.
type Scale int

// The scales. Normal spaces probabilities by their normal deviates, as a DET plot does.
const (
	Linear Scale = iota
	Log
	Normal
)

// Forward returns the position of v on the scale: infinite at or beyond the ends of its domain.
func (s Scale) Forward(v float64) float64 {
	switch {
	case s == Linear || math.IsNaN(v):
		return v
	case s == Log:
		return math.Log10(max(v, 0))
	default:
		return mathext.NormalQuantile(min(max(v, 0), 1))
	}
}

// Inverse returns the value at a position on the scale.
func (s Scale) Inverse(position float64) float64 {
	switch s {
	case Log:
		return math.Pow(10, position)
	case Normal:
		return math.Erfc(-position/math.Sqrt2) / 2
	default:
		return position
	}
}
