package signature

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/kernel"
)

// dependent is the share of a vector's length below which what is new in it is taken for rounding error.
// It allows for a basis that was stored in float32.
const dependent = 1e-6

// Reject takes from v its part along each vector of basis, and returns the lengths of those parts.
// The vectors are orthonormal, or zero.
func Reject(v []float64, basis [][]float64) []float64 {
	along := make([]float64, len(basis))
	for k, q := range basis {
		along[k] = kernel.Dot(v, q)
		kernel.AddScaled(v, -along[k], q)
	}
	return along
}

// Orthonormalise makes v the next vector of basis, by Gram–Schmidt. It becomes zero if it depends on
// those before it, or if what is new in it is no longer than noise.
func Orthonormalise(v []float64, basis [][]float64, noise float64) {
	length := func() float64 { return math.Sqrt(kernel.Dot(v, v)) }
	before := length()
	Reject(v, basis)
	after := length()
	if after <= max(dependent*before, noise) {
		clear(v)
		return
	}
	if after < 0.01*before { // So much has cancelled that rounding has left some of the basis behind.
		Reject(v, basis)
	}
	floats.Scale(1/after, v)
}
