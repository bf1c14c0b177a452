package check

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/grid"
	"clutterlab/compute/roc"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/study"
)

const side = 24

// vehicle is a hull with a hot spot, drawn from its formula at any angle.
func vehicle(degrees, spot float64) grid.Grid {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return grid.FromFunc(side, side, func(row, column int) float64 {
		y, x := float64(row)-(side-1)/2.0, float64(column)-(side-1)/2.0
		along, across := x*cos-y*sin, x*sin+y*cos
		return math.Exp(-along*along/20-across*across/5) + spot*math.Exp(-((along-4)*(along-4)+across*across)/3)
	})
}

func scaled(g grid.Grid, factor float64) grid.Grid {
	return g.Map(func(v float64) float64 { return factor * v })
}

func write(t *testing.T, path string, images ...grid.Grid) {
	t.Helper()
	if err := imagefile.WriteNPY(path, images); err != nil {
		t.Fatal(err)
	}
}

// writeFrames writes frames of clutter with heavy tails, each of 100 patches.
func writeFrames(t *testing.T, path string, n int) {
	t.Helper()
	random, frames := rand.New(rand.NewPCG(3, 4)), make([]grid.Grid, n)
	for i := range frames {
		level, last := math.Exp(0.4*random.NormFloat64()), 0.0
		frames[i] = grid.FromFunc(10*side, 10*side, func(int, int) float64 {
			last = 0.7*last + level*random.NormFloat64()
			return 500 + last
		})
	}
	write(t, path, frames...)
}

func run(t *testing.T, request Request) *Result {
	t.Helper()
	request.Contrast, request.PD, request.PFA = 1, 0.9, 0.01
	r, err := Run(t.Context(), study.New(files.Disk, study.Local), request, func(string, int, int) {})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func kinds(r *Result) (all []string) {
	for _, w := range r.Warnings {
		all = append(all, w.Kind)
	}
	return all
}

// With no search the formula is exact: β must reach Q⁻¹(P_FA) − Q⁻¹(P_D).
func TestWithoutASearchItAgreesWithTheClosedForm(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "t.npy", vehicle(0, 1))
	r := run(t, Request{Template: "t.npy", Trials: 10_000, Set: []string{"pose.rotations=1", "pose.shift=0", "clutter.true.sigma=2", "h1.background=0"}})
	beta := floats.Norm(vehicle(0, 1).Data, 2) / 2
	pd, needed := roc.Q(roc.InverseQ(0.01)-beta), (roc.InverseQ(0.01)-roc.InverseQ(0.9))/beta
	if math.Abs(r.Alone.Beta/beta-1) > 1e-6 || math.Abs(r.Alone.PD.P-pd) > 0.04 || math.Abs(r.Needed/needed-1) > 0.03 || r.Pass {
		t.Errorf("β %g, P_D %g, contrast %g, pass %t; want %g, %g, %g, false", r.Alone.Beta, r.Alone.PD.P, r.Needed, r.Pass, beta, pd, needed)
	}
}

func TestTheContrastNeededIsWhereTheVerdictTurns(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFrames(t, "frames.npy", 10)
	for name, c := range map[string]struct {
		start float64
		Request
	}{
		"alone, from far below": {1e-3, Request{Set: []string{"clutter.true.model=exponential"}}},
		"alone, from far above": {1e3, Request{Clutter: "frames.npy"}},
		"against others":        {5, Request{Clutter: "frames.npy", Against: []string{"far.npy", "near.npy"}}},
	} {
		at := func(factor float64) *Result {
			write(t, "t.npy", scaled(vehicle(0, 1), factor))
			write(t, "near.npy", scaled(vehicle(0, 0.5), factor))
			write(t, "far.npy", scaled(vehicle(0, -1), factor))
			c.Template, c.Trials = "t.npy", 500
			return run(t, c.Request)
		}
		first := at(c.start)
		above, below := at(1.15*c.start*first.Needed), at(0.85*c.start*first.Needed)
		if !above.Pass || below.Pass || math.Abs(1.15*above.Needed-1) > 0.05 {
			t.Errorf("%s: above passes: %t, and needs %g; below passes: %t", name, above.Pass, above.Needed, below.Pass)
		}
		if c.Against != nil && (first.Confusers[0].Name != "near.npy" || first.Hardest.Name != "near.npy") {
			t.Errorf("%s: the nearest is %s, and the hardest %s", name, first.Confusers[0].Name, first.Hardest.Name)
		}
		if c.Clutter == "" && first.Euclidean < 1.2*first.Needed {
			t.Errorf("%s: the Euclidean norm needs %g, and the matched one %g", name, first.Euclidean, first.Needed)
		}
	}
}

func TestATurnedCopyFailsHoweverWeakTheClutter(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "t.npy", scaled(vehicle(0, 1), 1e4))
	write(t, "other.npy", scaled(vehicle(0, 0.97), 1e4))
	write(t, "turned-other.npy", scaled(vehicle(37, 0.6), 1e4))
	for _, degrees := range []float64{0, 90, 37, 88.5, 201.5} {
		turned := scaled(vehicle(degrees, 1), 1e4)
		if degrees == 37 { // As by a program that fills the corners with black.
			turned.Data[0], turned.Data[1], turned.Data[side] = -5e4, -5e4, -5e4
		}
		write(t, "copy.npy", turned)
		r := run(t, Request{Template: "t.npy", Against: []string{"other.npy", "turned-other.npy", "copy.npy"}, Trials: 100})
		k := r.Confusers[0]
		if r.Pass || k.Name != "copy.npy" || math.Abs(math.Remainder(k.Pose.Degrees+degrees, 360)) > 1 || r.Summary().ContrastNeeded != nil {
			t.Errorf("turned by %g°: pass %t, nearest %s at %+v, contrast %g", degrees, r.Pass, k.Name, k.Pose, r.Needed)
		}
		if !r.Confusers[1].Pass || !r.Confusers[2].Pass {
			t.Errorf("targets that differ were taken for copies")
		}
	}
	write(t, "copy.npy", scaled(vehicle(90, 1), 1e4))
	if !run(t, Request{Template: "t.npy", Against: []string{"copy.npy"}, Trials: 100, Set: []string{"pose.rotations=1"}}).Pass {
		t.Error("where the angle is known, a turned copy is another target")
	}
}

func TestWarnings(t *testing.T) {
	t.Chdir(t.TempDir())
	good := vehicle(0, 1)
	for kind, image := range map[string]grid.Grid{
		"":           good,
		"flat":       good.Map(func(float64) float64 { return 7 }),
		"clipped":    vehicle(0, 1).Map(func(v float64) float64 { return min(v, 1.1) }),
		"cut":        good.Crop(0, 0, side, 17),
		"off-centre": good.Crop(4, 0, side, side),
		"symmetric":  vehicle(0, 0),
	} {
		write(t, "t.npy", image)
		r := run(t, Request{Template: "t.npy", Trials: 500, Set: []string{"clutter.true.sigma=0.01"}})
		if got := kinds(r); kind == "" && got != nil || kind != "" && !slices.Contains(got, kind) || r.Pass != (kind != "flat") {
			t.Errorf("wanted the warning %q: got %q, and pass %t", kind, got, r.Pass)
		}
	}
}

func TestItSaysWhenPatchesAreFewOrUnitsDiffer(t *testing.T) {
	t.Chdir(t.TempDir())
	random := rand.New(rand.NewPCG(5, 6))
	frame := grid.FromFunc(8*side, 8*side, func(int, int) float64 { return 7000 + 20*random.NormFloat64() })
	pgm := []byte("P5 24 24 255\n")
	for _, v := range vehicle(0, 1).Data {
		pgm = append(pgm, byte(150*v))
	}
	if err := errors.Join(imagefile.WritePNG("frame.png", frame), os.WriteFile("t.pgm", pgm, 0o600)); err != nil {
		t.Fatal(err)
	}
	r := run(t, Request{Template: "t.pgm", Clutter: "frame.png"})
	if s := r.Summary(); s.Trials != 32 || s.EnoughTrials || !s.RealPatches || !slices.Equal(kinds(r), []string{"few-trials", "bit-depth"}) {
		t.Errorf("got %+v", s)
	}
}

func TestFoldersAndBuiltinsLeaveTheTemplateOut(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "t.npy", scaled(vehicle(0, 1), 100))
	write(t, "oblong.npy", scaled(vehicle(0, -1), 100).Centred(12, 30))
	r := run(t, Request{Template: "t.npy", Against: []string{".", "builtin:jeep"}, Trials: 100})
	if len(r.Confusers) != 2 || r.Chip.H != 30 || r.Chip.W != 30 {
		t.Fatalf("got %d confusers on a chip of %v", len(r.Confusers), r.Chip)
	}
	jeep := r.Confusers[slices.IndexFunc(r.Confusers, func(k Case) bool { return k.Name == "builtin:jeep" })]
	if ratio := floats.Norm(jeep.Other.Data, 2) / floats.Norm(r.Target.Template.Data, 2); math.Abs(ratio-1) > 1e-4 {
		t.Errorf("the built-in is %g times as strong as the template", ratio)
	}
	r = run(t, Request{Template: "builtin:truck", Against: []string{AllBuiltins}, Trials: 100, Set: []string{"clutter.true.sigma=0.01"}})
	if len(r.Confusers) != 6 || r.Confusers[0].Name != "builtin:tanker" || !r.Pass {
		t.Errorf("got %+v", r.Summary())
	}
}

func TestItStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	request := Request{Template: "builtin:tank", Contrast: 1, PD: 0.9, PFA: 0.01, Trials: 10_000_000}
	if _, err := Run(ctx, study.New(files.Disk, study.Local), request, func(string, int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
