package cutout

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/glrt"
	"clutterlab/compute/grid"
)

// Match is a pose, free of any search grid, that lays one image on another, and how well it does.
type Match struct {
	Degrees, DY, DX float64
	// Rest is the length of what differs, as a share of the first image's, and Peak the same for its largest pixel.
	// Both images are first blurred by about a pixel, which hides how either was interpolated.
	Rest, Peak float64
}

// Nearest returns the pose of other that is most like image, among those turned by at least so many degrees
// either way. Both are of one size and on a background of zero, and image is not all zero.
func Nearest(image, other grid.Grid, leastTurn float64) Match {
	const coarseSide, coarseStep, candidates, halvings = 40, 5.0, 3, 5
	side := max(image.H, image.W)
	image, other = image.Centred(side, side), other.Centred(side, side)
	small := min(side, coarseSide)
	coarse := matcher(image.Resample(whole(image), small, small, 1), other.Resample(whole(other), small, small, 1))
	var matches []Match
	for degrees := leastTurn; degrees <= 360-leastTurn && degrees < 360; degrees += coarseStep {
		matches = append(matches, coarse(degrees))
	}
	byRest := func(a, b Match) int { return cmp.Compare(a.Rest, b.Rest) }
	slices.SortStableFunc(matches, byRest)
	fine, matches := matcher(image, other), matches[:candidates]
	for i := range matches {
		best := fine(matches[i].Degrees)
		for n, step := 0, coarseStep/2; n < halvings; n, step = n+1, step/2 {
			best = slices.MinFunc([]Match{best, fine(best.Degrees - step), fine(best.Degrees + step)}, byRest)
		}
		matches[i] = best
	}
	best := slices.MinFunc(matches, byRest)
	best.Degrees = math.Mod(best.Degrees+360, 360)
	return best
}

// matcher returns a function that turns other, moves its centre of energy onto that of image, and compares them.
func matcher(image, other grid.Grid) func(degrees float64) Match {
	const spread = 3
	blurred := func(g grid.Grid, dy, dx float64) grid.Grid {
		return g.Resample(grid.Box{Left: -dx, Top: -dy, Right: float64(g.W) - dx, Bottom: float64(g.H) - dy}, g.H, g.W, spread)
	}
	still := blurred(image, 0, 0)
	y, x := centreOfEnergy(still)
	otherY, otherX := centreOfEnergy(blurred(other, 0, 0))
	length, peak := floats.Norm(still.Data, 2), floats.Norm(still.Data, math.Inf(1))
	return func(degrees float64) Match {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		m := Match{Degrees: degrees, DY: y - (otherY*cos - otherX*sin), DX: x - (otherX*cos + otherY*sin)}
		// A move by part of a pixel blurs a little, so each image makes half of that part.
		dy, dx := math.Remainder(m.DY, 1)/2, math.Remainder(m.DX, 1)/2
		rest := blurred(glrt.Pose{Degrees: degrees}.Apply(other), m.DY-dy, m.DX-dx).Data
		floats.Sub(rest, blurred(image, -dy, -dx).Data)
		m.Rest, m.Peak = floats.Norm(rest, 2)/length, floats.Norm(rest, math.Inf(1))/peak
		return m
	}
}

// centreOfEnergy counts from the middle of g.
func centreOfEnergy(g grid.Grid) (y, x float64) {
	length := floats.Norm(g.Data, 2)
	for i := 0; i < len(g.Data) && length > 0; i++ {
		share := (g.Data[i] / length) * (g.Data[i] / length)
		y, x = y+share*(float64(i/g.W)-float64(g.H-1)/2), x+share*(float64(i%g.W)-float64(g.W-1)/2)
	}
	return y, x
}
