package picker_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"clutterlab/compute/grid"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/labels"
	"clutterlab/model/study"
	"clutterlab/tui/workbench/benchtest"
)

// newBench opens a workbench in a folder that holds a labelled frame, chips, a scenario and a broken file.
func newBench(t *testing.T) *benchtest.Bench {
	t.Chdir(t.TempDir())
	frame := grid.FromFunc(128, 160, func(y, x int) float64 { return float64(1000 + (y*y*7+x*x*3+x*y)%41) })
	objects := []labels.Object{
		{Class: "Car", Box: grid.Box{Left: 10, Top: 20, Right: 30, Bottom: 30}},
		{Class: "Van", Box: grid.Box{Left: 100, Top: 70, Right: 124, Bottom: 100}},
	}
	err := errors.Join(
		os.Mkdir("frames", 0o700), imagefile.WritePNG("frames/f.png", frame),
		labels.WriteVOC(labels.Frame{Path: "frames/f.png", Objects: objects}, frame.H, frame.W),
		imagefile.WriteNPY("chips.npy", []grid.Grid{frame.Crop(0, 0, 32, 32), frame.Crop(40, 9, 32, 32)}),
		os.WriteFile("mine.toml", []byte("# My case\nh0.template = 'none'\nh1.template = 'builtin:jeep'\n"), 0o600),
		os.WriteFile("broken.png", []byte("\x89PNG\r\n\x1a\n"), 0o600),
	)
	if err != nil {
		t.Fatal(err)
	}
	return benchtest.New(t, 80, 24, "signature.components=0", "pose.rotations=4")
}

func shows(t *testing.T, b *benchtest.Bench, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(b.Text(), text) {
			t.Fatalf("%q is not on the screen:\n%s", text, b.Text())
		}
	}
}

// pick clicks a line until it is taken.
func pick(t *testing.T, b *benchtest.Bench, text string) {
	t.Helper()
	shows(t, b, text)
	x, y := b.Find(text)
	if chosen, _ := b.Find("▸ " + text); chosen < 0 {
		b.Click(x, y)
	}
	b.Click(x, y)
}

func TestACropIsChosenByLabelsAndKeys(t *testing.T) {
	b := newBench(t)
	b.Press("o f r a m e s / enter f . p")
	shows(t, b, "160 wide, 128 high", "1 Car, 1 Van")
	b.Press("enter enter")
	shows(t, b, "[10,20,20,10]", "label 1 of 2: Car", "esc back")
	b.Press("n right J tab left + enter esc")
	shows(t, b, "[100,79,25,32]")
	b.Press("tab L L L L L L enter down enter")
	if got := b.Desk.Scenario.H[0].Template; got != "frames/f.png[135,79,25,32]" || b.Desk.Dialog != nil {
		t.Errorf("H₀ is %q", got)
	}
}

func TestACropIsDrawnWithTheMouse(t *testing.T) {
	b := newBench(t)
	b.Press("o")
	b.Type("frames/f.png")
	b.Press("enter enter")
	// The frame is 46 columns wide from column 2, so a cell is 3.48 pixels wide and twice as high.
	b.Send(tea.MouseClickMsg{X: 22, Y: 9, Button: tea.MouseLeft})
	b.Send(tea.MouseMotionMsg{X: 12, Y: 5, Button: tea.MouseLeft})
	b.Send(tea.MouseReleaseMsg{X: 12, Y: 5, Button: tea.MouseLeft})
	shows(t, b, "[37,31,34,28]")
	b.Click(34, 13)
	shows(t, b, "[100,70,24,30]", "Van")
}

func TestEveryKindOpens(t *testing.T) {
	b := newBench(t)
	d := b.Desk
	b.Press("o m i n e")
	shows(t, b, "# My case")
	if b.Press("enter"); d.Origin.Path != "mine.toml" || d.Scenario.H[1].Template != "builtin:jeep" {
		t.Fatalf("the scenario is %+v", d.Scenario)
	}
	b.Press("o")
	pick(t, b, "chips.npy")
	pick(t, b, "H₀ observed chips")
	b.Press("o")
	pick(t, b, "frames/")
	pick(t, b, "all of this folder")
	pick(t, b, "H₁ signatures: Car")
	b.Press("o enter")
	pick(t, b, "clutter")
	s := d.Scenario
	if s.H[0].Observed != "chips.npy" || s.H[1].Signatures != "frames" || s.H[1].Class != "Car" || s.H[1].Template != "" || s.True.Path != "frames" {
		t.Fatalf("the scenario is %+v\n%s", s, b.Text())
	}
	b.Press("o")
	if b.Type("builtin:synthetic"); d.Screen != "tcrnet" || d.Paths["tcrnet.model"] != "builtin:synthetic" {
		t.Errorf("the screen is %s, on %v", d.Screen, d.Paths)
	}
}

func TestBadInputShowsAndChangesNothing(t *testing.T) {
	b := newBench(t)
	work := b.Desk.Scenario
	b.Press("o")
	b.Type("broken")
	for _, use := range []string{"a crop of it", "H₁ template", "clutter", "TCRNet images"} {
		pick(t, b, use)
		if d := b.Desk; !strings.Contains(d.Message.Text, "broken.png") || d.Scenario != work || d.Screen != "roc" || d.Dialog == nil {
			t.Errorf("as %s: the message is %q, on the screen %s", use, d.Message.Text, d.Screen)
		}
		b.Desk.Message.Text = ""
	}
}

func TestARemoteUserStaysInTheDataFolder(t *testing.T) {
	b := newBench(t)
	data, err := files.Confine("frames", 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	defer data.Close()
	b.Desk.Lab, b.Desk.Remote = study.New(data, study.Local), "ssh host"
	b.Press("o left")
	if shows(t, b, "f.png"); strings.Contains(b.Text(), "../") {
		t.Errorf("there is a way up:\n%s", b.Text())
	}
	b.Type("../mine.toml")
	shows(t, b, "outside")

	b = newBench(t)
	b.Desk.Lab, b.Desk.Remote = study.New(files.Nothing, study.Local), "ssh host"
	b.Press("o")
	b.Type("jeep")
	if b.Press("enter"); b.Desk.Scenario.H[1].Template != "builtin:jeep" {
		t.Errorf("with no data folder, a built-in did not open:\n%s", b.Text())
	}
}

func TestItFitsAnyWindowInASCII(t *testing.T) {
	b := newBench(t)
	b.Desk.Look.ASCII = true
	for _, keys := range []string{"o", "f r a m e s / enter f . p enter", "enter", "enter"} {
		b.Press(keys)
		for _, size := range [][2]int{{1, 1}, {60, 16}, {250, 70}, {80, 24}} {
			b.Resize(size[0], size[1])
			if text := b.Text(); strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
				t.Fatalf("after %q at %v:\n%s", keys, size, text)
			}
		}
	}
}
