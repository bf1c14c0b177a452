package tcr

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"clutterlab/compute/grid"
	"clutterlab/model/detector"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/labels"
	"clutterlab/model/weights"
	"clutterlab/tui/console"
)

const quick = " --class spot --recipe paper --target-filters 5 --clutter-filters 3 --filter-height 8 --filter-width 8" +
	" --steps 40 --batch 4 --rate 0.01 "

func execute(ctx context.Context, line string) (string, error) {
	var out bytes.Buffer
	parsed, err := kong.Must(&Command{}).Parse(strings.Fields(line))
	if err == nil {
		err = parsed.Run(&console.Console{Context: ctx, Out: &out, Err: &out, Files: files.Disk})
	}
	return out.String(), err
}

func succeed(t *testing.T, line string) string {
	t.Helper()
	out, err := execute(t.Context(), line)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return out
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeFolder writes eight frames. The first has no label file and the second no object; the rest have a warm spot
// at (60, 40) and a label of another class.
func writeFolder(t *testing.T, dir string, ranges bool) {
	t.Helper()
	must(t, os.Mkdir(dir, 0o755))
	random := rand.New(rand.NewPCG(1, 2))
	frames := make([]labels.Frame, 8)
	for i := range frames {
		frames[i] = labels.Frame{Path: filepath.Join(dir, fmt.Sprintf("%d.png", i)), Range: float64(100 + 5*i)}
		if i > 1 {
			frames[i].Objects = []labels.Object{
				{Class: "Spot", Box: grid.Box{Left: 48, Top: 32, Right: 72, Bottom: 48}},
				{Class: "Rock", Box: grid.Box{Left: 1, Top: 1, Right: 9, Bottom: 9}},
			}
		}
		must(t, imagefile.WritePNG(frames[i].Path, grid.FromFunc(90, 140, func(y, x int) float64 {
			spot := 500 * float64(len(frames[i].Objects)) * math.Exp(-math.Pow(math.Hypot(float64(x)-59.5, float64(y)-39.5), 2)/8)
			return 7000 + spot + 50*random.NormFloat64()
		})))
		if i > 0 {
			must(t, labels.WriteVOC(frames[i], 90, 140))
		}
	}
	if ranges {
		must(t, labels.WriteRanges(dir, frames))
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestTrainDetectAndEvaluate(t *testing.T) {
	t.Chdir(t.TempDir())
	for dir, ranges := range map[string]bool{"ranged": true, "plain": false} {
		writeFolder(t, dir, ranges)
		if out := succeed(t, "train "+dir+quick+"--out m"); !strings.Contains(out, "6 targets in 7 frames") || !strings.Contains(out, "Left out 1 frame ") {
			t.Errorf("train says %q", out)
		}
		succeed(t, "detect m "+filepath.Join(dir, "5.png")+" --out found.csv")
		var x, y float64
		_, err := fmt.Sscanf(read(t, "found.csv"), "image,x,y,score\n"+filepath.Join(dir, "5.png")+",%f,%f,", &x, &y)
		if err != nil || math.Hypot(x-60, y-40) > 4 {
			t.Errorf("%s: the strongest peak is at (%v, %v): %v", dir, x, y, err)
		}
		var result struct{ Models []detector.Report }
		must(t, json.Unmarshal([]byte(succeed(t, "eval m m "+dir+" --json --at 0,1 --fov 2x4")), &result))
		r := result.Models[1]
		if p := r.Points[1]; r.Frames != 7 || r.Targets != 6 || *p.Pd != 1 || *p.PerSquareDegree != 0.125 || (len(r.ByRange) == 3) != ranges {
			t.Errorf("%s: got %+v", dir, r.Summary)
		}
		if out := succeed(t, "eval m "+dir+" --out curve.svg"); !strings.Contains(out, ">0.54") || !strings.Contains(read(t, "curve.svg"), "False alarms a frame") {
			t.Errorf("eval says %q", out)
		}
	}
}

func TestAModelsCommandRemakesIt(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFolder(t, "frames", true)
	succeed(t, "train frames"+quick+"--ignore rock --loss mse --first-layer learned --augment --mining 0.5 --every 2 --seed 9 --out m")
	first := read(t, "m")
	m, err := weights.Load(files.Disk, "m")
	must(t, err)
	must(t, os.Remove("m"))
	if succeed(t, strings.TrimPrefix(m.Command, "clutterlab tcr ")); read(t, "m") != first {
		t.Errorf("%s gives other bytes", m.Command)
	}
}

func TestBadInputIsExplainedAndLosesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFolder(t, "ranged", true)
	writeFolder(t, "plain", false)
	succeed(t, "train ranged"+quick+"--out m")
	must(t, os.WriteFile("cut", []byte(read(t, "m")[:2000]), 0o644))
	must(t, os.WriteFile("cut.png", []byte(read(t, "plain/0.png")[:2000]), 0o644))
	must(t, os.WriteFile("old.csv", []byte("kept"), 0o644))
	model := read(t, "m")
	for line, want := range map[string]string{
		"train ranged --class car --out m":                         `nothing is labelled "car": the classes are Rock, Spot`,
		"train ranged --class spot --ignore rok --out m":           `nothing is labelled "rok"`,
		"train plain/0.png --class spot --out m":                   "no frame has a labelled object",
		"train plain --class spot --reference-range 9 --out m":     "add a ranges.csv",
		"train ranged --class spot --reference-range 0 --out m":    "--reference-range must be a number above 0",
		"train ranged --class spot --reference-range .01 --out m":  "check its range",
		"train ranged --class spot --steps 0 --out m":              "steps must be at least 1",
		"train ranged --class spot --batch 1 --out m":              "batch must be from 2",
		"train ranged --class spot --every 100 --out m":            "hold no target",
		"train ranged --class spot --recipe qcf --steps 5 --out m": "learns nothing",
		"train ranged --class spot --out absent/m":                 "does not exist",
		"train ranged" + quick + "--rate 1e6 --out m":              "diverged at step",
		"detect m plain --out old.csv":                             "give --range",
		"detect m plain --range NaN --out old.csv":                 "--range must be a number above 0",
		"detect m plain cut.png --range 100 --out old.csv":         "cut.png: ",
		"detect m plain --range 0.1 --out old.csv":                 "check its range, which is in metres",
		"detect m ranged --out m":                                  "must end in .csv",
		"detect cut ranged --out old.csv":                          "cut: is not a safetensors file, or is cut short",
		"eval m":                                                   "name a model and then a folder",
		"eval m ranged --fov 3":                                    "--fov must be two angles",
		"eval m ranged --at=-1":                                    "--at must be",
		"eval m ranged --class car":                                "the classes are Rock, Spot",
	} {
		if _, err := execute(t.Context(), line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
	if left, _ := filepath.Glob(".tmp*"); len(left) > 0 || read(t, "old.csv") != "kept" || read(t, "m") != model {
		t.Errorf("a failure changed a file, or left %v", left)
	}
}
