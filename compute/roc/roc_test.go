package roc_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"clutterlab/compute/roc"
)

func near(t *testing.T, what string, got, want, relative float64) {
	t.Helper()
	if !(math.Abs(got-want) <= relative*math.Abs(want)) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

func normals(random *rand.Rand, n int, mean, deviation float64) []float64 {
	scores := make([]float64, n)
	for i := range scores {
		scores[i] = mean + deviation*random.NormFloat64()
	}
	return scores
}

func matched(beta float64) roc.Formula {
	return roc.Formula{{{Beta: beta, Gamma: beta}}, {{Beta: beta, Gamma: beta}}}
}

func ExampleFormula() {
	f := roc.Formula{{{Beta: 3, Gamma: 3}}, {{Beta: 3, Gamma: 3}}}
	mu := f.Threshold(0.01)
	fmt.Printf("μ %.2f gives P_FC %.2f and P_CC %.2f\n", mu, f.PFC(mu), f.PCC(mu))
	// Output: μ 4.96 gives P_FC 0.01 and P_CC 0.75
}

// The wanted values are SciPy's ndtr and log_ndtr.
func TestFarTail(t *testing.T) {
	near(t, "Q(9)", roc.Q(9), 1.1285884059538324e-19, 1e-12)
	near(t, "log Q(40)", roc.LogQ(40), -804.6084420137539, 1e-13)
	near(t, "log Q(30)", roc.LogQ(30), math.Log(roc.Q(30)), 1e-13)
	near(t, "log Q(−9)", roc.LogQ(-9), -1.1285884059538324e-19, 1e-12)
	near(t, "InverseQ", roc.InverseQ(1.1285884059538324e-19), 9, 1e-12)
}

func TestFormulaAveragesProbabilities(t *testing.T) {
	f := roc.Formula{{{Beta: 2, Gamma: 3}, {Beta: 4, Gamma: 5}}, {{Beta: 3, Gamma: 2}, {Beta: 1, Gamma: 1}}}
	near(t, "P_FC", f.PFC(2), (roc.Q(1)+roc.Q(1.8))/2, 1e-14)
	near(t, "P_CC", f.PCC(2), (roc.Q(-1.75)+roc.Q(0.5))/2, 1e-14)
	near(t, "the density", f.Density(1, 2), (f.PCC(1.999)-f.PCC(2.001))/0.002, 1e-6)
	for _, pfc := range []float64{0.99, 0.3, 1e-3, 1e-19} {
		near(t, "P_FC at its threshold", f.PFC(f.Threshold(pfc)), pfc, 1e-9)
	}
	near(t, "AUC", f.AUC(), trapezoids(t, f.Curve(4000)), 1e-5)
}

// trapezoids returns the area under a curve, which must rise from (0, 0) to (1, 1).
func trapezoids(t *testing.T, curve []roc.Point) (area float64) {
	t.Helper()
	if first, last := curve[0], curve[len(curve)-1]; first.PFC+first.PCC != 0 || last.PFC*last.PCC != 1 {
		t.Errorf("the curve runs from %v to %v", first, last)
	}
	for i, p := range curve[1:] {
		if !(p.PFC >= curve[i].PFC && p.PCC >= curve[i].PCC && p.Mu < curve[i].Mu) {
			t.Fatalf("%v follows %v", p, curve[i])
		}
		area += (p.PFC - curve[i].PFC) * (p.PCC + curve[i].PCC) / 2
	}
	return area
}

func TestNoSeparationIsAStep(t *testing.T) {
	f := matched(0)
	low, high := f.Span()
	got := []float64{f.PFC(-1e-9), f.PFC(0), f.PCC(1e-9), f.AUC(), f.Threshold(0.01), f.Density(0, 0), trapezoids(t, f.Curve(50)), high - low}
	if want := []float64{1, 0, 0, 0.5, 0, 0, 0.5, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCurveServesALogAxisAtAnySeparation(t *testing.T) {
	for _, beta := range []float64{0.1, 3, 100} {
		curve := matched(beta).Curve(200)
		for decade := 1e-9; decade < 0.5; decade *= 10 {
			if !slices.ContainsFunc(curve, func(p roc.Point) bool { return p.PFC >= decade && p.PFC < 3*decade }) {
				t.Errorf("β %g: no point near P_FC %g", beta, decade)
			}
		}
	}
}

func TestEmpiricalCurves(t *testing.T) {
	for _, c := range []struct {
		name       string
		h0, h1     []float64
		auc        float64
		thresholds int
	}{
		{"all tied", []float64{2, 2, 2}, []float64{2, 2}, 0.5, 1},
		{"some tied", []float64{2, 1}, []float64{3, 2}, 0.875, 3},
		{"separated", []float64{-3, 0}, []float64{1e4, 1}, 1, 4},
		{"worse than chance", []float64{5, 3}, []float64{1, 4}, 0.25, 4},
	} {
		e := roc.NewEmpirical(c.h0, c.h1)
		near(t, c.name+": AUC", e.AUC().P, c.auc, 1e-15)
		near(t, c.name+": the area", trapezoids(t, e.Curve(100)), c.auc, 1e-15)
		if got := len(e.Curve(100)) - 2; got != c.thresholds {
			t.Errorf("%s: %d thresholds, want %d", c.name, got, c.thresholds)
		}
		if a := e.AUC(); !(a.Hi-a.Lo > 0.3) {
			t.Errorf("%s: so few scores cannot give an AUC of %v", c.name, a)
		}
	}
}

func TestNoScoresSayNothing(t *testing.T) {
	e := roc.NewEmpirical(nil, nil)
	for _, r := range []roc.Rate{e.PFC(0), e.PCCAt(0.1), e.AUC()} {
		if r.Lo != 0 || r.Hi != 1 {
			t.Errorf("got %v, want an interval from 0 to 1", r)
		}
	}
	trapezoids(t, e.Curve(10))
}

func TestNoEventsStillHaveAnInterval(t *testing.T) {
	r := roc.NewEmpirical(make([]float64, 1000), nil).PFC(1)
	if r.P != 0 || r.Lo != 0 || r.Hi < 0.003 || r.Hi > 0.004 {
		t.Errorf("0 in 1,000 gives %v, want 0 to about 0.004", r)
	}
}

func TestManyScoresMatchTheirFormula(t *testing.T) {
	random, f := rand.New(rand.NewPCG(1, 2)), matched(2)
	e := new(roc.Empirical)
	for range 3 {
		e = e.With(normals(random, 50_000, -4, 4), normals(random, 50_000, 4, 4))
	}
	if a := e.AUC(); !(a.Lo < f.AUC() && f.AUC() < a.Hi && a.Hi-a.Lo > 1e-3 && a.Hi-a.Lo < 3e-3) {
		t.Errorf("AUC is %v, want a narrow interval round %g", a, f.AUC())
	}
	near(t, "the area of 200 points", trapezoids(t, e.Curve(200)), f.AUC(), 2e-3)
	near(t, "the density", e.Density(0, -4.5, -2.5, 2)[0], f.Density(0, -4), 0.03)
	near(t, "P_FC at its threshold", e.PFC(e.Threshold(0.01)).P, 0.01, 1e-12)
	near(t, "the gap to a wrong formula", e.Gap(roc.Formula{{{Beta: 0, Gamma: 2}}, f[1]}), 1-2*roc.Q(0.5), 0.02)
	if gap := e.Gap(f); gap > 0.005 {
		t.Errorf("the gap to the right formula is %g", gap)
	}
}

func TestIntervalsCover(t *testing.T) {
	const repeats = 400
	random, f := rand.New(rand.NewPCG(3, 4)), matched(2.5)
	covered := map[string]int{}
	for range repeats {
		e := roc.NewEmpirical(normals(random, 500, -6.25, 5), normals(random, 500, 6.25, 5))
		check := func(name string, r roc.Rate, want float64) {
			if covered[name] += 0; r.Lo <= want && want <= r.Hi {
				covered[name]++
			}
		}
		check("P_FC", e.PFC(0), f.PFC(0))
		check("AUC", e.AUC(), f.AUC())
		check("P_CC at 0.05", e.PCCAt(0.05), f.PCC(f.Threshold(0.05)))
		check("P_CC at 0.001", e.PCCAt(0.001), f.PCC(f.Threshold(0.001)))
	}
	for name, n := range covered {
		if n < 0.92*repeats {
			t.Errorf("the interval of %s covers in %d of %d", name, n, repeats)
		}
	}
}
