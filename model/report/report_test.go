package report_test

import (
	"math"
	"slices"
	"testing"

	"clutterlab/model/files"
	"clutterlab/model/report"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

var lab = study.New(files.Disk, study.Local)

func open(t *testing.T, assignments ...string) scenario.Scenario {
	t.Helper()
	s, err := scenario.Open(files.Disk, "", assignments)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func build(t *testing.T, request report.Request) report.ROC {
	t.Helper()
	r, err := report.Build(t.Context(), lab, request, func(report.ROC) {})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTrustNamesTheAssumptionThatIsBroken(t *testing.T) {
	exact := []string{"pose.rotations=1", "pose.shift=0", "signature.components=0"}
	for cause, assignments := range map[string][]string{
		"":                              nil,
		"many near poses":               {"h0.template=none", "pose.shift=2", "clutter.true.sigma=1"},
		"signature fit":                 {"h0.template=none", "signature.components=16", "clutter.true.sigma=1"},
		"varying signatures":            {"signature.strength=4"},
		"the true pose is not searched": {"pose.true=40"},
	} {
		trust := build(t, report.Request{Scenario: open(t, append(slices.Clone(exact), assignments...)...), Trials: 4000}).Trust()
		if cause == "" && trust.Level != report.Holds || cause != "" && (trust.Level != report.Misleads || !slices.Equal(trust.Causes, []string{cause})) {
			t.Errorf("%v gives %+v, want the cause %q", assignments, trust, cause)
		}
	}
	if trust := build(t, report.Request{Scenario: open(t, "clutter.true.sigma=0.8"), Trials: 4000}).Trust(); trust.Causes[0] != "many near poses" {
		t.Errorf("an error that goes with the search, and not with the components, gives %+v", trust)
	}
	if trust := build(t, report.Request{Scenario: open(t), Trials: 20}).Trust(); trust.Level != report.Untested {
		t.Errorf("20 trials give %+v", trust)
	}
}

func TestTheFigureHasTheChosenTheMatchedAndTheEuclideanNorm(t *testing.T) {
	s := open(t, "clutter.assumed.length=1")
	var names []string
	for _, series := range build(t, report.Request{Scenario: s, Pinned: s.WithRigidTemplates(), Trials: 200}).Figure(report.Log, 10).Series {
		names = append(names, series.Name)
	}
	slices.Sort(names)
	want := []string{"Euclidean, formula", "assumed, formula", "assumed, simulated", "matched, formula", "pinned components=0, formula", "pinned components=0, simulated"}
	if !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
}

func TestAMatchedROCIsAStraightLineOnDETAxes(t *testing.T) {
	r := build(t, report.Request{Scenario: open(t, "signature.components=0", "pose.rotations=1", "pose.shift=0"), Alone: true})
	f := r.Figure(report.DET, 10)
	for _, p := range f.Series[0].Points {
		// The deviates of a false alarm and of a miss add up to −β.
		if sum := f.X.Scale.Forward(p.X) + f.Y.Scale.Forward(p.Y); min(p.X, p.Y) > 1e-6 && math.Abs(sum+r.Own().Analysis.Beta[0]) > 1e-6 {
			t.Fatalf("(%g, %g) gives %g, and β is %g", p.X, p.Y, sum, r.Own().Analysis.Beta[0])
		}
	}
}

func TestMismatchCostsARigidDetectorAndTheBandsAddUp(t *testing.T) {
	c, err := report.Spectra(t.Context(), lab, open(t, "signature.components=0", "pose.rotations=1", "pose.shift=0", "clutter.assumed.band7=12"))
	if err != nil {
		t.Fatal(err)
	}
	total := 0.0
	for _, p := range c.Bands.Series[0].Points {
		total += p.Y
	}
	if matched := c.Costs[1]; math.Abs(total-100) > 1e-6 || matched.Name != "matched" || c.Costs[0].PCC >= matched.PCC || c.Costs[2].PCC >= matched.PCC {
		t.Errorf("the bands add up to %g%%, and the costs are %+v", total, c.Costs)
	}
}
