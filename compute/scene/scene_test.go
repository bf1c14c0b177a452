package scene

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func TestTreesHideTheShareAskedFor(t *testing.T) {
	for _, elevation := range []float64{12, 45, 90} {
		for _, cover := range []float64{0.1, 0.3, 0.6} {
			var hidden []float64
			for i := range 6 {
				w := newWorld(camera(200, 200, 0.5, elevation, 0), stream(1, i, forLand))
				w.plant(stream(1, i, forTrees), cover)
				hits := w.camera.trace(w.solids)
				hidden = append(hidden, 1-float64(len(slices.DeleteFunc(hits, func(h hit) bool { return h.height > 0 })))/(200*200))
			}
			if got := stat.Mean(hidden, nil); math.Abs(got/cover-1) > 0.25 {
				t.Errorf("from %g°, trees hide %.3f, want about %g", elevation, got, cover)
			}
		}
	}
}
var _ = floats.Sum
