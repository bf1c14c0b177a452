package glrt

import (
	"iter"
	"math"

	"clutterlab/compute/kernel"
)

// bench is the working space of one goroutine.
type bench struct {
	*Detector
	correlator
	easel      *easel
	searches   [2]*search
	sum, spare field
	noise      field
	white      []float64
	truths     [2]image // room for those that are not in a table, made when first needed
}

func (d *Detector) newBench() *bench {
	b := &bench{Detector: d, correlator: newCorrelator(d.space, max(d.orbits[0].lags(), d.orbits[1].lags()))}
	b.sum, b.spare, b.noise, b.white = d.space.newField(), d.space.newField(), d.space.newField(), d.space.newField()
	b.easel = borrowEasel(d.space.h, d.space.w)
	for h, o := range d.orbits {
		b.searches[h] = newSearch(o)
	}
	return b
}

// search scores every pose of an orbit in float32. A score is the energy of a field, less the pedestal, minus its
// squared distance to the pose.
type search struct {
	*orbit
	products kernel.Matrix
	nothing  kernel.Matrix // products of zero
	scores   kernel.Matrix // a row for each shift; the stored angles, then from halfway the opposite ones
	peaks    []float32     // the best of each column of scores
}

func newSearch(o *orbit) *search {
	width, products := kernel.Pad(len(o.planes)), o.newProducts()
	return &search{
		orbit:    o,
		products: products,
		nothing:  kernel.Strided(kernel.Floats(products.Cols+kernel.Lanes), products.Rows, products.Cols, 0),
		scores:   kernel.Dense(kernel.Floats(products.Rows*2*width), products.Rows, 2*width),
		peaks:    kernel.Floats(2 * width),
	}
}

// rank scores the field whose products are s.products plus more.
func (s *search) rank(more kernel.Matrix) {
	kernel.Match{Count: len(s.planes), Squares: s.components, Gain: 2, Bias: s.bank.bias}.Score(s.scores, s.peaks, s.products, more)
}

// column returns the column of scores and peaks that holds an angle.
func (s *search) column(angle int) int {
	if angle < len(s.planes) {
		return angle
	}
	return angle - len(s.planes) + s.scores.Cols/2
}

func (s *search) score(at site) float32 {
	return s.scores.At(at.row*s.lags()+at.column, s.column(at.angle))
}

// best returns the first pose of the highest score.
func (s *search) best() site {
	best, peak := 0, s.peaks[0]
	for angle := range s.rotations {
		if p := s.peaks[s.column(angle)]; p > peak {
			best, peak = angle, p
		}
	}
	return s.bestShift(best)
}

// bestShift returns the first pose of the highest score at one angle.
func (s *search) bestShift(angle int) site {
	column, shift := s.column(angle), 0
	for shift < s.scores.Rows-1 && s.scores.Data[shift*s.scores.Cols+column] < s.peaks[column] {
		shift++
	}
	return site{angle, shift / s.lags(), shift % s.lags()}
}

// sites yields every pose, by angle, dy and dx.
func (o *orbit) sites(yield func(site) bool) {
	for angle := range o.rotations {
		for at := range o.shifts(angle) {
			if !yield(at) {
				return
			}
		}
	}
}

// shifts yields the poses of one angle, by dy and dx.
func (o *orbit) shifts(angle int) iter.Seq[site] {
	return func(yield func(site) bool) {
		for row := range o.lags() {
			for column := range o.lags() {
				if !yield(site{angle, row, column}) {
					return
				}
			}
		}
	}
}

// single reports whether the orbit has one pose, and so needs no search.
func (o *orbit) single() bool { return o.rotations == 1 && o.shift == 0 }

// project sets the products of each orbit that needs a search to those of x, less so many pedestals.
func (b *bench) project(x field, pedestals float64) {
	shifted := false // Such orbits have the same shifts.
	for _, s := range b.searches {
		if s.single() {
			continue
		}
		if !shifted {
			b.shiftDown(s.orbit, x)
			shifted = true
		}
		b.correlate(s.products, s.orbit, x[0]-pedestals*s.pedestal)
	}
}

// statistic returns Λ of x (eq. 35) at a clutter level of 1.
func (b *bench) statistic(x field) float64 {
	b.project(x, 1)
	return b.decide(x, [2]kernel.Matrix{b.searches[0].nothing, b.searches[1].nothing})
}

// decide is statistic, given that the products of x are those on the bench plus more.
// Float32 only chooses the poses. Their distances are float64.
func (b *bench) decide(x field, more [2]kernel.Matrix) float64 {
	var distances [2]float64
	for h, s := range b.searches {
		var at site
		if !s.single() {
			s.rank(more[h])
			at = s.best()
		}
		distances[h] = s.distance(b.spare, x, at)
	}
	// Orbits that coincide must tie, or their rounding errors would pass for a detector.
	if lambda := distances[0] - distances[1]; math.Abs(lambda) > 1e-11*distances[0] {
		return lambda
	}
	return 0
}
