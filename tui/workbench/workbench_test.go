package workbench_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"clutterlab/model/files"
	"clutterlab/model/recovery"
	"clutterlab/model/scenario"
	"clutterlab/tui/workbench/benchtest"
)

var update = flag.Bool("update", false, "rewrite the snapshots")

// differingCells counts the cells in which two screens differ.
func differingCells(a, b string) (n int) {
	left, right := strings.Split(a, "\n"), strings.Split(b, "\n")
	for y := range max(len(left), len(right)) {
		l, r := []rune(left[min(y, len(left)-1)]), []rune(right[min(y, len(right)-1)])
		for x := range max(len(l), len(r)) {
			if x >= min(len(l), len(r)) || l[x] != r[x] {
				n++
			}
		}
	}
	return n
}

func TestSnapshots(t *testing.T) {
	for _, screen := range benchtest.New(t, 80, 24).Screens() {
		for _, size := range [][2]int{{80, 24}, {120, 40}} {
			name := fmt.Sprintf("%s-%dx%d", screen, size[0], size[1])
			t.Run(name, func(t *testing.T) {
				b := benchtest.New(t, size[0], size[1])
				b.Desk.Screen, b.Desk.Options["roc.trials"] = screen, 4000
				b.Desk.Look.Profile = 0 // With no colour, pictures are shades that a text file holds.
				got, path := b.Text()+"\n", filepath.Join("testdata", name+".txt")
				if *update {
					if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
						t.Fatal(err)
					}
				}
				want, err := os.ReadFile(path)
				// Instruction sets round differently, which can tip a shade or a dot, but not a word.
				const tipped = 3
				if err != nil || differingCells(got, strings.ReplaceAll(string(want), "\r", "")) > tipped {
					t.Errorf("%v: got\n%swant\n%s\nIf it is meant, run the test with -update.", err, got, want)
				}
			})
		}
	}
}

func TestTheLevelIsChosenAndScalesBeta(t *testing.T) {
	b := benchtest.New(t, 80, 24)
	b.Press("enter")
	b.Type("1")
	unit := b.Desk.Analysis.Value.Beta[0]
	b.Press("right")
	if want := fmt.Sprintf("β₀ %.4f", unit/1.1); !strings.Contains(b.Text(), want) {
		t.Errorf("want %s on\n%s", want, b.Text())
	}
}

func TestUndoRedoAndReset(t *testing.T) {
	for keys, want := range map[string]scenario.Level{"l l u": 0.36, "l l u u u": 0.33, "l l u u U": 0.36, "l l r": 0.33, "l l r u": 0.4, "l u h U": 0.3} {
		b := benchtest.New(t, 80, 24)
		if b.Press(keys); b.Desk.Scenario.True.Sigma != want {
			t.Errorf("%s leaves σ at %v, want %v", keys, b.Desk.Scenario.True.Sigma, want)
		}
	}
}

func TestAnOutdatedResultIsNeverShownAsCurrent(t *testing.T) {
	b := benchtest.New(t, 120, 40)
	b.Settle()
	b.Update(benchtest.Key("right"))
	frame := ansi.Strip(b.Draw().String())
	if header, _, _ := strings.Cut(frame, "\n"); !strings.Contains(header, "β₀ …") || !strings.Contains(frame, "computing…") {
		t.Errorf("before the result has come:\n%s", frame)
	}
}

func TestBadInputShowsAMessageAndKeepsTheWork(t *testing.T) {
	b := benchtest.New(t, 80, 24)
	b.Press("right")
	work := b.Desk.Scenario
	b.Press("enter")
	b.Type("-1")
	if !strings.Contains(b.Text(), "clutter.true.sigma must be above 0, got -1") || b.Desk.Scenario != work {
		t.Errorf("after a bad value:\n%s", b.Text())
	}
	b.Press("esc /")
	b.Type("h1.template")
	b.Type("no\x1b[31m such.png")
	if !strings.Contains(b.Text(), "such.png: no such file") || b.Desk.Scenario != work {
		t.Errorf("after a missing file:\n%s", b.Text())
	}
	if b.Press("u"); b.Desk.Scenario != b.Desk.Origin.Scenario {
		t.Error("the refused edit took a step of undo")
	}
}

func TestAWantedRateSetsTheThreshold(t *testing.T) {
	b := benchtest.New(t, 80, 24)
	b.Click(b.Find("at P_FC"))
	b.Press("enter")
	b.Type("0.01")
	// P_FC = Q((μ + β²)/2β), and Q(2.3263479) = 0.01.
	beta := b.Desk.Analysis.Value.Beta[0]
	if want := 2*beta*2.3263479 - beta*beta; math.Abs(b.Desk.Scenario.Threshold-want) > 1e-4 {
		t.Errorf("μ is %g, want %g", b.Desk.Scenario.Threshold, want)
	}
	if b.Press("left"); !strings.Contains(b.Text(), "0.0050") {
		t.Errorf("one step down from 0.01:\n%s", b.Text())
	}
}

func TestTheMouseWorksTabsSlidersAndTheThreshold(t *testing.T) {
	b := benchtest.New(t, 120, 40)
	x, y := b.Find("shift ±")
	b.Click(x+22, y) // The right end of its slider.
	if b.Desk.Scenario.Pose.Shift != 8 {
		t.Errorf("the slider gives a shift of %d", b.Desk.Scenario.Pose.Shift)
	}
	if b.Press("u"); b.Desk.Scenario != b.Desk.Origin.Scenario {
		t.Error("one click is more than one step of undo")
	}
	x, y = b.Find("Densities")
	b.Send(tea.MouseClickMsg{X: x + 5, Y: y + 3, Button: tea.MouseLeft})
	pressed := b.Desk.Scenario.Threshold
	b.Send(tea.MouseMotionMsg{X: x + 35, Y: y + 3, Button: tea.MouseLeft})
	if pressed >= 0 || b.Desk.Scenario.Threshold <= 0 {
		t.Errorf("dragging across the densities moves μ from %g to %g", pressed, b.Desk.Scenario.Threshold)
	}
	if b.Click(b.Find("Templates")); b.Desk.Screen != "templates" {
		t.Errorf("the tab leads to %s", b.Desk.Screen)
	}
}

func TestSavingAsksBeforeReplacingAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.toml")
	if err := os.WriteFile(path, []byte("precious"), 0o644); err != nil {
		t.Fatal(err)
	}
	b := benchtest.New(t, 80, 24)
	b.Press("right s")
	b.Type(path)
	if kept, _ := os.ReadFile(path); string(kept) != "precious" {
		t.Fatal("replaced without asking")
	}
	b.Press("enter")
	if saved, err := scenario.Load(files.Disk, path); err != nil || saved != b.Desk.Scenario || b.Desk.Origin.Path != path {
		t.Errorf("saved %+v, %v", saved, err)
	}
}

func TestEveryPlotExports(t *testing.T) {
	b := benchtest.New(t, 120, 40)
	for keys, header := range map[string]string{"1 e": "series,P_FC,P_CC", "2 e": "series,cycles a pixel,λ", "3 e": "picture,row,column,value"} {
		path := filepath.Join(t.TempDir(), "plot.csv")
		b.Press(keys)
		b.Type(path)
		if table, err := os.ReadFile(path); err != nil || !strings.HasPrefix(string(table), header) {
			t.Errorf("%s writes %.40q, %v", keys, table, err)
		}
	}
}

func TestTheCommandReproducesTheScreen(t *testing.T) {
	b := benchtest.New(t, 200, 40)
	b.Press("p right a c")
	for _, want := range []string{
		"clutterlab --set clutter.true.sigma=0.36 --pin clutter.true.sigma=0.33 --view roc.axes=log --view roc.trials=0",
		"clutterlab roc --set clutter.true.sigma=0.36 --pin clutter.true.sigma=0.33 --trials 0 --axes log --out roc.pdf",
	} {
		if !strings.Contains(b.Text(), want) {
			t.Errorf("want %s on\n%s", want, b.Text())
		}
	}
}

func TestUnsavedWorkComesBackOnOneKey(t *testing.T) {
	folder, left := recovery.Folder(t.TempDir()), benchtest.New(t, 80, 24, "pose.shift=1").Desk.Scenario
	baseline := left.WithRigidTemplates()
	if err := folder.Keep(left, &baseline); err != nil {
		t.Fatal(err)
	}
	b := benchtest.New(t, 80, 24)
	b.OfferRecovery(folder.List(), folder.TakeNews())
	if !strings.Contains(b.Text(), "R restores") || folder.TakeNews() {
		t.Errorf("the offer is missing, or would be made again:\n%s", b.Text())
	}
	if b.Press("R"); b.Desk.Scenario != left || *b.Desk.Pinned != baseline {
		t.Errorf("restored %+v", b.Desk.Scenario)
	}
}

func TestEveryScreenFitsAnyWindowInASCII(t *testing.T) {
	b := benchtest.New(t, 80, 24)
	b.Desk.Look.ASCII = true
	random := rand.New(rand.NewPCG(1, 2))
	for _, screen := range b.Screens() {
		for _, size := range [][2]int{{0, 0}, {1, 1}, {59, 30}, {60, 16}, {80, 24}, {61, 90}, {250, 17}, {200, 60}} {
			b.Desk.Screen = screen
			b.Send(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
			for _, keys := range []string{"", "tab z", "?", "esc /", "esc z down"} {
				b.Press(keys)
				b.Send(tea.MouseMotionMsg{X: random.IntN(300), Y: random.IntN(100)})
				lines := strings.Split(b.Text(), "\n")
				for _, line := range lines {
					if len(line) > size[0] || len(lines) > max(size[1], 1) || strings.ContainsFunc(line, func(r rune) bool { return r > '~' }) {
						t.Fatalf("%s at %v after %q has the line %q", screen, size, keys, line)
					}
				}
			}
		}
	}
}
