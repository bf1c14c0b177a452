package tcrnet

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"clutterlab/compute/grid"
	"clutterlab/compute/nn"
)

func blob(h, w int, x, y, deviation float64) grid.Grid {
	return grid.FromFunc(h, w, func(row, column int) float64 {
		return math.Exp(-math.Pow(math.Hypot(float64(column)+0.5-x, float64(row)+0.5-y)/deviation, 2) / 2)
	})
}

// smoother returns a model whose one filter is a symmetric blob, so that it peaks exactly on a blob in a frame.
func smoother(t *testing.T, layer nn.Layer, description Description) *Model {
	t.Helper()
	layer.Kind, layer.Filters = nn.Conv, 1
	net, err := nn.New([]nn.Layer{layer}, 0)
	if err != nil {
		t.Fatal(err)
	}
	copy(weightsOf(net, 0), nn.StackOf(blob(layer.Height, layer.Width, float64(layer.Width)/2, float64(layer.Height)/2, 3)).Data)
	return &Model{Net: net, Description: description}
}

func TestPeaksAreInOriginalPixels(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, layer := range []nn.Layer{{Height: 20, Width: 40}, {Height: 7, Width: 9}, {Height: 9, Width: 9, Stride: 4, Pad: 4}, {Height: 8, Width: 8, Stride: 4, Pad: 3}} {
		for i := range 12 {
			m := smoother(t, layer, Description{Preprocessing: Preprocessing{ReferenceRange: 100, Edge: Reflect}, Output: Raw, Mirror: i%2 == 0})
			h, w, metres := 90+random.IntN(20), 120+random.IntN(20), 50+100*random.Float64()
			x, y := 40+40*random.Float64(), 35+20*random.Float64()
			response, err := m.Respond(t.Context(), blob(h, w, x, y, 9), metres)
			if err != nil {
				t.Fatal(err)
			}
			peak := response.Peaks()[0]
			if math.Hypot(peak.X-x, peak.Y-y) > 0.3 || response.At(peak.X, peak.Y) != peak.Score ||
				response.InPixel(math.Floor(peak.X)+0.5, math.Floor(peak.Y)+0.5) != peak.Score {
				t.Errorf("%+v at %.0f m: the peak is %+v, want (%.2f, %.2f)", layer, metres, peak, x, y)
			}
		}
	}
}

func TestOddFrames(t *testing.T) {
	m := smoother(t, nn.Layer{Height: 20, Width: 40}, Description{Preprocessing: Preprocessing{ReferenceRange: 100, Edge: Reflect}, Output: Raw})
	peaks := func(frame grid.Grid, metres float64) []Detection {
		response, err := m.Respond(t.Context(), frame, metres)
		if err != nil {
			t.Fatal(err)
		}
		return response.Peaks()
	}
	for _, frame := range []grid.Grid{grid.New(1, 1), grid.FromFunc(50, 70, func(int, int) float64 { return 7000.1 })} {
		if got := peaks(frame, 77); len(got) > 0 {
			t.Errorf("a flat %d×%d frame has peaks %v", frame.H, frame.W, got)
		}
	}
	if got := peaks(blob(15, 17, 8.5, 7.5, 2), 100)[0]; math.Hypot(got.X-8.5, got.Y-7.5) > 0.1 {
		t.Errorf("a frame smaller than the filter peaks at %+v", got)
	}
	if _, err := m.Respond(t.Context(), grid.New(9, 9), 0); !errors.Is(err, ErrNoRange) {
		t.Errorf("no range: got %v", err)
	}
	if _, err := m.Respond(t.Context(), grid.New(9, 9), 1e300); err == nil {
		t.Error("a huge range is not refused")
	}
}

func TestPreparationIgnoresLevelAndUnit(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	frame := grid.FromFunc(30, 41, func(int, int) float64 { return random.NormFloat64() })
	want := standardised(frame, 19, 26)
	values := nn.Stack{N: 1, H: 19, W: 26, Data: want.data}.Grid(0).Data
	if mean, variance := stat.PopMeanVariance(values, nil); math.Abs(mean) > 1e-6 || math.Abs(variance-1) > 1e-6 {
		t.Errorf("mean %v and variance %v", mean, variance)
	}
	for _, c := range [][2]float64{{1, 1e9}, {1e-200, 0}, {1e307, 0}} {
		got := standardised(frame.Map(func(v float64) float64 { return v*c[0] + c[1] }), 19, 26)
		if !slices.EqualFunc(got.data, want.data, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
			t.Errorf("times %g plus %g changes the prepared frame", c[0], c[1])
		}
	}
}

func TestPeaksAreNineByNineMaxima(t *testing.T) {
	r := Response{StepX: 1, StepY: 1, frameH: 1, frameW: 20, radius: peakRadius, most: 10}
	r.scores = nn.Stack{N: 1, H: 1, W: 20, Data: []float32{0, 5, 0, 0, 0, 4, 0, 0, 0, 0, 3, 0, 0, 0, 0, 6, 6, 0, 0, 0}}
	if got, want := r.Peaks(), []Detection{{15.5, 0, 6}, {1, 0, 5}, {10, 0, 3}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestScoreChips(t *testing.T) {
	m := smoother(t, nn.Layer{Height: 20, Width: 40}, Description{Preprocessing: Preprocessing{Zoom: 1, Edge: Reflect}, Output: Energy})
	chip := blob(40, 80, 45, 17, 3)
	mean, deviation := stat.PopMeanStdDev(chip.Data, nil)
	want := 0.0
	for i, v := range chip.Crop(7, 25, 20, 40).Data {
		want += (v - mean) / deviation * m.Filters()[0].Data[i]
	}
	got, err := m.ScoreChips(t.Context(), []grid.Grid{grid.New(40, 80), chip})
	if err != nil || got[0] > 1e-6 || math.Abs(got[1]/(want*want)-1) > 1e-4 {
		t.Errorf("got %v, %v; want 0 and %v", got, err, want*want)
	}
	if _, err := m.ScoreChips(t.Context(), []grid.Grid{grid.New(10, 10)}); err == nil {
		t.Error("a chip smaller than the filter is not refused")
	}
}
