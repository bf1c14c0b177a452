package glrt_test

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"clutterlab/compute/clutter"
	"clutterlab/compute/glrt"
	"clutterlab/compute/grid"
	"clutterlab/compute/roc"
)

// The pedestal is that of 16-bit data, on which a plain float32 search chooses the wrong pose.
func TestTrialsAgreeWithPlainLeastSquares(t *testing.T) {
	onEverySet(t, func(t *testing.T, random *rand.Rand) {
		for i := range 12 {
			d := mapped(randomDesign(random), func(v float64) float64 { return v + 7000 })
			if i == 0 { // Enough vectors for several panels.
				d.Rotations, d.Shift = 250, 0
			}
			truth := glrt.Truth{Pose: glrt.Pose{Degrees: 25, DX: 1}, Random: i%2 == 0, Strength: float64(i % 3)}
			det := must(glrt.NewDetector(t.Context(), d))
			sim := must(det.Simulator(truth, glrt.Clutter{True: randomSpectrum(random, d.Shape.H, d.Shape.W), Level: 2}, 7))
			for h, scores := range must(sim.Run(t.Context(), 5, 7)) {
				for j, got := range scores {
					chip := sim.Chip(h, 5+j)
					want := plainStatistic(d, chip) / 2
					near(t, "Λ of a trial", got, want, 1e-8)
					near(t, "Λ of its chip", must(det.Score(t.Context(), []grid.Grid{chip}, 2))[0], want, 1e-8)
				}
			}
		}
	})
}

func TestTruthsTooManyForATableScoreAsTheirChips(t *testing.T) {
	d := vehicles(16, 16, 360, 4, 2) // 2,160 true images, with 700 kB of products each.
	det := must(glrt.NewDetector(t.Context(), d))
	sim := must(det.Simulator(glrt.Truth{Random: true, Strength: 1}, glrt.Clutter{True: d.Shape, Level: 1}, 7))
	for h, scores := range must(sim.RunAt(t.Context(), 0, 5, []float64{3, 1}))[1] {
		for trial, got := range scores {
			near(t, "Λ of a trial", got, must(det.Score(t.Context(), []grid.Grid{sim.Chip(h, trial)}, 1))[0], 1e-8)
		}
	}
}

func TestAnySplitGivesTheSameBytes(t *testing.T) {
	d := randomDesign(rand.New(rand.NewPCG(5, 6)))
	truth, c := glrt.Truth{Random: true}, glrt.Clutter{True: d.Shape, Level: 1}
	whole := must(simulator(t, d, truth, c, 3).Run(t.Context(), 0, 100))
	sim := simulator(t, d, truth, c, 3)
	for trial := 99; trial >= 0; trial-- { // One trial runs on one core.
		if one := must(sim.Run(t.Context(), trial, trial+1)); one[0][0] != whole[0][trial] || one[1][0] != whole[1][trial] {
			t.Fatalf("trial %d alone gives %v", trial, one)
		}
	}
	if other := must(simulator(t, d, truth, c, 4).Run(t.Context(), 0, 100)); slices.Contains(other[0], whole[0][1]) {
		t.Error("two seeds share a trial")
	}
}

func TestContrastsAreScaledTemplates(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for strength := range 10 {
		d := mapped(randomDesign(random), func(v float64) float64 { return v + 2 })
		truth, c := glrt.Truth{Random: true, Strength: float64(strength % 2)}, glrt.Clutter{True: d.Shape, Level: 1}
		contrasts := []float64{0.3, 1, 2.5}
		for i, got := range must(simulator(t, d, truth, c, 1).RunAt(t.Context(), 0, 20, contrasts)) {
			scale := func(v float64) float64 { return contrasts[i] * v }
			scaled := mapped(d, scale)
			for h, target := range d.Targets {
				scaled.Targets[h].Basis = nil
				for _, v := range target.Basis {
					scaled.Targets[h].Basis = append(scaled.Targets[h].Basis, v.Map(scale))
				}
			}
			want := must(simulator(t, scaled, truth, c, 1).Run(t.Context(), 0, 20))
			if !floats.EqualApprox(slices.Concat(got[:]...), slices.Concat(want[:]...), 1e-8) {
				t.Errorf("at %v got %v, want %v", contrasts[i], got, want)
			}
		}
	}
}

func TestSimulationConvergesOnTheTheorems(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	shape, other := randomSpectrum(random, 10, 10), randomSpectrum(random, 10, 10)
	first, second := randomImage(random, 10, 10, 1), randomImage(random, 10, 10, 0.7)
	floats.Add(second.Data, glrt.Pose{Degrees: 90}.Apply(first).Data) // One wrong pose is then clearly the nearest.
	basis := func() []grid.Grid { return []grid.Grid{randomImage(random, 10, 10, 1), randomImage(random, 10, 10, 1)} }
	targets := [2]glrt.Target{{Template: first, Basis: basis()}, {Template: second, Basis: basis()}}
	for _, c := range []struct {
		name       string
		components int
		truly      clutter.Spectrum
	}{{"Theorem 1", 0, shape}, {"Theorem 2", 2, shape}, {"eq. 28", 0, other.Scaled(2)}} {
		d := glrt.Design{Targets: targets, Components: c.components, Rotations: 4, Shift: 1, Shape: shape}
		unit := predict(t, d, glrt.Truth{}, glrt.Clutter{True: shape, Level: 1}).Beta[0]
		var gaps []float64
		for _, beta := range []float64{0.5, 2, 12} {
			level := unit * unit / (beta * beta)
			clutter := glrt.Clutter{True: c.truly.Scaled(level), Level: level}
			scores := must(simulator(t, d, glrt.Truth{}, clutter, 1).Run(t.Context(), 0, 8000))
			gaps = append(gaps, roc.NewEmpirical(scores[0], scores[1]).Gap(predict(t, d, glrt.Truth{}, clutter).Formula))
		}
		// Sampling alone leaves up to 0.02.
		if !(gaps[0] > 0.1 && gaps[0] > gaps[1] && gaps[1] > gaps[2] && gaps[2] < 0.02) {
			t.Errorf("%s: as clutter falls the formula is off by %.3f", c.name, gaps)
		}
	}
}

// Against nothing, Λ under H₁ is ‖t‖² + 2⟨t, signature⟩ when there is no clutter.
func TestStrengthVariesComponentsThatAreNotFitted(t *testing.T) {
	template := grid.Grid{H: 2, W: 2, Data: []float64{3, 4, 0, 0}}
	basis := []grid.Grid{{H: 2, W: 2, Data: []float64{1, 0, 0, 0}}, {H: 2, W: 2, Data: []float64{0, 1, 0, 0}}}
	d := glrt.Design{Targets: [2]glrt.Target{{Template: grid.New(2, 2)}, {Template: template, Basis: basis}}, Rotations: 1, Shape: white(2, 2)}
	scores := must(simulator(t, d, glrt.Truth{Strength: 0.5}, glrt.Clutter{True: d.Shape.Scaled(0), Level: 1}, 1).Run(t.Context(), 0, 4000))
	mean, deviation := stat.MeanStdDev(scores[1], nil)
	near(t, "the mean of Λ", mean, 25, 0.01)
	near(t, "the deviation of Λ", deviation, 5, 0.04)
}

// Gaussian frames cut into patches must behave as the formula says, though no patch is periodic or has a mean of zero.
func TestRealPatchesOfGaussianFramesMeetTheFormula(t *testing.T) {
	frames := must(clutter.Model{Kind: clutter.Exponential, Sigma: 4, Length: 6, Floor: 0.01}.Spectrum(512, 512))
	survey := clutter.NewSurvey(16, 16)
	for seed := range uint64(4) {
		survey.Add(frames.Draw(seed).Map(func(v float64) float64 { return v + 7000 }), nil)
	}
	measured := must(survey.Finish())
	d := glrt.Design{Rotations: 1, Shape: measured.Spectrum, Cropped: true}
	d.Targets = [2]glrt.Target{{Template: grid.New(16, 16)}, {Template: randomImage(rand.New(rand.NewPCG(1, 2)), 16, 16, 0.2)}}
	c := glrt.Clutter{True: measured.Spectrum.Scaled(2), Level: 1, Real: measured}
	det := must(glrt.NewDetector(t.Context(), d))
	sim := must(det.Simulator(glrt.Truth{}, c, 9))
	scores := must(sim.Run(t.Context(), 0, 1e6))
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(scores[0])))); distinct != 2048 || len(scores[0]) != 2048 {
		t.Errorf("%d trials, %d distinct, want each of 2048 patches once", len(scores[0]), distinct)
	}
	if gap := roc.NewEmpirical(scores[0], scores[1]).Gap(predict(t, d, glrt.Truth{}, c).Formula); gap > 0.04 {
		t.Errorf("the formula is off by %g", gap)
	}
	raised := sim.Chip(1, 3).Map(func(v float64) float64 { return v + 500 })
	near(t, "Λ of a trial's chip at another level", must(det.Score(t.Context(), []grid.Grid{raised}, 1))[0], scores[1][3], 1e-5)
}

func TestMemoryEstimateHoldsWhatIsKept(t *testing.T) {
	d := vehicles(64, 64, 72, 8, 8)
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	heap() // The first collection only moves what pools hold aside.
	before := heap()
	sim := simulator(t, d, glrt.Truth{}, glrt.Clutter{True: d.Shape, Level: 1}, 1)
	must(sim.Run(t.Context(), 0, 2))
	if used := heap() - before; used > d.Memory() || used < d.Memory()/20 {
		t.Errorf("%d bytes are in use, and the estimate is %d", used, d.Memory())
	}
	runtime.KeepAlive(sim)
	if huge := glrt.Memory(1<<20, 1<<20, 1<<20, 1<<20, 32); huge < 1<<60 {
		t.Errorf("the estimate for an absurd search overflows to %d", huge)
	}
}

func TestTailDependsOnlyOnItsSeed(t *testing.T) {
	d := randomDesign(rand.New(rand.NewPCG(5, 6)))
	tail := func() *roc.Tail {
		return must(simulator(t, d, glrt.Truth{Random: true}, glrt.Clutter{True: d.Shape, Level: 1}, 3).Tail(t.Context(), 0, nil))
	}
	if !reflect.DeepEqual(tail(), tail()) {
		t.Error("one seed gave two tails")
	}
}
