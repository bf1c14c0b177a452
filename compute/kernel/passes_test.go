package kernel_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"clutterlab/compute/kernel"
)

// newRow returns n random values between guards.
func newRow(random *rand.Rand, n int) guarded {
	g := newGuarded(random, 1, n)
	g.Data = g.Data[:n:n]
	return g
}

func TestRampMatchesItsDefinition(t *testing.T) {
	onEverySet(t, func(t *testing.T, random *rand.Rand) {
		for trial := range 20 {
			width, pixels := kernel.Lanes*(1+random.IntN(4)), random.IntN(9)
			n, row := width*pixels, func(n int) guarded { return newRow(random, n) }
			r := kernel.NewRamp(width, trial%2 == 0)
			r.Scale, r.Shift = row(width).Data, row(width).Data
			x, g, u, v, centre := row(n).Data, row(n).Data, row(width), row(width), row(width).Data
			applied, back := make([]float64, n), make([]float64, n)
			sums := tabulate(1, width, func(_, c int) float64 { return float64(u.Data[c]) })
			moments := tabulate(1, width, func(_, c int) float64 { return float64(v.Data[c]) })
			for i := range n {
				c, gated := i%width, float64(g[i])
				if applied[i] = float64(r.Scale[c]*x[i] + r.Shift[c]); applied[i] <= float64(r.Floor) {
					applied[i], gated = 0, 0
				}
				back[i] = float64(r.Scale[c])*gated + float64(u.Data[c]*x[i]+v.Data[c])
				sums[c] += gated
				moments[c] += gated * float64(x[i]-centre[c])
			}
			dst := row(n)
			r.Apply(dst.Data, x)
			dst.expect(t, 1e-5, applied)
			r.Back(dst.Data, g, x, u.Data, v.Data)
			dst.expect(t, 1e-5, back)
			kernel.Add(dst.Data, dst.Data, x)
			dst.expect(t, 1e-5, tabulate(1, n, func(_, i int) float64 { return back[i] + float64(x[i]) }))
			r.Sums(u.Data, v.Data, g, x, centre)
			u.expect(t, 1e-5, sums)
			v.expect(t, 1e-5, moments)
		}
	})
}

// A diverging network must show as NaN, not as a response of zeros.
func TestReLUKeepsNaN(t *testing.T) {
	onEverySet(t, func(t *testing.T, _ *rand.Rand) {
		x := slices.Repeat([]float32{float32(math.NaN())}, kernel.Lanes)
		kernel.NewRamp(kernel.Lanes, true).Apply(x, x)
		if !math.IsNaN(float64(x[3])) {
			t.Errorf("got %g", x[3])
		}
	})
}

// Package conv checks that the transforms together make a correlation.
func TestTileTransformsMatchTheirPlainTwins(t *testing.T) {
	const channels, side = 80, 5
	transform := func(which int, seed uint64) (image, planes guarded) {
		random := rand.New(rand.NewPCG(seed, 0))
		image, planes = newGuarded(random, side*side, channels), newGuarded(random, kernel.TilePlanes, channels)
		tile := kernel.Tile{Image: image.Data, Rows: new([6]int), Cols: new([6]int), Channels: channels, Stride: planes.RowStride}
		for i, top, left := 0, random.IntN(5)-2, random.IntN(5)-2; i < kernel.TileIn; i++ {
			tile.Rows[i], tile.Cols[i] = kernel.Outside, kernel.Outside
			if y := top + i; 0 <= y && y < side {
				tile.Rows[i] = y * side * image.RowStride
			}
			if x := left + i; 0 <= x && x < side {
				tile.Cols[i] = x * image.RowStride
			}
		}
		output := func(planes []float32) { tile.Output(planes, newRow(random, channels).Data, 0) }
		[]func([]float32){tile.Input, tile.OutputAdjoint, output, tile.InputAdjoint}[which](planes.Data)
		return image, planes
	}
	values := func(g guarded) []float64 {
		return tabulate(g.Rows, g.Cols, func(i, j int) float64 { return float64(g.At(i, j)) })
	}
	onEverySet(t, func(t *testing.T, _ *rand.Rand) {
		for trial := range 40 {
			image, planes := transform(trial%4, uint64(trial))
			restore := kernel.Use(kernel.Plain)
			wantImage, wantPlanes := transform(trial%4, uint64(trial))
			restore()
			image.expect(t, 2e-4, values(wantImage))
			planes.expect(t, 2e-4, values(wantPlanes))
		}
	})
}
