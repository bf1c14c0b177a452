package glrt_test

import (
	"context"
	"errors"
	"flag"
	"math"
	"testing"

	"clutterlab/compute/glrt"
	"clutterlab/compute/grid"
	"clutterlab/compute/roc"
)

var (
	tailSeeds  = flag.Int("tail.seeds", 40, "seeds on which the coverage of the tail's intervals is tested")
	tailTrials = flag.Int("tail.trials", 3200, "trials for each of those seeds")
)

// pixelSearch looks for a pixel of height beta, in white clutter, at any of (2×shift + 1)² places.
// The places are independent, so under H₀ Λ is exactly 2β × the greatest of so many standard normals − β².
func pixelSearch(t *testing.T, beta float64, shift int, seed uint64) *glrt.Simulator {
	pixel := grid.New(3, 3)
	pixel.Data[4] = beta
	d := glrt.Design{Targets: [2]glrt.Target{{Template: grid.New(3, 3)}, {Template: pixel}}, Rotations: 1, Shift: shift, Shape: white(3, 3)}
	return simulator(t, d, glrt.Truth{}, glrt.Clutter{True: d.Shape, Level: 1}, seed)
}

func TestTailIntervalsCover(t *testing.T) {
	const beta = 4
	for shift, places := range []float64{1, 9} {
		rates := []float64{0.5, 1e-3, 1e-6, 1e-9}
		covered, widths := make([]float64, len(rates)), make([]float64, len(rates))
		for seed := range *tailSeeds {
			tail := must(pixelSearch(t, beta, shift, uint64(seed)).Tail(t.Context(), *tailTrials, nil))
			for i, want := range rates {
				r := tail.PFC(2*beta*roc.InverseQ(-math.Expm1(math.Log1p(-want)/places)) - beta*beta)
				if r.Lo <= want && want <= r.Hi {
					covered[i]++
				}
				widths[i] += (r.Hi - r.Lo) / want / float64(*tailSeeds)
			}
		}
		t.Logf("%g places, rates %g: covered in %g of %d, relative widths %.2f", places, rates, covered, *tailSeeds, widths)
		n := float64(*tailSeeds)
		for i, rate := range rates {
			if covered[i] < 0.95*n-3*math.Sqrt(0.95*0.05*n) || widths[i] > 3 {
				t.Errorf("%g places: the intervals at %g cover too seldom, or are too wide", places, rate)
			}
		}
	}
}

func TestTailBeyondItsReachGivesABound(t *testing.T) {
	tail := must(pixelSearch(t, 4, 0, 1).Tail(t.Context(), 3200, nil))
	if r := tail.PFC(1000); r.P != 0 || r.Lo != 0 || r.Hi <= 0 || r.Hi > 1e-9 {
		t.Errorf("got %v, want 0 to a bound below 1e-9", r)
	}
	if curve := tail.Curve(50); curve[0].P < 0.9 || curve[49].P > 2e-9 || curve[49].P < 1e-10 {
		t.Errorf("the curve runs from %v to %v, want 1 to 1e-9", curve[0], curve[49])
	}
	step := must(pixelSearch(t, 0, 0, 1).Tail(t.Context(), 3200, nil))
	if below, at := step.PFC(-1), step.PFC(0); below.P < 1-1e-12 || below.Lo >= 1 || at.P != 0 {
		t.Errorf("with no separation P_FC steps from %v to %v, want 1 to 0", below, at)
	}
}

func TestTailReportsProgressAndStops(t *testing.T) {
	finished := false
	must(pixelSearch(t, 4, 0, 1).Tail(t.Context(), 0, func(done, total int) { finished = done == total }))
	if !finished {
		t.Error("progress stops short of its total")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := pixelSearch(t, 4, 0, 1).Tail(ctx, 1e6, func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled tail gives %v", err)
	}
}
