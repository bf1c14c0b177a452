package kernel_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/kernel"
)

// doubles returns n random values, alone and with a NaN on either side.
func doubles(random *rand.Rand, n int) (values, guarded []float64) {
	guarded = slices.Repeat([]float64{math.NaN()}, n+2)
	for i := range n {
		guarded[1+i] = random.NormFloat64()
	}
	return guarded[1 : n+1], guarded
}

func TestDotAndAddScaledMatchTheirDefinitions(t *testing.T) {
	onEverySet(t, func(t *testing.T, random *rand.Rand) {
		for n := range 130 {
			x, guarded := doubles(random, n)
			y, _ := doubles(random, n)
			dot, sum := 0.0, make([]float64, n)
			for i := range n {
				dot, sum[i] = dot+x[i]*y[i], x[i]+0.3*y[i]
			}
			if got := kernel.Dot(x, y); !(math.Abs(got-dot) < 1e-12) {
				t.Fatalf("the product of %d values is %g, want %g", n, got, dot)
			}
			kernel.AddScaled(x, 0.3, y)
			if !floats.EqualApprox(x, sum, 1e-14) || !math.IsNaN(guarded[0]) || !math.IsNaN(guarded[n+1]) {
				t.Fatalf("got %v, want %v", guarded, sum)
			}
		}
	})
}

func TestInterpolateWeighsWindowsAndFillsOutside(t *testing.T) {
	const h, w, fill = 6, 7, 42
	onEverySet(t, func(t *testing.T, random *rand.Rand) {
		image, _ := doubles(random, h*w)
		var (
			taps []kernel.Tap
			want []float64
		)
		for corner := -2; corner < h*w; corner++ {
			weights, _ := doubles(random, 8)
			tap, sum := kernel.Tap{Corner: corner, Down: [4]float64(weights), Across: [4]float64(weights[4:])}, float64(fill)
			if corner >= 0 && corner+3*w+3 < h*w {
				sum = 0
				for i := range 16 {
					sum += tap.Down[i/4] * tap.Across[i%4] * image[corner+i/4*w+i%4]
				}
			}
			taps, want = append(taps, tap), append(want, sum)
		}
		got, guarded := doubles(random, len(taps))
		kernel.Interpolate(got, taps, image, w, fill)
		if !floats.EqualApprox(got, want, 1e-13) || !math.IsNaN(guarded[len(got)+1]) {
			t.Errorf("got %v, want %v", guarded, want)
		}
	})
}
