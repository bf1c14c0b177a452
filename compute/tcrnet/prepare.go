package tcrnet

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/grid"
	"clutterlab/compute/parallel"
)

// MaxPixels is the size of the largest frame, after rescaling.
const MaxPixels = 50_000_000

// leastSide is the length to which rescaling may shrink a frame. A range in kilometres gives far less.
const leastSide = 12

// ErrNoRange is the error for a frame of unknown range, when the model must rescale it.
var ErrNoRange = errors.New("the frame's range is unknown")

// Preprocessing is what happens to a frame before the network sees it. It is rescaled so that targets have one
// apparent size (section 3), given zero mean and unit variance, and extended beyond its edges.
type Preprocessing struct {
	// ReferenceRange is the range in metres at which a frame keeps its size, or 0 if ranges are not used.
	ReferenceRange float64 `json:"reference_range"`
	// Zoom enlarges every frame alike when ranges are not used.
	Zoom float64 `json:"zoom,omitempty"`
	Edge Edge    `json:"edge"`
}

// Edge is what lies beyond a frame.
type Edge string

// The edges.
const (
	Reflect Edge = "reflect"
	Zero    Edge = "zero"
)

// index returns the pixel of a row of n that stands for pixel i, or −1 for a zero.
func (e Edge) index(i, n int) int {
	switch {
	case 0 <= i && i < n:
		return i
	case e == Zero:
		return -1
	}
	period := max(2*n-2, 1)
	i = (i%period + period) % period
	return min(i, period-i)
}

// Size returns the size to which an h×w frame at a range in metres is rescaled.
func (p Preprocessing) Size(h, w int, metres float64) (scaledH, scaledW int, err error) {
	scale := p.Zoom
	if p.ReferenceRange > 0 {
		if !(metres > 0) {
			return 0, 0, ErrNoRange
		}
		scale = metres / p.ReferenceRange
	}
	height, width := max(math.Round(float64(h)*scale), 1), max(math.Round(float64(w)*scale), 1)
	if height*width > MaxPixels {
		return 0, 0, fmt.Errorf("enlarged %.3g times for the model, the frame would pass the limit of %d million pixels: check its range, or crop it",
			scale, MaxPixels/1_000_000)
	}
	if max(height, width) < leastSide && max(h, w) >= leastSide {
		return 0, 0, fmt.Errorf("rescaled %.3g times for the model, the frame would be %.0f×%.0f pixels, smaller than a target: check its range, which is in metres",
			scale, width, height)
	}
	return int(height), int(width), nil
}

// plane is a prepared frame.
type plane struct {
	h, w int
	data []float32
}

func (p plane) row(y int) []float32 { return p.data[y*p.w : (y+1)*p.w] }

// at returns the pixel at row y and column x, which may lie beyond the edge.
func (p plane) at(y, x int, edge Edge) float32 {
	if y, x = edge.index(y, p.h), edge.index(x, p.w); y < 0 || x < 0 {
		return 0
	}
	return p.data[y*p.w+x]
}

func (p Preprocessing) prepare(image grid.Grid, metres float64) (plane, error) {
	h, w, err := p.Size(image.H, image.W, metres)
	if err != nil {
		return plane{}, err
	}
	return standardised(image, h, w), nil
}

// standardised returns an image resampled to h×w, with zero mean and unit variance. A flat image gives zeros.
func standardised(image grid.Grid, h, w int) plane {
	out := plane{h, w, make([]float32, h*w)}
	// Values go to [0, 1] before they are rounded to float32, so that neither a pedestal nor the unit matters.
	low := floats.Min(image.Data)
	span := floats.Max(image.Data)/2 - low/2
	if span == 0 {
		return out
	}
	rows, columns := triangles(image.H, h), triangles(image.W, w)
	lines := grid.New(parallel.Workers, image.W)
	const band = 32
	parallel.Each((h+band-1)/band, func(worker, i int) {
		line := lines.Row(worker)
		for y := i * band; y < min((i+1)*band, h); y++ {
			clear(line)
			for k, weight := range rows[y].weights {
				floats.AddScaled(line, weight, image.Row(rows[y].first+k))
			}
			for x, c := range columns {
				sum := 0.0
				for k, weight := range c.weights {
					sum += weight * line[c.first+k]
				}
				out.data[y*w+x] = float32((sum/2 - low/2) / span)
			}
		}
	})
	standardise(out.data)
	return out
}

func standardise(values []float32) {
	mean, squares := meanOf(values), 0.0
	for _, v := range values {
		squares += (float64(v) - mean) * (float64(v) - mean)
	}
	gain := 0.0
	if squares > 0 {
		gain = math.Sqrt(float64(len(values)) / squares)
	}
	for i, v := range values {
		values[i] = float32((float64(v) - mean) * gain)
	}
}

// triangle is the weights that make one resampled pixel from a run of the original's.
type triangle struct {
	first   int
	weights []float64
}

// triangles resamples a row linearly, with a kernel that widens when the row shrinks so that nothing aliases.
func triangles(from, to int) []triangle {
	step := float64(from) / float64(to)
	reach := max(step, 1)
	all := make([]triangle, to)
	for i := range all {
		centre := (float64(i)+0.5)*step - 0.5
		t := triangle{first: max(int(math.Floor(centre-reach))+1, 0)}
		for j := t.first; j < from && float64(j) < centre+reach; j++ {
			t.weights = append(t.weights, 1-math.Abs(float64(j)-centre)/reach)
		}
		floats.Scale(1/floats.Sum(t.weights), t.weights)
		all[i] = t
	}
	return all
}
