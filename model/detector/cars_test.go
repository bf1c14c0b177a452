package detector

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"clutterlab/compute/tcrnet"
	"clutterlab/model/files"
	"clutterlab/model/sharedtest"
	"clutterlab/model/weights"
)

func TestRealCarsAreFoundAndAnIndependentScorerAgrees(t *testing.T) {
	dir, scorer := sharedtest.Path(t, "thermal-cars/test"), sharedtest.Path(t, "tools/score")
	m, err := weights.Load(files.Disk, weights.ThermalCars)
	must(t, err)
	set, err := ReadSet(files.Disk, dir, m.Classes, m.Ignore)
	must(t, err)
	e, err := Evaluate(t.Context(), files.Disk, m, set.Frames, tcrnet.HitRadius, func(int) {})
	must(t, err)
	if pd := e.Curve.At(1).Pd; pd < 0.85 {
		t.Errorf("Pd is %v at one false alarm a frame", pd)
	}

	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the scorer needs python3")
	}
	table, path := []byte("image,x,y,score\n"), filepath.Join(t.TempDir(), "found.csv")
	for i, frame := range e.Matched {
		for _, d := range frame.Detections {
			table = fmt.Appendf(table, "%s,%v,%v,%v\n", filepath.Base(e.Frames[i].Path), d.X, d.Y, d.Score)
		}
	}
	must(t, os.WriteFile(path, table, 0o644))
	out, err := exec.CommandContext(t.Context(), "python3", scorer, path, dir).Output()
	must(t, err)
	var want struct {
		AveragePrecision float64            `json:"average_precision"`
		Pd               map[string]float64 `json:"pd_at_false_alarms_per_frame"`
	}
	must(t, json.Unmarshal(out, &want))
	const rounding = 5e-5
	for _, rate := range []float64{0.1, 1, 5} {
		if got := e.Curve.At(rate).Pd; math.Abs(got-want.Pd[strconv.FormatFloat(rate, 'g', -1, 64)]) > rounding {
			t.Errorf("Pd is %v at %v, but the scorer says %s", got, rate, out)
		}
	}
	if math.Abs(e.Curve.AveragePrecision-want.AveragePrecision) > rounding {
		t.Errorf("average precision is %v, but the scorer says %s", e.Curve.AveragePrecision, out)
	}
}
