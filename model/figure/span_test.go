package figure

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestFit(t *testing.T) {
	for _, c := range []struct {
		name      string
		axis      Axis
		values    []float64
		low, high float64
	}{
		{"data", Axis{}, []float64{3, math.NaN(), -1, math.Inf(1)}, -1, 3},
		{"stated", Axis{Min: 0, Max: 1}, []float64{-5, 5}, 0, 1},
		{"stated above the data", Axis{Min: 6, Max: 7}, []float64{-5, 5}, 6, 7},
		{"no data", Axis{}, nil, 0, 1},
		{"one value", Axis{}, []float64{10}, 9, 11},
		{"log from zero", Axis{Scale: Log, Min: 0, Max: 1}, []float64{0, 1e-3, 0.1}, -3, 0},
	} {
		if got := c.axis.Fit(c.values); math.Abs(got.Low-c.low)+math.Abs(got.High-c.high) > 1e-12 {
			t.Errorf("%s: got %g to %g, want %g to %g", c.name, got.Low, got.High, c.low, c.high)
		}
	}
}

func TestEdgesLieHalfWayOnTheScale(t *testing.T) {
	if got, want := Linear.Edges([]float64{1, 2, 4}), []float64{0.5, 1.5, 3, 5}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("linear: got %v, want %v", got, want)
	}
	if got, want := Log.Edges([]float64{1, 100}), []float64{0.1, 10, 1000}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("log: got %v, want %v", got, want)
	}
}
