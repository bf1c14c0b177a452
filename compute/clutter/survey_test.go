package clutter_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/clutter"
	"clutterlab/compute/grid"
)

func measure(t *testing.T, size int, boxes []grid.Box, frames ...grid.Grid) *clutter.Measured {
	t.Helper()
	survey := clutter.NewSurvey(size, size)
	for _, frame := range frames {
		survey.Add(frame, boxes)
	}
	m, err := survey.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Without the periodic component the slope's jumps would raise the axes of the spectrum a hundredfold.
func TestSurveyRecoversASpectrumOnASlopeAndAPedestal(t *testing.T) {
	model := clutter.Model{Kind: clutter.Exponential, Sigma: 3, Length: 1.5, Floor: 0.02}
	frame := spectrum(t, model, 640, 640).Draw(1)
	for i := range frame.Data {
		frame.Data[i] += 7000 + 0.5*float64(i%frame.W)
	}
	m, want := measure(t, 32, nil, frame), spectrum(t, model, 32, 32)
	for k := 3; k <= 16; k++ {
		near(t, "the log ratio on the axis", math.Log(m.Spectrum.At(0, k)/want.At(0, k)), 0, 0.35)
	}
	for b, mean := range m.Spectrum.BandMeans() {
		if b > 0 {
			near(t, "a band's ratio", mean/want.BandMeans()[b], 1, 0.15)
		}
	}
	tails := m.Tails()
	near(t, "the kurtosis", tails.Kurtosis, 3, 0.1)
	near(t, "the share beyond 2σ", tails.Measured[slices.Index(tails.Sigmas, 2)], 0.0455, 0.003)
}

func TestTailsShowHeavyClutter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	laplace := grid.FromFunc(512, 512, func(_, _ int) float64 { return random.ExpFloat64() - random.ExpFloat64() })
	tails := measure(t, 32, nil, laplace).Tails()
	near(t, "the kurtosis", tails.Kurtosis, 6, 0.6)
	near(t, "the share beyond 3σ", tails.Measured[slices.Index(tails.Sigmas, 3)], math.Exp(-3*math.Sqrt2), 0.002)
}

func TestSurveyLeavesOutBoxesRepeatsAndFlatPatches(t *testing.T) {
	frame := spectrum(t, clutter.Model{Kind: clutter.White, Sigma: 1}, 70, 70).Draw(1)
	frame.Set(20, 20, 1e6)
	m := measure(t, 16, []grid.Box{{Left: 18, Top: 18, Right: 34, Bottom: 22}}, frame, frame, grid.New(64, 64), grid.New(3, 3))
	if m.Fitted != 7 || m.Patches() != 7 {
		t.Errorf("%d patches were fitted and %d held out, want 7 and 7 of the 14 that are clear", m.Fitted, m.Patches())
	}
	near(t, "the variance", m.Spectrum.Variance(), 1, 0.2)
	if err := m.Spectrum.CheckAssumed(); err != nil {
		t.Error(err)
	}
	if _, err := clutter.NewSurvey(16, 16).Finish(); err == nil {
		t.Error("no frames gave a spectrum")
	}
}

func TestHeldOutPatchesTakeNoPartInTheFit(t *testing.T) {
	white := spectrum(t, clutter.Model{Kind: clutter.White, Sigma: 1}, 16, 16)
	var chips []grid.Grid
	for seed := range 20 {
		chips = append(chips, white.Scaled(math.Pow(1e4, float64(seed%2))).Draw(uint64(seed)))
	}
	m := measure(t, 16, nil, chips...)
	near(t, "the fitted variance", m.Spectrum.Variance(), 1, 0.2)
	for i := range m.Patches() {
		near(t, "a held-out deviation", floats.Norm(m.Patch(i).Data, 2)/16, 100, 20)
	}
}
