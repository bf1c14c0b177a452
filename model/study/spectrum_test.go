package study_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/clutter"
	"clutterlab/compute/grid"
)

func TestFramesReadInBatchesFitAsOneByOne(t *testing.T) {
	const side = 1500 // Three such frames make a batch.
	fit := []string{"h1.template=builtin:tank", "chip.size=32", "clutter.true.model=frames", "clutter.true.path=frames"}
	fsys, survey, pixels := fstest.MapFS{}, clutter.NewSurvey(32, 32), make([]byte, side*side)
	for i := range 4 {
		_, _ = rand.NewChaCha8([32]byte{byte(i)}).Read(pixels)
		fsys[fmt.Sprintf("frames/%d.pgm", i)] = &fstest.MapFile{Data: fmt.Appendf(nil, "P5 %d %[1]d 255\n%s", side, pixels)}
		survey.Add(grid.FromFunc(side, side, func(y, x int) float64 { return float64(pixels[y*side+x]) }), nil)
	}
	want, err := survey.Finish()
	if err != nil {
		t.Fatal(err)
	}
	a, err := analyseAlone(t, fsys, fit...)
	if err != nil {
		t.Fatal(err)
	}
	got := a.Clutter.Real
	if got.Fitted != 4*46*46/2 || !floats.EqualApprox(got.Spectrum.Data, want.Spectrum.Data, 1e-12) || !slices.Equal(got.Patch(9).Data, want.Patch(9).Data) {
		t.Errorf("%d patches give another fit than %d do, a frame at a time", got.Fitted, want.Fitted)
	}

	for _, name := range []string{"frames/1.pgm", "frames/2.pgm"} {
		fsys[name].Data = fsys[name].Data[:1000]
	}
	if _, err := analyseAlone(t, fsys, fit...); err == nil || !strings.Contains(err.Error(), "1.pgm") {
		t.Errorf("got %v, want the first damaged frame named", err)
	}
}
