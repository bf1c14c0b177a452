package synth

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/scene"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/labels"
)

var (
	chips  = scene.Chips{View: scene.View{Height: 16, Width: 24}, Trees: 0.3, Seed: 4}
	frames = scene.Frames{View: scene.View{Height: 80, Width: 120}, Targets: 2, Near: 2000, Far: 3000, Trees: 0.2}
)

func silent(int) {}

func TestChipsReadBackInOrder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chips.npy")
	if err := WriteChips(t.Context(), path, chips, 9, silent); err != nil {
		t.Fatal(err)
	}
	stack, err := imagefile.Read(files.Disk, path)
	if err != nil || len(stack) != 9 {
		t.Fatalf("got %d chips, %v", len(stack), err)
	}
	for i, chip := range stack {
		if chip.W != 24 || !floats.EqualApprox(chip.Data, chips.Render(i).Data, 1e-6) {
			t.Errorf("chip %d differs", i)
		}
	}
}

func TestFramesReadBackWithLabelsAndRanges(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "train")
	if vehicles, err := WriteFrames(t.Context(), dir, frames, 3, true, silent); err != nil || vehicles != 6 {
		t.Fatalf("got %d vehicles, %v", vehicles, err)
	}
	read, err := labels.Read(files.Disk, dir)
	if err != nil || len(read) != 3 {
		t.Fatalf("got %d frames, %v", len(read), err)
	}
	for i, got := range read {
		want := frames.Render(i)
		if o, target := got.Objects[1], want.Targets[1]; got.Range != want.Range || o.Class != target.Name || math.Abs(o.Top-target.Box.Top) > 0.5 {
			t.Errorf("got %+v, want %+v at %g m", got, want.Targets, want.Range)
		}
		image, err := imagefile.ReadOne(files.Disk, got.Path)
		if err != nil {
			t.Fatal(err)
		}
		brightness := image.Map(func(counts float64) float64 { return (counts - 20000) / 12000 })
		if !floats.EqualApprox(brightness.Data, want.Image.Data, 1e-4) {
			t.Errorf("frame %d differs", i)
		}
	}
}

func TestStoppingLeavesAFolderThatReads(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	dir := t.TempDir()
	if _, err := WriteFrames(ctx, dir, frames, 1000, false, func(int) { stop() }); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	read, err := labels.Read(files.Disk, dir)
	if err != nil || len(read) == 1000 || read[0].Range == 0 || !read[0].Objects[0].Is(Class) {
		t.Errorf("got %+v, %v", read, err)
	}
}

func TestBadRequestsAreRefusedBeforeRendering(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "ranges.csv"), []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	rendered := func(int) { t.Error("rendering began") }
	_, notEmpty := WriteFrames(t.Context(), dir, frames, 1, false, rendered)
	for want, err := range map[string]error{
		"not empty":      notEmpty,
		".npy":           WriteChips(t.Context(), filepath.Join(dir, "a.png"), chips, 1, rendered),
		"does not exist": WriteChips(t.Context(), filepath.Join(dir, "absent", "a.npy"), chips, 1, rendered),
		"count must be":  WriteChips(t.Context(), filepath.Join(dir, "a.npy"), chips, math.MaxInt, rendered),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
