package command

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/alecthomas/kong"

	"clutterlab/model/files"
	"clutterlab/model/sharedtest"
	"clutterlab/tui/console"
)

func runInspect(t *testing.T, fsys fs.FS, args ...string) (string, error) {
	t.Helper()
	var cmd inspectCommand
	if _, err := kong.Must(&cmd).Parse(args); err != nil {
		return "", err
	}
	var out bytes.Buffer
	err := cmd.Run(&console.Console{Context: t.Context(), Out: &out, Err: &out, Files: fsys})
	return out.String(), err
}

func inspectJSON(t *testing.T, fsys fs.FS, args ...string) (got inspection) {
	t.Helper()
	out, err := runInspect(t, fsys, append(args, "--json")...)
	if err == nil {
		err = json.Unmarshal([]byte(out), &got)
	}
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// The wanted values were computed with Pillow, tifffile, NumPy and SciPy.
func TestInspectAgreesWithOtherReaders(t *testing.T) {
	dir := sharedtest.Path(t, "formats")
	data, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var expected map[string]struct {
		inspection
		Probes    [][4]float64
		Tolerance float64
		Refuse    string
	}
	if err := json.Unmarshal(data, &expected); err != nil || len(expected) == 0 {
		t.Fatalf("%d entries: %v", len(expected), err)
	}
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			args := []string{filepath.Join(dir, name)}
			if want.Refuse != "" {
				_, err := runInspect(t, files.Disk, args[0], "--json")
				if err == nil || !strings.Contains(strings.ToLower(strings.TrimPrefix(err.Error(), args[0])), want.Refuse) {
					t.Fatalf("got %v, want a refusal with %q", err, want.Refuse)
				}
				return
			}
			values := []float64{want.Min, want.Max, want.Mean}
			for _, p := range want.Probes {
				args, values = append(args, "--at", pixel{int(p[0]), int(p[1]), int(p[2])}.String()), append(values, p[3])
			}
			got := inspectJSON(t, files.Disk, args...)
			near := func(a, b float64) bool { return math.Abs(a-b) <= want.Tolerance }
			if got.Frames != want.Frames || got.Height != want.Height || got.Width != want.Width ||
				!slices.EqualFunc(append([]float64{got.Min, got.Max, got.Mean}, got.At...), values, near) {
				t.Errorf("got %+v\nwant %+v", got, want)
			}
		})
	}
}

var inspectFiles = fstest.MapFS{
	"set/a.csv":      {Data: []byte("1,2\n3,6\n")},
	"set/b.csv":      {Data: []byte("10,20\n")},
	"set/labels.csv": {Data: []byte("image,xmin,ymin,xmax,ymax,class\na.csv,1,0,2,2,Car\x1b[2J\n")},
	"set/ranges.csv": {Data: []byte("image,range\na,300\nb,200\n")},
	"bad/a.csv":      {Data: []byte("1,2\n")},
	"bad/ranges.csv": {Data: []byte("image,range\na,far\n")},
	"huge.csv":       {Data: []byte("1.5e308,1.5e308\n")},
}

func TestInspectSumsUpAFolder(t *testing.T) {
	got := inspectJSON(t, inspectFiles, "set", "--at", "1,0,1", "--at=0,1,0")
	if got.Frames != 2 || got.Min != 1 || got.Max != 20 || math.Abs(got.Mean-7) > 1e-12 || !slices.Equal(got.At, []float64{20, 3}) ||
		!slices.Equal(got.Ranges, []float64{200, 300}) || got.Labelled != 2 || !strings.Contains(got.Differs, "b.csv") {
		t.Errorf("got %+v", got)
	}
	if got := inspectJSON(t, inspectFiles, "huge.csv"); got.Mean != 1.5e308 {
		t.Errorf("the mean of two of 1.5e308 is %g", got.Mean)
	}
}

func TestInspectPrints(t *testing.T) {
	for path, want := range map[string]string{
		"set/a.csv": "Values   1 to 6, mean 3\nRange    300 m\nLabels   1 Car?[2J\n         [1,0,1,2]          Car?[2J\n",
		"bad/a.csv": `ranges.csv:2: range: "far" is not a number`,
	} {
		if out, err := runInspect(t, inspectFiles, path); err != nil || !strings.Contains(out, want) || strings.Contains(out, "\x1b") {
			t.Errorf("%s: got %v and\n%s\nwant %s", path, err, out, want)
		}
	}
}

func TestInspectShowsNarrowDataDespiteADeadPixel(t *testing.T) {
	text := "P2 32 32 65535 0"
	for i := 1; i < 32*32; i++ {
		text += " " + strconv.Itoa(6743+i*334/1023)
	}
	out, err := runInspect(t, fstest.MapFS{"a.pgm": {Data: []byte(text)}}, "a.pgm")
	drawing, facts, _ := strings.Cut(out, "Picture")
	shades := slices.Compact(slices.Sorted(strings.SplitSeq(strings.ReplaceAll(drawing, "\n", ""), "")))
	if err != nil || len(shades) < 5 || !strings.Contains(facts, "0 to 7077") {
		t.Errorf("got %v and\n%s", err, out)
	}
}

func TestInspectRefuses(t *testing.T) {
	for args, want := range map[string]string{
		"set --at 2,0,0":  "the last frame of set is 1",
		"set --at 1,1,0":  "has rows 0 to 0 and columns 0 to 1",
		"set --at 0,0":    "give FRAME,ROW,COL",
		"set --at 0,-1,0": "give FRAME,ROW,COL",
		"bad":             "ranges.csv:2",
	} {
		if _, err := runInspect(t, inspectFiles, strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}
