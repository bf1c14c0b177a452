package clutter_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/clutter"
	"clutterlab/compute/grid"
)

var kinds = []clutter.Kind{clutter.White, clutter.Exponential, clutter.Gaussian, clutter.PowerLaw}

func spectrum(t testing.TB, m clutter.Model, h, w int) clutter.Spectrum {
	t.Helper()
	s, err := m.Spectrum(h, w)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

// covariance returns that of pixels dy down and dx right of each other, from its definition.
func covariance(s clutter.Spectrum, dy, dx int) (sum float64) {
	for i, v := range s.Data {
		sum += v * math.Cos(2*math.Pi*(float64(i/s.W*dy)/float64(s.H)+float64(i%s.W*dx)/float64(s.W)))
	}
	return sum / float64(len(s.Data))
}

func ExampleModel_Spectrum() {
	s, _ := clutter.Model{Kind: clutter.Gaussian, Sigma: 2, Length: 3, Floor: 0.01}.Spectrum(32, 32)
	fmt.Printf("variance %.2f, least eigenvalue %.2f\n", s.Variance(), floats.Min(s.Data))
	// Output: variance 4.00, least eigenvalue 0.04
}

func TestModelsAreSymmetricWithTheirVariance(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		m := clutter.Model{
			Kind: kinds[i%4], Sigma: 3, Length: 20 * random.Float64(), Exponent: 5 * random.Float64(),
			Anisotropy: 1 + 5*random.Float64(), Angle: 180 * random.Float64(), Floor: 0.01,
		}
		s := spectrum(t, m, 1+random.IntN(12), 1+random.IntN(12))
		near(t, "the variance", s.Variance(), 9, 1e-12)
		s = s.WithGains([clutter.Bands]float64{1, 2, 3, 4, 5, 6, 7, 8})
		for j, v := range s.Data {
			if twin := s.At((s.H-j/s.W)%s.H, (s.W-j%s.W)%s.W); v != twin || v < 0.09 {
				t.Fatalf("%+v: eigenvalue %d is %g, and its twin %g", m, j, v, twin)
			}
		}
	}
}

func TestLengthAndAngleMeanWhatTheySay(t *testing.T) {
	s := spectrum(t, clutter.Model{Kind: clutter.Exponential, Sigma: 1, Length: 8}, 128, 128)
	near(t, "the exponential correlation at Length", covariance(s, 0, 8), math.Exp(-1), 0.02)
	s = spectrum(t, clutter.Model{Kind: clutter.Gaussian, Sigma: 1, Length: 4, Anisotropy: 4, Angle: 45}, 64, 64)
	near(t, "the correlation up and right", covariance(s, -4, 4), math.Exp(-32.0/(2*8*8)), 1e-6)
	near(t, "the correlation down and right", covariance(s, 1, 1), math.Exp(-2.0/(2*2*2)), 1e-6)
	s = spectrum(t, clutter.Model{Kind: clutter.PowerLaw, Sigma: 1, Length: 50, Exponent: 2.5}, 64, 64)
	near(t, "the fall in an octave", math.Log2(s.At(0, 10)/s.At(0, 20)), 2.5, 1e-3)
}

func TestEachGainMovesItsOwnBand(t *testing.T) {
	white, edges := spectrum(t, clutter.Model{Kind: clutter.White, Sigma: 1}, 32, 32), clutter.BandEdges()
	for b := range clutter.Bands {
		var gains [clutter.Bands]float64
		gains[b] = 10
		s := white.WithGains(gains)
		for other, mean := range s.BandMeans() {
			near(t, fmt.Sprintf("band %d with a gain on %d", other, b), mean, 1+0.9*gains[other], 1e-12)
		}
		for k := range 17 {
			if f := math.Hypot(float64(k), 3) / 32; (s.At(k, 3) > 1) != (edges[b] <= f && f < edges[b+1]) {
				t.Errorf("the gain on band %d gives %g at %g cycles a pixel", b, s.At(k, 3), f)
			}
		}
	}
}

func TestDrawnFieldsHaveTheCovarianceAndWhiten(t *testing.T) {
	const fields = 300
	s := spectrum(t, clutter.Model{Kind: clutter.Exponential, Sigma: 2, Length: 1.5, Anisotropy: 3, Angle: 30, Floor: 0.01}, 15, 20)
	lagged, white := 0.0, 0.0
	for seed := range uint64(fields) {
		g := s.Draw(seed)
		for i, v := range g.Data {
			lagged += v * g.At((i/g.W+1)%g.H, (i%g.W+1)%g.W) / (fields * 300)
		}
		white += math.Pow(floats.Norm(s.Whiten(g).Data, 2), 2) / (fields * 300)
	}
	near(t, "the covariance", lagged, covariance(s, 1, 1), 0.15)
	near(t, "the whitened variance", white, 1, 0.02)
}

func TestEigenvaluesAreChecked(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range []struct {
		values                  []float64
		grid, asTrue, asAssumed string
	}{
		{values: []float64{1, 2, 3, 2 + 1e-9}},
		{values: []float64{1, -2, 3, -2}, grid: "column 1 is -2"},
		{values: []float64{1, 2, math.NaN(), 2}, grid: "column 2 is NaN"},
		{values: []float64{1, 2, 3, 4}, grid: "symmetric"},
		{values: []float64{1, inf, 3, 4}, grid: "symmetric"},
		{values: []float64{1, 2, -1e-17, 2}, asAssumed: "column 2 is zero"},
		{values: []float64{1, inf, 3, inf}, asTrue: "column 1 is infinite"},
		{values: []float64{inf, inf, inf, inf}, asTrue: "infinite", asAssumed: "nothing to look at"},
	} {
		expect := func(err error, want string) {
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%v: got %v, want %q", c.values, err, want)
			}
		}
		s, err := clutter.FromEigenvalues(grid.Grid{H: 1, W: 4, Data: c.values})
		if expect(err, c.grid); err == nil {
			expect(s.CheckTrue(), c.asTrue)
			expect(s.CheckAssumed(), c.asAssumed)
		}
	}
}

func TestNearestRecoversAModel(t *testing.T) {
	for _, want := range []clutter.Model{
		{Kind: clutter.White, Sigma: 2},
		{Kind: clutter.Exponential, Sigma: 5, Length: 3, Anisotropy: 2, Angle: 120, Floor: 0.01},
		{Kind: clutter.Gaussian, Sigma: 0.1, Length: 1.5, Anisotropy: 1.5, Angle: 20, Floor: 0.05},
		{Kind: clutter.PowerLaw, Sigma: 1, Length: 4, Exponent: 4.5, Anisotropy: 3, Angle: 90, Floor: 0.001},
	} {
		got, decibels := clutter.Nearest(spectrum(t, want, 32, 48))
		ratios := []float64{got.Sigma / want.Sigma, (got.Length + 1) / (want.Length + 1), (got.Anisotropy + 1) / (want.Anisotropy + 1), 1 + (got.Angle-want.Angle)/90}
		if got.Kind != want.Kind || decibels > 0.2 || !floats.EqualApprox(ratios, []float64{1, 1, 1, 1}, 0.05) {
			t.Errorf("got %+v, off by %g dB, want %+v", got, decibels, want)
		}
	}
}
