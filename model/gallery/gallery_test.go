package gallery

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clutterlab/compute/grid"
	"clutterlab/compute/tcrnet"
	"clutterlab/model/detector"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/labels"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
	"clutterlab/model/synth"
	"clutterlab/model/weights"
)

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func newLab() *study.Lab { return study.New(files.Disk, study.Local) }

// folder writes labelled frames, whose vehicles may each go by the name of their kind.
func folder(t *testing.T, count int, byKind bool) string {
	dir := t.TempDir()
	must(synth.WriteFrames(t.Context(), dir, scenes(64, 128, 2, 5), count, byKind, func(int) {}))
	return dir
}

func open(t *testing.T, source Source) *Album {
	source.Model = weights.Synthetic
	return must(Open(t.Context(), newLab(), source))
}

func TestAScanAgreesWithEvaluation(t *testing.T) {
	dir := folder(t, 6, false)
	if err := os.Remove(filepath.Join(dir, "frame-000001.xml")); err != nil {
		t.Fatal(err)
	}
	a := open(t, Source{Images: dir})
	var scan *Scan
	if err := a.Scan(t.Context(), a.Network, func(s *Scan) { scan = s }); err != nil || scan.Done != 5 || a.Len() != 6 {
		t.Fatalf("scanned %+v of %d images: %v", scan, a.Len(), err)
	}
	set := must(detector.ReadSet(files.Disk, dir, a.Classes, nil))
	want := must(detector.Evaluate(t.Context(), files.Disk, a.Network, set.Frames, tcrnet.HitRadius, func(int) {}))
	for _, p := range want.Curve.Points[1:] {
		if got := scan.At(p.Threshold); p.Threshold > scan.Floor && (math.Abs(got.Pd-p.Pd) > 1e-12 || got.FalseAlarms != p.FalseAlarms) {
			t.Fatalf("got %+v, want %+v", got, p)
		}
	}
	for i, m := range scan.Misses(math.Inf(1)) {
		if w := want.Misses(math.Inf(1))[i]; a.entries[m.Frame].Path != set.Frames[w.Frame].Path || m.Detection != w.Detection {
			t.Errorf("miss %d is %+v, want %+v of the labelled frames", i, m, w)
		}
	}
}

func TestAScanGoesOnWhereItStopped(t *testing.T) {
	a := open(t, Source{Images: Chips})
	firstReport := func() (done int) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		if err := a.Scan(ctx, a.Network, func(s *Scan) { done = s.Done; stop() }); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		return done
	}
	if first, second := firstReport(), firstReport(); first != 1 || second != 2 {
		t.Errorf("reported %d images and then %d", first, second)
	}
}

func TestAScanKeepsEveryHitAndSaysWhereItsCountsEnd(t *testing.T) {
	sight := &Sight{Shot: new(Shot)}
	for i := range 2 * keptFalseAlarms {
		sight.Detections = append(sight.Detections, tcrnet.Judged{Detection: tcrnet.Detection{Score: float64(-i)}})
	}
	sight.Detections[2*keptFalseAlarms-1].Outcome = tcrnet.Hit
	if s := strongest(sight); len(s.Detections) != keptFalseAlarms+1 || s.floor != -keptFalseAlarms {
		t.Errorf("kept %d detections, down to %g", len(s.Detections), s.floor)
	}
}

func TestStacksAndSeveralPathsArePagedImageByImage(t *testing.T) {
	stack, single := filepath.Join(t.TempDir(), "stack.npy"), filepath.Join(t.TempDir(), "one.npy")
	flat := func(v float64) grid.Grid { return grid.FromFunc(5, 7, func(int, int) float64 { return v }) }
	if err := errors.Join(imagefile.WriteNPY(stack, []grid.Grid{flat(0), flat(1), flat(2)}), imagefile.WriteNPY(single, []grid.Grid{flat(3)})); err != nil {
		t.Fatal(err)
	}
	a := open(t, Source{Images: strings.Join([]string{stack, single, stack + "#1"}, Separator)})
	var got []float64
	for i := range a.Len() {
		got = append(got, must(a.Look(t.Context(), a.Network, i)).Image.At(0, 0))
	}
	if want := []float64{0, 1, 2, 3, 1}; !slices.Equal(got, want) {
		t.Errorf("got images %v, want %v", got, want)
	}
	if err := a.Scan(t.Context(), a.Network, nil); err == nil || !strings.Contains(err.Error(), "no labels") {
		t.Errorf("a scan without labels gave %v", err)
	}
}

func TestTargetsAreTheCommonestClassUnlessNamed(t *testing.T) {
	dir := folder(t, 6, true)
	count := labels.Count(must(labels.Read(files.Disk, dir)))
	a := open(t, Source{Images: dir})
	for class, n := range count {
		if n > count[a.Classes[0]] || slices.Contains(a.Ignore, class) == (class == a.Classes[0]) {
			t.Errorf("of %v, the targets are %v and %v are ignored", count, a.Classes, a.Ignore)
		}
	}
	if named := open(t, Source{Images: dir, Class: strings.ToUpper(a.Ignore[0])}); !slices.Equal(named.Classes, a.Ignore[:1]) {
		t.Errorf("got %v, want %v", named.Classes, a.Ignore[:1])
	}
	if _, err := Open(t.Context(), newLab(), Source{Model: weights.Synthetic, Images: dir, Class: "boat"}); err == nil || !strings.Contains(err.Error(), a.Classes[0]) {
		t.Errorf("an unknown class gave %v", err)
	}
}

func TestAFrameTooLargeForTheLabIsRefused(t *testing.T) {
	limits := study.Local
	limits.Memory = 1 << 20
	a := must(Open(t.Context(), study.New(files.Disk, limits), Source{Model: weights.Synthetic, Images: folder(t, 1, false), Range: 25_000}))
	if _, err := a.Look(t.Context(), a.Network, 0); err == nil || !strings.Contains(err.Error(), "frame-000000.png: needs more than the limit") {
		t.Errorf("got %v", err)
	}
}

func TestASharedRunGivesWhatAPrivateOneDoes(t *testing.T) {
	lab, course := newLab(), Course{Recipe: NewRecipe(Quick)}
	course.Recipe.Steps, course.Recipe.FilterHeight, course.Recipe.FilterWidth = 25, 8, 12
	var ends [3]Training
	for i := range ends {
		course.Shared = i > 0
		if err := Train(t.Context(), lab, course, func(now Training) { ends[i] = now }); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(ends[0].Loss, ends[1].Loss) || ends[1].Done != 25 || ends[1].Model != ends[2].Model {
		t.Errorf("the runs ended as %+v", ends)
	}
}

func TestTheContestScoresTheSimulationsOwnChips(t *testing.T) {
	const trials = 20
	lab := newLab()
	m := must(weights.Load(files.Disk, weights.Synthetic))
	compete := func(sigma string) (s scenario.Scenario, c Contest) {
		s = must(scenario.Open(files.Disk, "", []string{"clutter.true.sigma=" + sigma, "scene.elevation=20", "pose.rotations=1"}))
		if err := Compete(t.Context(), lab, s, m, trials, func(now Contest) { c = now }); err != nil {
			t.Fatal(err)
		}
		return s, c
	}
	s, c := compete("0.05")
	want := must(must(lab.Analyse(t.Context(), Detection(s))).Simulate(t.Context(), study.Draws{}, trials))
	if c.Done != trials || c.GLRT.Threshold(0.5) != want.Threshold(0.5) || c.Chips[1].H != 40 || c.Chips[1].W != 80 {
		t.Errorf("after %d trials the GLRT's median is %g, want %g", c.Done, c.GLRT.Threshold(0.5), want.Threshold(0.5))
	}
	// Under overwhelming clutter, both hypotheses of a trial are the same picture.
	if _, drowned := compete("1000"); c.Network.Area.P < 0.9 || math.Abs(drowned.Network.Area.P-0.5) > 0.05 {
		t.Errorf("the network's AUC is %g in faint clutter and %g in overwhelming", c.Network.Area.P, drowned.Network.Area.P)
	}
}
