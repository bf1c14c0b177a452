package detector

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"clutterlab/compute/grid"
	"clutterlab/compute/scene"
	"clutterlab/compute/tcrnet"
	"clutterlab/model/files"
	"clutterlab/model/synth"
	"clutterlab/model/weights"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rendered returns a folder of small rendered frames.
func rendered(t *testing.T, count int) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "frames")
	frames := scene.Frames{
		View: scene.View{Height: 128, Width: 256, Elevation: 12}, Targets: 2, Near: 2500, Far: 3000,
		Trees: 0.1, Noise: scene.SensorNoise, Seed: 77,
	}
	_, err := synth.WriteFrames(t.Context(), dir, frames, count, false, func(int) {})
	must(t, err)
	return dir
}

func quickJob(t *testing.T) Job {
	t.Helper()
	r, err := tcrnet.NewRecipe(tcrnet.Paper)
	must(t, err)
	r.TargetFilters, r.ClutterFilters, r.FilterHeight, r.FilterWidth, r.Steps, r.Batch = 3, 1, 4, 4, 12, 2
	return Job{Dir: rendered(t, 2), Provenance: tcrnet.Provenance{Classes: []string{synth.Class}, Recipe: r}}
}

func start(t *testing.T, job Job) *Run {
	t.Helper()
	run, err := Start(t.Context(), files.Disk, job, func(int, int) {})
	must(t, err)
	return run
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestAnInterruptedRunResumesToTheSameBytes(t *testing.T) {
	job, out := quickJob(t), filepath.Join(t.TempDir(), "m")
	must(t, start(t, job).Finish(t.Context(), out, func(tcrnet.Progress) {}))
	want := read(t, out)
	must(t, os.WriteFile(out, []byte("an older model"), 0o644))

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	err := start(t, job).Finish(ctx, out, func(p tcrnet.Progress) {
		if p.Step == 5 {
			interrupt()
		}
	})
	if !errors.Is(err, context.Canceled) || read(t, out) != "an older model" {
		t.Fatalf("got %v, and %d bytes in the older model", err, len(read(t, out)))
	}
	other := job
	other.Every = 2
	if err := start(t, other).Resume(out); err == nil || !strings.Contains(err.Error(), "--restart") {
		t.Errorf("a run on other frames gets %v", err)
	}
	run := start(t, job)
	if must(t, run.Resume(out)); run.Steps() != 5 {
		t.Errorf("it resumes after step %d", run.Steps())
	}
	must(t, run.Finish(t.Context(), out, func(tcrnet.Progress) {}))
	if _, err := os.Stat(CheckpointPath(out)); err == nil || read(t, out) != want {
		t.Errorf("the model differs, or its checkpoint is left (%v)", err)
	}
}

func TestDivergenceKeepsTheLastGoodCheckpoint(t *testing.T) {
	job, out := quickJob(t), filepath.Join(t.TempDir(), "m")
	job.Recipe.Steps = 2 * checkpointSteps
	run := start(t, job)
	var good string
	err := run.Finish(t.Context(), out, func(p tcrnet.Progress) {
		if p.Step == checkpointSteps+1 {
			good = read(t, CheckpointPath(out))
			spoiled := run.Checkpoint()
			spoiled.Model.Net.Arrays()[1].Data[0] = 1e30
			must(t, run.Training.Resume(spoiled))
		}
	})
	if !errors.Is(err, tcrnet.ErrDiverged) || !strings.Contains(err.Error(), "keeps step 500") || read(t, CheckpointPath(out)) != good {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(out); err == nil {
		t.Error("a diverged model was written")
	}
}

func TestTheSyntheticModelFindsRenderedVehicles(t *testing.T) {
	m, err := weights.Load(files.Disk, weights.Synthetic)
	must(t, err)
	set, err := ReadSet(files.Disk, rendered(t, 12), m.Classes, nil)
	must(t, err)
	e, err := Evaluate(t.Context(), files.Disk, m, set.Frames, tcrnet.HitRadius, func(int) {})
	must(t, err)
	if pd := e.Curve.At(1).Pd; pd < 0.75 {
		t.Errorf("Pd is %v", pd)
	}
}

func TestMistakesComeWorstFirst(t *testing.T) {
	truth := tcrnet.Truth{Targets: []grid.Box{{Right: 2, Bottom: 2}, {Left: 100, Right: 102, Bottom: 2}}}
	e := Evaluation{Frames: []Frame{{Truth: truth}, {Truth: truth}}, Matched: []tcrnet.Matched{
		truth.Match([]tcrnet.Detection{{X: 1, Score: 2}, {X: 50, Score: 6}, {X: 101, Score: 9}}, 5),
		truth.Match([]tcrnet.Detection{{X: 1, Score: 5}, {X: 60, Score: 7}, {X: 70, Score: 4}}, 5),
	}}
	alarms := []Mistake{{1, tcrnet.Detection{X: 60, Score: 7}}, {0, tcrnet.Detection{X: 50, Score: 6}}}
	misses := []Mistake{{1, tcrnet.Detection{X: 101, Y: 1, Score: math.Inf(-1)}}, {0, tcrnet.Detection{X: 1, Y: 1, Score: 2}}}
	if !slices.Equal(e.FalseAlarms(5), alarms) || !slices.Equal(e.Misses(5), misses) {
		t.Errorf("got %v and %v", e.FalseAlarms(5), e.Misses(5))
	}
}

func TestFramesAtOneRangeStayInOneBand(t *testing.T) {
	var e Evaluation
	for _, metres := range []float64{9, 1, 1, 1, 5, 7} {
		e.Frames, e.Matched = append(e.Frames, Frame{Range: metres}), append(e.Matched, tcrnet.Matched{})
	}
	var got [][3]float64
	for _, band := range e.ByRange(3) {
		got = append(got, [3]float64{band.Near, band.Far, float64(band.Curve.Frames)})
	}
	if want := [][3]float64{{1, 1, 3}, {5, 5, 1}, {7, 9, 2}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBandsShareTheWholeSetsThreshold(t *testing.T) {
	// Alone, the far frame's one false alarm would be within the rate of 1, and its target would count.
	truth := tcrnet.Truth{Targets: []grid.Box{{}}}
	e := Evaluation{Frames: []Frame{{Range: 1}, {Range: 2}}, Matched: []tcrnet.Matched{
		truth.Match([]tcrnet.Detection{{Score: 9}, {X: 50, Score: 8}, {X: 60, Score: 7}}, 5),
		truth.Match([]tcrnet.Detection{{X: 50, Score: 3}, {Score: 2}}, 5),
	}}
	e.Curve = tcrnet.NewCurve(e.Matched)
	r := e.Report("m", []float64{1}, 0)
	near, far := r.ByRange[0].Points[0], r.ByRange[1].Points[0]
	if *r.Points[0].Pd != 0.5 || *near.Pd != 1 || near.PerFrame != 2 || *far.Pd != 0 || far.PerFrame != 0 || *far.Threshold != 7 || far.Interval[0] != 0 {
		t.Errorf("got Pd %v, with %+v near and %+v far", *r.Points[0].Pd, near, far)
	}
}

func TestLargeFramesAreInMemoryOneAtATime(t *testing.T) {
	small, large := size{300_000, 50_000}, size{12_000_000, 12_000_000}
	var got [][2]int
	must(t, inGroups([]size{small, small, large, large, small}, func(from, to int) error {
		got = append(got, [2]int{from, to})
		return nil
	}))
	if want := [][2]int{{0, 2}, {2, 3}, {3, 4}, {4, 5}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
