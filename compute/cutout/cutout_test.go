package cutout

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/grid"
)

// vehicle is drawn from its formula at any pose, so that it owes nothing to the interpolation under test.
func vehicle(side int, degrees, dy, dx float64) grid.Grid {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return grid.FromFunc(side, side, func(row, column int) float64 {
		y, x := float64(row)-float64(side-1)/2-dy, float64(column)-float64(side-1)/2-dx
		along, across := x*cos-y*sin, x*sin+y*cos
		return math.Exp(-along*along/60-across*across/10) + math.Exp(-((along-6)*(along-6)+(across-1)*(across-1))/5)
	})
}

func TestLiftLeavesTheTargetOfAnyHarmonicBackground(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		h, w, slope := 4+random.IntN(30), 4+random.IntN(30), 50*random.NormFloat64()
		target := grid.FromFunc(h-2, w-2, func(int, int) float64 { return random.NormFloat64() }).Centred(h, w)
		got := Lift(grid.FromFunc(h, w, func(y, x int) float64 {
			return target.At(y, x) + 7000 + slope*float64(y) - 3*float64(x) + 0.2*float64(x*y+x*x-y*y)
		}))
		if !floats.EqualApprox(got.Data, target.Data, 1e-8) {
			t.Fatalf("at %d×%d the target is off by %g", h, w, floats.Distance(got.Data, target.Data, math.Inf(1)))
		}
	}
}

func TestFadeKeepsTheInsideAndEndsAtZero(t *testing.T) {
	got := Fade(grid.FromFunc(5, 6, func(int, int) float64 { return 14 }), 10, 2)
	if want := []float64{0, 2, 4, 4, 2, 0}; !floats.Equal(got.Row(2), want) || floats.Norm(got.Border(), 1) != 0 {
		t.Errorf("got %v", got.Data)
	}
}

func TestAlignTurnsWarmAndColdTargetsToTheFirst(t *testing.T) {
	var chips []grid.Grid
	signs := []float64{1, 1, -1, 1, -1}
	for i, degrees := range []float64{20, 95, 180, 245, 330} {
		chips = append(chips, vehicle(40, degrees, 0, 0).Map(func(v float64) float64 { return signs[i] * v }))
	}
	if err := Align(t.Context(), chips, 0); err != nil {
		t.Fatal(err)
	}
	for i, chip := range chips {
		floats.Scale(signs[i], chip.Data)
		if off := floats.Distance(chip.Data, vehicle(40, 20, 0, 0).Data, math.Inf(1)); off > 0.05 {
			t.Errorf("chip %d is off by %g", i, off)
		}
	}
}

func TestNearestFindsAPoseBetweenThePixels(t *testing.T) {
	m := Nearest(vehicle(48, 37, 1.4, -0.6), vehicle(48, 0, 0, 0), 0)
	if math.Abs(m.Degrees-37) > 0.2 || math.Abs(m.DY-1.4) > 0.05 || math.Abs(m.DX+0.6) > 0.05 || m.Rest > 0.01 || m.Peak > 0.01 {
		t.Errorf("got %+v", m)
	}
	if m := Nearest(vehicle(48, 0, 0, 0), vehicle(48, 0, 0, 0), 30); m.Rest < 0.1 {
		t.Errorf("a target with one hot end matches itself turned: %+v", m)
	}
}
