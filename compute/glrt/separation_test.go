package glrt_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/clutter"
	"clutterlab/compute/glrt"
	"clutterlab/compute/grid"
	"clutterlab/compute/kernel"
)

func onEverySet(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	for _, set := range kernel.Sets() {
		t.Run(set.String(), func(t *testing.T) {
			defer kernel.Use(set)()
			test(t, rand.New(rand.NewPCG(uint64(set), 2)))
		})
	}
}

func TestPosesTurnCounterClockwiseThenShift(t *testing.T) {
	square, oblong := grid.Grid{H: 2, W: 2, Data: []float64{1, 2, 3, 4}}, grid.Grid{H: 2, W: 3, Data: []float64{1, 2, 3, 4, 5, 6}}
	for _, c := range []struct {
		image grid.Grid
		pose  glrt.Pose
		want  []float64
	}{
		{square, glrt.Pose{Degrees: 90}, []float64{2, 4, 1, 3}},
		{square, glrt.Pose{Degrees: -90, DY: 1}, []float64{4, 2, 3, 1}},
		{oblong, glrt.Pose{Degrees: 180, DX: 1}, []float64{4, 6, 5, 1, 3, 2}},
		{oblong, glrt.Pose{DY: -3, DX: -7}, []float64{5, 6, 4, 2, 3, 1}},
	} {
		if got := c.pose.Apply(c.image).Data; !slices.Equal(got, c.want) {
			t.Errorf("%+v gives %v, want %v", c.pose, got, c.want)
		}
	}
	spot := func(y0, x0 float64) grid.Grid {
		return grid.FromFunc(31, 41, func(y, x int) float64 {
			return 5 + math.Exp(-math.Pow(math.Hypot(float64(y)-y0, float64(x)-x0), 2)/8)
		})
	}
	if got := (glrt.Pose{Degrees: 30}).Apply(spot(15, 28)); !floats.EqualApprox(got.Data, spot(11, 20+4*math.Sqrt(3)).Data, 2e-3) {
		t.Error("a spot right of the centre, turned by 30°, is not where it should be on its background")
	}
}

func TestSeparationAgreesWithPlainLeastSquares(t *testing.T) {
	onEverySet(t, func(t *testing.T, random *rand.Rand) {
		for range 12 {
			d, level := randomDesign(random), 0.2+random.Float64()
			truth := glrt.Truth{Pose: glrt.Pose{Degrees: 360 * random.Float64(), DY: random.IntN(7) - 3, DX: random.IntN(7) - 3}}
			c := glrt.Clutter{True: randomSpectrum(random, d.Shape.H, d.Shape.W), Level: level}
			separation := must(must(glrt.NewDetector(t.Context(), d)).Separate(t.Context(), truth))
			p := must(separation.Predict(c))
			d.Shape = d.Shape.Scaled(level)
			for h := range 2 {
				chip := truth.Pose.Apply(d.Targets[h].Template)
				want := plainNearest(d, 1-h, chip)
				filter := d.Shape.Whiten(want.whitened) // Eq. 29 is the variance of the clutter's product with this.
				near(t, "β", p.Beta[h], want.beta, 1e-10)
				near(t, "γ", p.Gamma[h], floats.Norm(clutter.Spectrum{Grid: c.True.Map(func(v float64) float64 { return 1 / v })}.Whiten(filter).Data, 2), 1e-10)
				if p.Nearest[h] != want.pose {
					t.Errorf("the nearest pose is %v, want %v", p.Nearest[h], want.pose)
				}
				checkExplanation(t, separation.Explain(h, level), d, h, chip, want)
			}
		}
	})
}

func checkExplanation(t *testing.T, e glrt.Explanation, d glrt.Design, h int, chip grid.Grid, want plainFit) {
	t.Helper()
	for name, pair := range map[string][2][]float64{
		"the truth":             {e.Truth.Data, chip.Data},
		"the whitened residual": {e.Whitened.Data, want.whitened.Data},
		"the residual":          {d.Shape.Whiten(e.Residual).Data, want.whitened.Data},
		"β by angle":            {e.ByAngle, want.byAngle},
	} {
		if !floats.EqualApprox(pair[0], pair[1], 1e-6) {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
	near(t, "the distance of the fitted image from its orbit", plainNearest(d, 1-h, e.Fitted).beta, 0, 1e-9)
	near(t, "the sum of the bands", floats.Sum(e.BandShares[:]), 1, 1e-12)
	for k, beta := range e.ByComponents {
		d.Components = k
		near(t, "β by components", beta, plainNearest(d, 1-h, chip).beta, 1e-6)
	}
}

func TestRandomPoseAveragesTheFixedOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		d := randomDesign(random)
		c := glrt.Clutter{True: white(d.Shape.H, d.Shape.W), Level: 1}
		got, mean, least := predict(t, d, glrt.Truth{Random: true}, c), 0.0, math.Inf(1)
		for angle := range d.Rotations {
			p := predict(t, d, glrt.Truth{Pose: glrt.Pose{Degrees: 360 * float64(angle) / float64(d.Rotations)}}, c)
			mean, least = mean+p.Formula.PFC(1)/float64(d.Rotations), min(least, p.Beta[0])
		}
		near(t, "P_FC", got.Formula.PFC(1), mean, 1e-10)
		near(t, "β", got.Beta[0], least, 1e-10)
		if hardest := predict(t, d, glrt.Truth{Pose: got.True[0]}, c); hardest.Nearest[0] != got.Nearest[0] {
			t.Errorf("the nearest pose is %v, but %v at the hardest true pose", got.Nearest[0], hardest.Nearest[0])
		}
	}
}

func TestPropertiesOfTheSeparation(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		d := randomDesign(random)
		matched := glrt.Clutter{True: d.Shape, Level: 1}
		beta := func(d glrt.Design) float64 { return predict(t, d, glrt.Truth{}, matched).Beta[0] }
		base := beta(d)
		near(t, "γ in four times the clutter", predict(t, d, glrt.Truth{}, glrt.Clutter{True: d.Shape.Scaled(4), Level: 1}).Gamma[0], 2*base, 1e-10)
		near(t, "β of scaled templates", beta(mapped(d, func(v float64) float64 { return 3 * v })), 3*base, 1e-10)
		near(t, "β on a pedestal", beta(mapped(d, func(v float64) float64 { return v + 1e5 })), base, 1e-8)
		components, angles, shifts := d, d, d
		components.Components, angles.Rotations, shifts.Shift = d.Components+1, 2*d.Rotations, d.Shift+1
		if most := max(beta(components), beta(angles), beta(shifts)); most > base*(1+1e-10) {
			t.Errorf("a wider search raises β from %g to %g", base, most)
		}
		d.Components, d.Rotations, d.Shift = 0, 1, 0
		best := predict(t, d, glrt.Truth{}, matched).Formula.AUC()
		d.Shape = randomSpectrum(random, d.Shape.H, d.Shape.W)
		if mismatched := predict(t, d, glrt.Truth{}, matched).Formula.AUC(); mismatched > best+1e-12 {
			t.Errorf("mismatch raises AUC from %g to %g", best, mismatched)
		}
	}
}

func TestTheFirstOfEquallyNearPosesWins(t *testing.T) {
	template := randomImage(rand.New(rand.NewPCG(1, 2)), 16, 16, 1)
	d := glrt.Design{Targets: [2]glrt.Target{{Template: grid.New(16, 16)}, {Template: template}}, Rotations: 4, Shift: 5, Shape: white(16, 16)}
	p := predict(t, d, glrt.Truth{Random: true}, glrt.Clutter{True: d.Shape.Scaled(4), Level: 4})
	near(t, "P_FC", p.Formula.PFC(-p.Beta[0]*p.Beta[0]), 0.5, 1e-12)
	near(t, "β", p.Beta[0], floats.Norm(template.Data, 2)/2, 1e-12)
	if want := [2]glrt.Pose{{DY: -5, DX: -5}}; p.Nearest != want {
		t.Errorf("the nearest poses are %v, want %v", p.Nearest, want)
	}
}

func TestATurnedCopyCannotBeToldApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	template := randomImage(random, 12, 12, 1).Map(func(v float64) float64 { return v + 350 })
	d := glrt.Design{Rotations: 12, Shift: 1, Shape: randomSpectrum(random, 12, 12)}
	d.Targets = [2]glrt.Target{{Template: template}, {Template: glrt.Pose{Degrees: 90}.Apply(template)}}
	c := glrt.Clutter{True: d.Shape, Level: 1}
	if p := predict(t, d, glrt.Truth{}, c); p.Beta != [2]float64{} || p.Nearest[0].Degrees != 270 || p.Formula.AUC() != 0.5 {
		t.Errorf("got %+v, want β = 0 at 270°", p)
	}
	scores := must(simulator(t, d, glrt.Truth{Random: true}, c, 1).Run(t.Context(), 0, 50))
	near(t, "the size of Λ", floats.Norm(slices.Concat(scores[:]...), 1), 0, 0)
}

func TestDependentVectorsAreDropped(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func() grid.Grid { return white(9, 9).Draw(random.Uint64()) }
	a, b, mix := noise(), noise(), grid.New(9, 9)
	floats.AddScaledTo(mix.Data, a.Data, 2, b.Data)
	d := glrt.Design{Components: 8, Rotations: 7, Shift: 1, Shape: randomSpectrum(random, 9, 9), Cropped: true}
	d.Targets = [2]glrt.Target{{Template: noise()}, {Template: noise(), Basis: []grid.Grid{a, b}}}
	c := glrt.Clutter{True: d.Shape, Level: 1}
	want := predict(t, d, glrt.Truth{}, c).Beta[0]
	level := mix.Map(func(float64) float64 { return 0.3 }) // It lies wholly in DC, which the detector drops.
	d.Targets[1].Basis = []grid.Grid{level, a, grid.New(9, 9), a, b, mix.Map(func(v float64) float64 { return float64(float32(v)) })}
	near(t, "β", predict(t, d, glrt.Truth{}, c).Beta[0], want, 1e-10)
}

func TestBadDesignsAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*glrt.Design){
		"at least 1 rotation": func(d *glrt.Design) { d.Rotations = 0 },
		"is 3×4 but":          func(d *glrt.Design) { d.Targets[1].Basis = []grid.Grid{grid.New(3, 4)} },
		"NaN at row 0":        func(d *glrt.Design) { d.Targets[0].Template.Data[2] = math.NaN() },
		"is zero":             func(d *glrt.Design) { d.Shape.Data[0] = 0 },
	} {
		d := randomDesign(rand.New(rand.NewPCG(1, 2)))
		spoil(&d)
		if _, err := glrt.NewDetector(t.Context(), d); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := glrt.NewDetector(ctx, randomDesign(rand.New(rand.NewPCG(1, 2)))); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search gives %v", err)
	}
}
