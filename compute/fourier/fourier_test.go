package fourier_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/fourier"
	"clutterlab/compute/grid"
)

func onRandomImages(test func(g grid.Grid)) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range [][2]int{{1, 1}, {1, 6}, {5, 1}, {2, 2}, {8, 8}, {17, 23}, {12, 15}, {7, 10}, {32, 16}, {45, 6}, {3, 98}} {
		test(grid.FromFunc(size[0], size[1], func(_, _ int) float64 { return random.NormFloat64() }))
	}
}

func TestForwardIsTheUnitaryDFT(t *testing.T) {
	onRandomImages(func(g grid.Grid) {
		f := fourier.Forward(g)
		for i, got := range f.Data {
			var want complex128
			for j, v := range g.Data {
				turns := float64(i%g.H*(j/g.W))/float64(g.H) + float64(i/g.H*(j%g.W))/float64(g.W)
				want += cmplx.Rect(v/math.Sqrt(float64(len(g.Data))), -2*math.Pi*turns)
			}
			if cmplx.Abs(got-want) > 1e-12 {
				t.Fatalf("%d×%d: coefficient %d is %v, want %v", g.H, g.W, i, got, want)
			}
		}
		if !floats.EqualApprox(f.Inverse().Data, g.Data, 1e-12) {
			t.Errorf("%d×%d: Inverse does not undo Forward", g.H, g.W)
		}
		if got, want := floats.Sum(f.Power().Data), floats.Dot(g.Data, g.Data); math.Abs(got-want) > 1e-10 {
			t.Errorf("%d×%d: the power adds up to %g, want %g", g.H, g.W, got, want)
		}
	})
}

func TestQuarterTurnTurnsTheImage(t *testing.T) {
	onRandomImages(func(g grid.Grid) {
		n := g.H
		g = g.Crop(0, 0, n, n)
		want := grid.FromFunc(n, n, func(y, x int) float64 { return g.At(x, n-1-y) })
		if !floats.EqualApprox(fourier.NewHalf(n, n).SetQuarterTurn(fourier.Forward(g)).Inverse().Data, want.Data, 1e-12) {
			t.Errorf("a square of %d is not turned counter-clockwise", n)
		}
	})
}

// The periodic component is defined by this: it has the image's mean, and its Laplacian, wrapped round the edges,
// is the image's Laplacian without wrapping.
func TestPeriodicMeetsItsDefinition(t *testing.T) {
	onRandomImages(func(g grid.Grid) {
		p := fourier.Periodic(g).Inverse()
		if math.Abs(floats.Sum(p.Data)-floats.Sum(g.Data)) > 1e-10 {
			t.Errorf("%d×%d: the mean has changed", g.H, g.W)
		}
		for i := range g.Data {
			wrapped, plain := 0.0, 0.0
			for _, step := range [][2]int{{0, 1}, {0, -1}, {1, 0}, {-1, 0}} {
				y, x := i/g.W+step[0], i%g.W+step[1]
				wrapped += p.At((y+g.H)%g.H, (x+g.W)%g.W) - p.Data[i]
				if y >= 0 && x >= 0 && y < g.H && x < g.W {
					plain += g.At(y, x) - g.Data[i]
				}
			}
			if math.Abs(wrapped-plain) > 1e-10 {
				t.Fatalf("%d×%d: the Laplacian at pixel %d is %g, want %g", g.H, g.W, i, wrapped, plain)
			}
		}
	})
}

func BenchmarkForward(b *testing.B) {
	for _, n := range []int{23, 32, 64, 96, 256} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			g, f := grid.FromFunc(n, n, func(y, x int) float64 { return float64(y * x % 7) }), fourier.NewHalf(n, n)
			for b.Loop() {
				f.SetForward(g)
			}
		})
	}
}
