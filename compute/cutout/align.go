package cutout

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/glrt"
	"clutterlab/compute/grid"
	"clutterlab/compute/parallel"
)

// Directions are found on so many rings of so many spokes, in so many rounds.
const rings, spokes, rounds = 10, 72, 4

// Align turns square chips of one size in place, in steps of 5°, to where each is most like the mean of all.
// The chip numbered first keeps its direction. A cold target is turned as a warm one would be.
func Align(ctx context.Context, chips []grid.Grid, first int) error {
	polars, turns := make([]grid.Grid, len(chips)), make([]int, len(chips))
	parallel.Each(len(chips), func(_, i int) { polars[i] = polar(chips[i]) })
	mean, signs := polars[first].Crop(0, 0, rings, spokes), make([]float64, len(chips))
	for range rounds {
		err := parallel.For(ctx, len(chips), func(_, i int) error {
			turns[i], signs[i] = bestTurn(polars[i], mean)
			return nil
		})
		if err != nil {
			return err
		}
		clear(mean.Data)
		for i, p := range polars {
			for ring := range rings {
				floats.AddScaled(mean.Row(ring), signs[i], p.Row(ring)[turns[i]:][:spokes])
			}
		}
	}
	return parallel.For(ctx, len(chips), func(_, i int) error {
		chips[i] = glrt.Pose{Degrees: 360 * float64(turns[i]-turns[first]) / spokes}.Apply(chips[i])
		return nil
	})
}

// polar returns a chip as rings, clockwise and twice round, each less its mean and weighted by its length.
// The whole has unit length, so that no glaring chip decides for the rest.
func polar(chip grid.Grid) grid.Grid {
	const side = 3 * rings
	small := chip.Resample(whole(chip), side, side, 1)
	out := grid.New(rings, 2*spokes)
	for spoke := range spokes {
		sin, cos := math.Sincos(2 * math.Pi * float64(spoke) / spokes)
		for ring := range rings {
			radius := 1.2 * float64(ring+1)
			y, x := (side-1)/2.0+radius*sin, (side-1)/2.0+radius*cos
			v := math.Sqrt(radius) * bilinear(small, y, x)
			out.Row(ring)[spoke], out.Row(ring)[spoke+spokes] = v, v
		}
	}
	for ring := range rings {
		floats.AddConst(-floats.Sum(out.Row(ring))/(2*spokes), out.Row(ring))
	}
	if slices.Max(out.Data) > 0 {
		floats.Scale(1/floats.Norm(out.Data, 2), out.Data)
	}
	return out
}

func bilinear(g grid.Grid, y, x float64) float64 {
	top, left := int(y), int(x)
	down, across := y-float64(top), x-float64(left)
	row := func(y int) float64 { return (1-across)*g.At(y, left) + across*g.At(y, left+1) }
	return (1-down)*row(top) + down*row(top+1)
}

func bestTurn(p, mean grid.Grid) (turn int, sign float64) {
	best := 0.0
	for t := range spokes {
		product := 0.0
		for ring := range rings {
			product += floats.Dot(p.Row(ring)[t:][:spokes], mean.Row(ring))
		}
		if math.Abs(product) > (1+1e-9)*math.Abs(best) {
			turn, best = t, product
		}
	}
	return turn, math.Copysign(1, best)
}

func whole(g grid.Grid) grid.Box { return grid.Box{Right: float64(g.W), Bottom: float64(g.H)} }
