package command

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"clutterlab/compute/grid"
	"clutterlab/model/check"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/study"
	"clutterlab/tui/console"
	"clutterlab/tui/workbench/benchtest"
)

func runCaptured(t *testing.T, remote bool, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	status = run(&root{}, args, &console.Console{
		Context: t.Context(), Out: &out, Err: &errs, Files: files.Disk, Lab: study.New(files.Disk, study.Local), Remote: remote,
	})
	return status, out.String(), errs.String()
}

// wedge is a 16×16 target with no symmetry.
func wedge(height float64) grid.Grid {
	return grid.FromFunc(16, 16, func(y, x int) float64 {
		if 5 <= y && y < 11 && y-1 <= x && x < 12 {
			return height * float64(x) / 10
		}
		return 0
	})
}

func saveNPY(t *testing.T, path string, images ...grid.Grid) {
	t.Helper()
	if err := imagefile.WriteNPY(path, images); err != nil {
		t.Fatal(err)
	}
}

func TestCheckGivesItsVerdictAsStatusAndJSON(t *testing.T) {
	t.Chdir(t.TempDir())
	saveNPY(t, "t.npy", wedge(5))
	saveNPY(t, "turned.npy", grid.FromFunc(16, 16, func(y, x int) float64 { return wedge(5).At(x, 15-y) }))
	status, out, _ := runCaptured(t, false, "check", "t.npy", "--json")
	var got check.Summary
	if err := json.Unmarshal([]byte(out), &got); err != nil || status != 0 || !got.Pass || got.PFA != 0.01 || got.Confusers == nil {
		t.Fatalf("status %d, %v:\n%s", status, err, out)
	}
	if status, out, _ = runCaptured(t, false, "check", "t.npy", "--contrast", "0.05"); status != 1 || !strings.Contains(out, "FAIL") {
		t.Errorf("a faint template gave status %d:\n%s", status, out)
	}
	status, out, errs := runCaptured(t, true, "check", "t.npy", "--against", "turned.npy", "--json")
	for _, want := range []string{`"pass": false`, `"contrast_needed": null`, `"name": "turned.npy"`, `"degrees": 270`} {
		if status != 1 || errs != "" || !strings.Contains(out, want) {
			t.Errorf("status %d, %q; want %s in\n%s", status, errs, want, out)
		}
	}
	for _, flag := range []string{"--watch", "--open"} {
		if status, _, errs := runCaptured(t, true, "check", "t.npy", flag); status != 2 || !strings.Contains(errs, "over SSH") {
			t.Errorf("%s over SSH gave status %d, %q", flag, status, errs)
		}
	}
}

func TestCheckWatchesAFileThatIsSavedByRenaming(t *testing.T) {
	t.Chdir(t.TempDir())
	saveNPY(t, "t.npy", wedge(5))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	results, out := io.Pipe()
	status := make(chan int)
	go func() {
		status <- run(&root{}, []string{"check", "t.npy", "--watch", "--json", "--trials", "500"}, &console.Console{
			Context: ctx, Out: out, Err: io.Discard, Files: files.Disk, Lab: study.New(files.Disk, study.Local),
		})
	}()
	decoder := json.NewDecoder(results)
	for i, want := range []bool{true, false, true} {
		if i > 0 {
			saveNPY(t, "t.npy", wedge(map[bool]float64{true: 5, false: 0.1}[want]))
		}
		var got check.Summary
		if err := decoder.Decode(&got); err != nil || got.Pass != want {
			t.Fatalf("check %d: pass %t, %v", i+1, got.Pass, err)
		}
	}
	stop()
	if results.Close(); <-status != statusInterrupted {
		t.Error("it did not end as interrupted")
	}
}

// writeBadFiles fills the current folder with a good template, t.npy, and with files that are each wrong in one way.
func writeBadFiles(t *testing.T) {
	with := func(g grid.Grid, y, x int, v float64) grid.Grid { g.Set(y, x, v); return g }
	ones := func(side int) grid.Grid { return grid.FromFunc(side, side, func(int, int) float64 { return 1 }) }
	saveNPY(t, "t.npy", wedge(5))
	saveNPY(t, "nan.npy", with(wedge(5), 3, 7, math.NaN()))
	saveNPY(t, "inf.npy", with(wedge(5), 4, 2, math.Inf(1)))
	saveNPY(t, "small.npy", ones(12))
	saveNPY(t, "negative.npy", with(ones(16), 0, 0, -1))
	saveNPY(t, "lopsided.npy", with(ones(16), 1, 2, 9))
	saveNPY(t, "three.npy", wedge(5), with(wedge(5), 8, 8, 1), with(wedge(5), 7, 9, 1))
	saveNPY(t, "many.npy", slices.Repeat([]grid.Grid{wedge(5)}, 300)...)
	whole, err := os.ReadFile("t.npy")
	header := []byte("IHDR\x00\x00\x4e\x20\x00\x00\x4e\x20\x08\x00\x00\x00\x00") // 20,000 × 20,000.
	huge := binary.BigEndian.AppendUint32(append([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\x0d"), header...), crc32.ChecksumIEEE(header))
	if err := errors.Join(err, os.WriteFile("cut.npy", whole[:len(whole)/2], 0o600), os.WriteFile("huge.png", huge, 0o600)); err != nil {
		t.Fatal(err)
	}
}

var badInputs = []struct{ set, want []string }{
	{[]string{"h1.template=cut.npy"}, []string{"cut.npy", "cut off"}},
	{[]string{"h1.template=nan.npy"}, []string{"nan.npy", "row 3, column 7"}},
	{[]string{"h1.template=inf.npy"}, []string{"inf.npy", "row 4, column 2"}},
	{[]string{"h1.template=huge.png"}, []string{"huge.png", "100 megapixels"}},
	{[]string{"h1.template=t.npy[10,10,9,9]"}, []string{"t.npy", "leaves the image"}},
	{[]string{"h1.template=\x1b[2J\a.png"}, []string{"[2J"}},
	{[]string{"clutter.true.model=file", "clutter.true.path=small.npy"}, []string{"small.npy", "12×12", "16×16"}},
	{[]string{"clutter.true.model=file", "clutter.true.path=negative.npy"}, []string{"negative.npy", "negative"}},
	{[]string{"clutter.true.model=file", "clutter.true.path=lopsided.npy"}, []string{"lopsided.npy", "symmetric"}},
	{[]string{"clutter.true.model=frames", "clutter.true.path=t.npy"}, []string{"t.npy", "give more or larger frames"}},
	{[]string{"clutter.true.sigam=2"}, []string{"sigam", "did you mean clutter.true.sigma?"}},
	{[]string{"clutter.true.sigma=-1"}, []string{"clutter.true.sigma must be above 0, got -1"}},
	{[]string{"h1.signatures=three.npy", "signature.components=8"}, []string{"three.npy", "give only 2"}},
	{[]string{"h1.signatures=many.npy", "chip.size=1024", "pose.rotations=1"}, []string{"h1.signatures need 4.69 GiB", "give fewer"}},
	{[]string{"chip.size=1024", "pose.rotations=720", "pose.shift=128"}, []string{"limit of 4 GiB", "lower pose.rotations"}},
}

func TestBadInputGetsOneLineAndKeepsTheWork(t *testing.T) {
	t.Chdir(t.TempDir())
	writeBadFiles(t)
	bench := benchtest.New(t, 200, 30, "h0.template=none", "h1.template=t.npy")
	bench.Settle()
	work := bench.Desk.Scenario
	for _, c := range badInputs {
		var set []string
		for _, assignment := range c.set {
			set = append(set, "--set", assignment)
		}
		messages := map[string]string{}
		for _, command := range [][]string{{"roc", "--set", "h0.template=none", "--set", "h1.template=t.npy"}, {"check", "t.npy"}} {
			status, out, errs := runCaptured(t, false, slices.Concat(command, set)...)
			if status != 2 || out != "" || strings.Count(errs, "\n") != 1 || strings.ContainsAny(errs, "\x1b\a") {
				t.Errorf("%s %q: status %d, output %q, error %q", command[0], c.set, status, out, errs)
			}
			messages[command[0]] = errs
		}
		bench.Desk.Fail(bench.Desk.Assign(c.set...))
		messages["the workbench"] = strings.Join(strings.Fields(bench.Text()), " ")
		if bench.Desk.Scenario != work || strings.Contains(bench.Settle().String(), "\x1b[2J") {
			t.Fatalf("%q changed the work, or reached the terminal", c.set)
		}
		for where, message := range messages {
			if i := slices.IndexFunc(c.want, func(want string) bool { return !strings.Contains(message, want) }); i >= 0 {
				t.Errorf("%s %q: want %q in %q", where, c.set, c.want[i], message[max(len(message)-400, 0):])
			}
		}
	}
}

func TestCheckRefusesItsOwnArguments(t *testing.T) {
	t.Chdir(t.TempDir())
	writeBadFiles(t)
	for line, want := range map[string]string{
		"cut.npy": "cut.npy", "missing.png": "missing.png", "none": "not a template", "builtin:tnak": "tank",
		"t.npy --against nan.npy": "row 3, column 7", "t.npy --against missing": "--against: missing",
		"t.npy --clutter missing": "missing", "t.npy --class Car": "no labelled boxes", "t.npy --pfa 0": "--pfa",
		"t.npy --pd 1": "--pd", "t.npy --pd NaN": "--pd", "t.npy --contrast 0": "--contrast", "t.npy --trials=-1": "trials",
		"t.npy --set h0.template=t.npy": "--against", "t.npy --open": "terminal",
	} {
		if status, _, errs := runCaptured(t, false, strings.Fields("check "+line)...); status != 2 || !strings.Contains(errs, want) {
			t.Errorf("%s: status %d, %q; want %q", line, status, errs, want)
		}
	}
}

func TestANameWithControlCharactersStaysTextInAVerdict(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "a\x1b[2J\n.npy"
	if err := imagefile.WriteNPY(name, []grid.Grid{wedge(5)}); err != nil {
		t.Skip("this system allows no such name")
	}
	if status, out, _ := runCaptured(t, false, "check", name, "--against", name, "--trials", "50"); status != 1 || strings.Contains(out, "\x1b") {
		t.Errorf("status %d:\n%q", status, out)
	}
}

func TestTheLimitsAdmitALargeSearch(t *testing.T) {
	status, _, errs := runCaptured(t, false, strings.Fields(
		"roc --trials 0 --json --set chip.size=64 --set pose.rotations=72 --set pose.shift=8 --set signature.components=8")...)
	if status != 0 {
		t.Error(errs)
	}
}
