package scene

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"clutterlab/compute/grid"
)

func covered(hits []hit) (rays float64) {
	for _, h := range hits {
		if h.height > 0 {
			rays++
		}
	}
	return rays
}

// A box's outline has the area of each face, times the cosine at which it is seen.
func TestABoxHasTheAreaOfItsProjection(t *testing.T) {
	const length, width, height, pixel = 6, 3, 2, 0.025
	for _, elevation := range []float64{5, 30, 90} {
		for _, heading := range []float64{0, 25, 90, 200} {
			c, e, h := camera(400, 400, pixel, elevation, 1), turnBy(elevation), turnBy(heading)
			got := covered(c.trace([]solid{block(-length/2, length/2, width/2.0, 0, height).placed(h, vec{})})) * pixel * pixel
			want := length*width*e.sin + height*e.cos*(length*math.Abs(h.cos)+width*math.Abs(h.sin))
			if math.Abs(got/want-1) > 0.01 {
				t.Errorf("from %g° at heading %g°: got %.3f m², want %.3f", elevation, heading, got, want)
			}
		}
	}
}

func TestTheNearerSolidIsSeenOnItsSurface(t *testing.T) {
	c := camera(100, 100, 0.1, 20, 2)
	leaves := solid{centre: at(0, -3, 3), radius: 1.5}
	for index, solids := range [][]solid{{leaves, block(-5, 5, 0.5, 0, 8)}, {block(-5, 5, 0.5, 0, 8), leaves}} {
		seen := 0.0
		for i, h := range c.trace(solids) {
			if h.height == 0 || int(h.solid) != index {
				continue
			}
			seen++
			if d := r3.Norm(r3.Sub(c.point(i/c.w, i%c.w, float64(h.height)), leaves.centre)); math.Abs(d-leaves.radius) > 1e-4 {
				t.Fatalf("a hit is %g from the centre", d)
			}
		}
		if share := seen / (math.Pi * 15 * 15); share < 0.3 || share > 0.9 {
			t.Errorf("ragged leaves fill %.2f of their disc", share)
		}
	}
}

func TestBlurSpreadsAPointByItsKernel(t *testing.T) {
	g, kernel := grid.New(5, 5), []float64{0, 1, 4, 1, 0}
	g.Set(2, 2, 36)
	blur(g)
	for i, got := range g.Data {
		if want := kernel[i/5] * kernel[i%5]; math.Abs(got-want) > 1e-12 {
			t.Errorf("pixel %d: got %g, want %g", i, got, want)
		}
	}
}
