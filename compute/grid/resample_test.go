package grid

import (
	"math"
	"slices"
	"testing"
)

func TestResampleCopiesWholePixelsAndKeepsAPlane(t *testing.T) {
	plane := func(y, x float64) float64 { return 7000 + 3*y - 2*x }
	g := FromFunc(40, 50, func(y, x int) float64 { return plane(float64(y)+0.5, float64(x)+0.5) })
	if got := g.Resample(Box{Left: 3, Top: 5, Right: 13, Bottom: 9}, 4, 10, 1); !slices.Equal(got.Data, g.Crop(5, 3, 4, 10).Data) {
		t.Errorf("a window of whole pixels gave %v", got.Data)
	}
	for _, step := range []float64{0.25, 1, 2} {
		got := g.Resample(Box{Left: 12.3, Top: 10.7, Right: 12.3 + 8*step, Bottom: 10.7 + 6*step}, 6, 8, 2)
		for i, v := range got.Data {
			if want := plane(10.7+(float64(i/8)+0.5)*step, 12.3+(float64(i%8)+0.5)*step); math.Abs(v-want) > 1e-9 {
				t.Fatalf("at step %g, pixel %d is %g, want %g", step, i, v, want)
			}
		}
	}
	if got := g.Resample(Box{Left: -9, Top: -9, Right: -8, Bottom: -8}, 1, 1, 1); got.Data[0] != g.At(0, 0) {
		t.Errorf("outside the corner is %g, want the corner's %g", got.Data[0], g.At(0, 0))
	}
}
