package tcrnet

import (
	"math"
	"slices"

	"clutterlab/compute/grid"
	"clutterlab/compute/nn"
)

const (
	peakRadius       = 4   // In prepared pixels: peaks are the 9×9 maxima.
	pixelsPerPeak    = 400 // About the area of one prepared target, so a frame has no room for more.
	fewestPeaks      = 20
	leastProbability = 0.01
)

// Detection is a peak of the response, in pixels of the original frame.
type Detection struct {
	X, Y, Score float64
}

// Response is a model's score on a lattice that covers a frame.
// Row i and column j lie at (X + j·StepX, Y + i·StepY) in the original frame.
type Response struct {
	X, Y, StepX, StepY float64

	scores         nn.Stack
	frameH, frameW int
	radius, most   int
	floor          float32
}

// Scores returns the lattice of scores.
func (r *Response) Scores() grid.Grid { return r.scores.Grid(0) }

// At returns the score nearest to a point of the original frame.
func (r *Response) At(x, y float64) float64 {
	i, j := r.nearest(x, y)
	return float64(r.scores.Data[i*r.scores.W+j])
}

// InPixel returns the highest score anywhere in the pixel of the original frame that holds a point,
// so that a peak's pixel has the peak's score.
func (r *Response) InPixel(x, y float64) float64 {
	x, y = math.Floor(x), math.Floor(y)
	top, left := r.nearest(x, y)
	bottom, right := r.nearest(x+1, y+1)
	highest := math.Inf(-1)
	for i := top; i <= bottom; i++ {
		highest = max(highest, float64(slices.Max(r.scores.Data[i*r.scores.W:][left:right+1])))
	}
	return highest
}

func (r *Response) nearest(x, y float64) (i, j int) {
	return min(max(int((y-r.Y)/r.StepY+0.5), 0), r.scores.H-1), min(max(int((x-r.X)/r.StepX+0.5), 0), r.scores.W-1)
}

// Peaks returns the local maxima, strongest first. Weak ones are kept, so that a whole curve can be drawn.
func (r *Response) Peaks() []Detection {
	var peaks []Detection
	h, w, scores := r.scores.H, r.scores.W, r.scores.Data
	for at, v := range scores {
		i, j := at/w, at%w
		if v < r.floor || !r.highest(i, j, 1) || !r.highest(i, j, r.radius) {
			continue
		}
		row, column := float64(i), float64(j)
		if 0 < i && i < h-1 {
			row += vertex(scores[at-w], v, scores[at+w])
		}
		if 0 < j && j < w-1 {
			column += vertex(scores[at-1], v, scores[at+1])
		}
		peaks = append(peaks, Detection{
			X:     min(max(r.X+column*r.StepX, 0), float64(r.frameW)),
			Y:     min(max(r.Y+row*r.StepY, 0), float64(r.frameH)),
			Score: float64(v),
		})
	}
	slices.SortStableFunc(peaks, strongestFirst)
	return slices.Clone(peaks[:min(len(peaks), r.most)])
}

// highest reports whether no score within radius is higher. Of equal scores only the first is highest.
func (r *Response) highest(i, j, radius int) bool {
	w := r.scores.W
	at := i*w + j
	v := r.scores.Data[at]
	for row := max(i-radius, 0); row <= min(i+radius, r.scores.H-1); row++ {
		for k := row*w + max(j-radius, 0); k <= row*w+min(j+radius, w-1); k++ {
			if other := r.scores.Data[k]; other > v || other == v && k < at {
				return false
			}
		}
	}
	return true
}

// vertex returns where the parabola through three values peaks, from the middle one, which is above the first.
func vertex(before, peak, after float32) float64 {
	rise, fall := float64(peak)-float64(before), float64(peak)-float64(after)
	return (rise - fall) / (rise + fall) / 2
}
