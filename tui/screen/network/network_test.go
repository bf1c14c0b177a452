package network_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"clutterlab/compute/grid"
	"clutterlab/compute/scene"
	"clutterlab/model/imagefile"
	"clutterlab/model/number"
	"clutterlab/model/synth"
	"clutterlab/tui/workbench/benchtest"
)

type bench struct {
	*benchtest.Bench
	t *testing.T
}

func open(t *testing.T, rows ...string) bench {
	b := bench{benchtest.New(t, 80, 24), t}
	b.set(rows...)
	return b
}

// set enters rows, named without the screen's prefix.
func (b bench) set(rows ...string) {
	b.t.Helper()
	var assignments []string
	for _, row := range rows {
		assignments = append(assignments, "tcrnet."+row)
	}
	if err := b.Arrange("tcrnet", assignments); err != nil {
		b.t.Fatal(err)
	}
}

func (b bench) read(name string) float64 {
	b.t.Helper()
	b.Settle()
	text, known := b.Read("tcrnet." + name)
	v, err := number.Parse(text)
	if !known || err != nil {
		b.t.Fatalf("%s is %q on\n%s", name, text, b.Text())
	}
	return v
}

func (b bench) shows(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		if !strings.Contains(b.Text(), text) {
			b.t.Errorf("want %q on\n%s", text, b.Text())
		}
	}
}

func labelledFolder(t *testing.T) string {
	dir := t.TempDir()
	frames := scene.Frames{View: scene.View{Height: 96, Width: 128}, Targets: 2, Near: 2500, Far: 2500, Trees: 0.2, Noise: scene.SensorNoise}
	if _, err := synth.WriteFrames(t.Context(), dir, frames, 4, false, func(int) {}); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestChipsAlternateAndTheThresholdDecides(t *testing.T) {
	b := open(t)
	var scores [2]float64
	for i := range 10 {
		if got := b.read("is_target"); got != float64(1-i%2) {
			t.Errorf("is_target of chip %d is %g", i+1, got)
		}
		scores[i%2] += b.read("score")
		b.Press("n")
	}
	if scores[0] < 2*scores[1] {
		t.Errorf("targets score %g in all, and clutter %g", scores[0], scores[1])
	}
	score := b.read("score")
	b.set(fmt.Sprint("threshold=", score))
	b.shows("11 of 200", "✓ hit 1  ○ miss 0  ✗ false alarm 0")
	b.set(fmt.Sprint("threshold=", score*1.001))
	b.shows("✓ hit 0  ○ miss 1")
}

func TestAMeasureIsNeverThatOfAnotherImage(t *testing.T) {
	b := open(t)
	b.Settle()
	b.Update(benchtest.Key("n"))
	if text, known := b.Read("tcrnet.is_target"); known {
		t.Errorf("is_target is %s before the image has been read", text)
	}
}

func TestPixelsAreReadByKeysAndByTheMouse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ramp.npy")
	if err := imagefile.WriteNPY(path, []grid.Grid{grid.FromFunc(128, 160, func(y, x int) float64 { return float64(1000*y + x) })}); err != nil {
		t.Fatal(err)
	}
	b := open(t, "images="+path, "x=100", "y=50", "zoom=16")
	b.shows("(100, 50) 50100", "No range")
	b.Press("i right right down esc z")
	b.shows("(102, 51) 51102")
	x, y := b.Find("›")
	b.Click(x+1+8, y+4) // A pixel is now four columns wide and two rows high.
	b.Press("z")
	b.shows("(104, 53) 53104")
	b.Press("i" + strings.Repeat(" L", 40) + " esc")
	b.shows("(159, 53) 53159", "›")
}

func TestEigenvaluesFallFromTargetsToClutter(t *testing.T) {
	b := open(t, "view=filters")
	gamma := b.read("gamma")
	if lambda := b.read("eigenvalue"); gamma <= 1 || math.Abs(lambda-(gamma-1)/(gamma+1)) > 1e-12 {
		t.Errorf("the first filter has γ %g and λ %g", gamma, lambda)
	}
	b.Click(b.Find("3 λ"))
	if b.read("filter") != 3 || b.read("gamma") >= gamma {
		t.Errorf("a click chose filter %g, with γ %g", b.read("filter"), b.read("gamma"))
	}
	b.set("filter=71")
	b.shows("on clutter as on targets")
}

func TestLayersHaveThePapersShapes(t *testing.T) {
	b := open(t, "view=layers", "layer=1", "channel=100")
	b.shows("1×40×80 → 100×21×41", "Channel 100")
	b.set("layer=10")
	b.shows("30×17×37 → 1×17×37", "Channel 1 ")
}

func TestMistakesLeadToTheirImages(t *testing.T) {
	b := open(t, "images="+labelledFolder(t), "view=mistakes", "threshold=0.02")
	b.Settle()
	b.set("rate=1")
	if got := b.read("false_alarm_rate"); got != 1 {
		t.Errorf("asked for 1 false alarm a frame, got %g", got)
	}
	b.Press("n n n v")
	b.shows("Detections")
	if _, chosen := b.Find("▸ ✗"); chosen < 0 {
		t.Errorf("the cursor is not on a false alarm:\n%s", b.Text())
	}
	b.set("view=mistakes", "mistakes=misses", "threshold=2")
	b.shows("Pd 0 (0 of 8) at 0 false alarms a frame", "4 images")
}

func TestTheContestFollowsTheScenario(t *testing.T) {
	b := open(t, "view=GLRT", "trials=16")
	if b.read("glrt_auc") < 0.99 {
		t.Errorf("the GLRT's AUC is %g", b.read("glrt_auc"))
	}
	b.Press("down enter")
	b.Type("100")
	if glrt, network := b.read("glrt_auc"), b.read("auc"); max(glrt, network) > 0.6 {
		t.Errorf("in overwhelming clutter the AUCs are %g and %g", glrt, network)
	}
	b.shows("What is compared", "16 trials")
}

func TestABadPathSaysSoAndCanBePutRight(t *testing.T) {
	dir := labelledFolder(t)
	b := open(t, "model=absent.st")
	b.shows("absent.st: no such file")
	if err := os.WriteFile(filepath.Join(dir, "z.npy"), []byte("spoiled"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(filepath.Join(dir, "ranges.csv")); err != nil {
		t.Fatal(err)
	}
	b.Resize(200, 24)
	b.set("model=builtin:synthetic", "images="+dir, "image=5")
	b.shows("z.npy: ")
	b.Press("p")
	b.shows("frame-000003.png")
}

func TestTheCommandNamesTheFilesBeforeTheChoices(t *testing.T) {
	b := open(t, "images=builtin:frames", "image=2", "zoom=4")
	b.Resize(160, 24)
	b.Press("c")
	b.shows("--view tcrnet.images=builtin:frames --view tcrnet.image=2 --view tcrnet.zoom=4")
}

func TestRandomKeysClicksAndSizesNeverFail(t *testing.T) {
	dir, random := labelledFolder(t), rand.New(rand.NewPCG(1, 2))
	if err := imagefile.WriteNPY(filepath.Join(dir, "a.npy"), []grid.Grid{grid.New(1, 1)}); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(filepath.Join(dir, "ranges.csv")); err != nil {
		t.Fatal(err)
	}
	keys := strings.Fields("n n p + + - d a x z tab i left up esc A")
	for _, view := range []string{"picture", "filters", "layers", "training", "mistakes"} {
		b := open(t, "images="+dir, "view="+view)
		for range 40 {
			w, h := 60+random.IntN(100), 16+random.IntN(30)
			b.Send(tea.WindowSizeMsg{Width: w, Height: h})
			b.Click(w/3+random.IntN(w-w/3), 1+random.IntN(h-1))
			b.Press(keys[random.IntN(len(keys))])
			if b.Desk.Options["tcrnet.train"] != 0 || strings.Contains(b.Text(), "internal error") {
				t.Fatal(b.Text())
			}
			b.set("view=" + view)
			b.Desk.Selected["tcrnet"] = "tcrnet.image"
		}
	}
}
