package kernel_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"clutterlab/compute/kernel"
)

func TestMatchScoresAsDefined(t *testing.T) {
	onEverySet(t, func(t *testing.T, random *rand.Rand) {
		for range 40 {
			m := kernel.Match{Count: 1 + random.IntN(40), Squares: random.IntN(4), Gain: 1.5}
			rows, width, half := 1+random.IntN(5), kernel.Pad(m.Count), m.Count*(m.Squares+1)+random.IntN(3)
			m.Bias = newRow(random, width).Data
			x, y := newGuarded(random, rows, 2*half+kernel.Lanes), newGuarded(random, rows, 2*half+kernel.Lanes)
			scores, peaks := newGuarded(random, rows, 2*width), newRow(random, 2*width)
			m.Score(scores.Matrix, peaks.Data, x.Slice(0, 0, rows, 2*half), y.Slice(0, 0, rows, 2*half))

			want := func(i, column int) float64 {
				j, sign := column%width, float32(1-2*(column/width))
				term := func(k int) float64 {
					at := k*m.Count + j
					return float64(x.At(i, at) + y.At(i, at) + sign*(x.At(i, half+at)+y.At(i, half+at)))
				}
				score := float64(m.Bias[j]) + 1.5*term(0)
				for k := range m.Squares {
					score += term(k+1) * term(k+1)
				}
				return score
			}
			scores.expect(t, 1e-4, tabulate(rows, 2*width, func(i, j int) float64 {
				if j%width >= m.Count {
					return float64(scores.At(i, j))
				}
				return want(i, j)
			}))
			peaks.expect(t, 0, tabulate(1, 2*width, func(_, j int) float64 {
				if j%width >= m.Count {
					peaks.Data[j] = 0
					return 0
				}
				peak := math.Inf(-1)
				for i := range rows {
					peak = max(peak, float64(scores.At(i, j)))
				}
				return peak
			}))
		}
	})
}
