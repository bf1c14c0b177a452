package sweepscreen_test

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"clutterlab/model/scenario"
	"clutterlab/tui/workbench/benchtest"
)

// open returns the screen on a scenario whose formula is exact, and whose β falls as 1/σ.
func open(t *testing.T, width, height int, views ...string) *benchtest.Bench {
	t.Helper()
	b := benchtest.New(t, width, height, "pose.rotations=1", "pose.shift=0", "signature.components=0", "clutter.true.sigma=0.4")
	if err := b.Arrange("sweep", append([]string{"sweep.trials=200"}, views...)); err != nil {
		t.Fatal(err)
	}
	return b
}

func read(t *testing.T, b *benchtest.Bench, name string) float64 {
	t.Helper()
	b.Settle()
	text, _ := b.Read(name)
	v, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatalf("%s is %q on\n%s", name, text, b.Text())
	}
	return v
}

func shows(t *testing.T, b *benchtest.Bench, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if screen := b.Text(); !strings.Contains(screen, text) {
			t.Errorf("%q is not on\n%s", text, screen)
		}
	}
}

// idle reports whether an event starts no work.
func idle(b *benchtest.Bench, key string) bool {
	b.Update(benchtest.Key(key))
	return !b.Desk.Busy()
}

func TestAdoptingReachesTheWantedValueAndKeepsTheSweep(t *testing.T) {
	b := open(t, 80, 24, "sweep.measure=beta", "sweep.wanted_beta=5")
	want, to := 0.4*read(t, b, "beta0")/5, read(t, b, "sweep.x.to")
	if got := read(t, b, "sweep.formula"); math.Abs(got-want) > 1e-6 {
		t.Errorf("solved σ %v, want %v", got, want)
	}
	b.Update(benchtest.Key("a"))
	if strings.Contains(b.View().Content, "computing") {
		t.Error("adopting started the sweep again")
	}
	if beta := read(t, b, "beta0"); math.Abs(beta-5) > 0.005 || read(t, b, "sweep.x.to") != to {
		t.Errorf("β is %v after adopting, on\n%s", beta, b.Text())
	}
	if b.Press("u"); b.Desk.Scenario.True.Sigma != 0.4 {
		t.Errorf("undo leaves σ %v", b.Desk.Scenario.True.Sigma)
	}
}

func TestTheRealSolutionIsTheOneAdopted(t *testing.T) {
	b := open(t, 80, 24, "sweep.measure=auc", "sweep.x.to=2")
	formula, measured := read(t, b, "sweep.formula"), read(t, b, "sweep.real")
	b.Press("a")
	if got := float64(b.Desk.Scenario.True.Sigma); math.Abs(got/measured-1) > 1e-3 || formula == measured || math.Abs(measured/formula-1) > 0.2 {
		t.Errorf("adopted %v, with the formula at %v and the real detector at %v", got, formula, measured)
	}
}

func TestNothingIsAdoptedWhereNothingIsReached(t *testing.T) {
	b := open(t, 80, 24, "sweep.x.to=30", "sweep.x.from=20")
	before := b.Desk.Scenario
	b.Press("a")
	if shows(t, b, "never", "not crossed"); b.Desk.Scenario != before {
		t.Error("the scenario changed")
	}
}

func TestOutdatedResultsAreNeverCurrent(t *testing.T) {
	b := open(t, 80, 24)
	read(t, b, "sweep.real")
	b.Press("down")
	b.Update(benchtest.Key("right"))
	for _, name := range []string{"sweep.formula", "sweep.real"} {
		if text, known := b.Read(name); known {
			t.Errorf("%s is still %s", name, text)
		}
	}
	before := b.Desk.Scenario
	if b.Update(benchtest.Key("a")); b.Desk.Scenario != before {
		t.Error("an outdated value was adopted")
	}
}

func TestStoppingResumingAndLeaving(t *testing.T) {
	b := open(t, 80, 24)
	whole := b.Text()
	if !idle(b, "down") || !idle(b, "up") {
		t.Error("a finished sweep is still at work")
	}
	b.Update(benchtest.Key("t"))
	if !b.Desk.Busy() || !idle(b, "x") {
		t.Error("x did not stop the trials")
	}
	shows(t, b, "Stopped at 0 of 19", "untested", "x resume")
	b.Desk.Options["sweep.trials"] = 200
	if b.Settle(); idle(b, "g") || !idle(b, "x") || idle(b, "x") || b.Text() != whole {
		t.Errorf("a restarted, stopped and resumed sweep shows\n%s\nwant\n%s", b.Text(), whole)
	}
	b.Press("2")
	b.Desk.Options["sweep.x.points"] = 5
	if !idle(b, "down") {
		t.Error("the sweep computes while out of sight")
	}
}

func TestEverySettingHasAWorkingRange(t *testing.T) {
	for _, setting := range scenario.Settings {
		b := open(t, 80, 24, "sweep.trials=0")
		v, numeric := setting.Number(b.Desk.Scenario)
		if !numeric || !setting.Applies(b.Desk.Scenario) {
			continue
		}
		if err := b.Arrange("", []string{"sweep.x=" + setting.Key, "sweep.x.points=2"}); err != nil {
			t.Fatal(err)
		}
		if from, to := read(t, b, "sweep.x.from"), read(t, b, "sweep.x.to"); !(from <= v && v <= to) {
			t.Errorf("%s is %v, outside its range of %v to %v", setting.Key, v, from, to)
		}
		shows(t, b, "2 points", "now at")
	}
}

func TestABadRangeSaysWhy(t *testing.T) {
	shows(t, open(t, 120, 24, "sweep.x=pose.shift", "sweep.x.spacing=log"), "log spacing needs both ends above 0")
	shows(t, open(t, 120, 24, "sweep.y=clutter.true.sigma"), "varied twice")
}

func TestMapsFitEverySizeAndTakeClicks(t *testing.T) {
	b := open(t, 200, 60, "sweep.y=h1.contrast", "sweep.x.points=4", "sweep.y.points=5")
	shows(t, b, "Real", "Formula", "Separation", "1.00", "◆")
	b.Click(50, 6)
	if s := b.Desk.Scenario; s.True.Sigma >= 0.4 || s.H[1].Contrast <= 1 {
		t.Errorf("a click at the top left gives σ %v and contrast %v", s.True.Sigma, s.H[1].Contrast)
	}
	for _, size := range [][2]int{{60, 16}, {80, 17}, {80, 24}, {170, 39}} {
		b.Resize(size[0], size[1])
		shows(t, b, "For P_CC ≥ 0.9", "level σ →", "H₁ contrast")
	}
	b.Desk.Look.ASCII = true
	if screen := b.Text(); strings.ContainsFunc(screen, func(r rune) bool { return r > '~' }) {
		t.Errorf("not ASCII:\n%s", screen)
	}
}

func TestTheCommandRemakesThePlot(t *testing.T) {
	b := open(t, 300, 40, "sweep.x=pose.shift", "sweep.x.to=2", "sweep.y=h1.contrast", "sweep.y.points=2", "sweep.pfc=0.05")
	b.Press("c")
	got := strings.Join(strings.Fields(b.Text()), " ")
	for _, want := range []string{"pose.shift=0:2:3", "h1.contrast=0.5:2:2", "0.05", "200", "--solve", "sweep.pdf", "sweep.x.to=2"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, b.Text())
		}
	}
}

func TestTypedPointsOutlastASecondSetting(t *testing.T) {
	b := open(t, 80, 24, "sweep.trials=0", "sweep.x.points=19", "sweep.y=h1.contrast", "sweep.y.points=2")
	shows(t, b, "38 points")
}
