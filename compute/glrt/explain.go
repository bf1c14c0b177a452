package glrt

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/clutter"
	"clutterlab/compute/grid"
)

// Explanation shows where one β comes from, at the hardest true pose.
type Explanation struct {
	Truth    grid.Grid // the true target, posed
	Fitted   grid.Grid // the nearest image of the wrong target; in what the detector drops, it is Truth
	Residual grid.Grid // Truth − Fitted
	Whitened grid.Grid // the residual, whitened: its Euclidean norm is β

	Degrees      []float64              // the searched angles
	ByAngle      []float64              // β if the wrong target had only that angle
	ByComponents []float64              // β if it had only k components, from 0 to as many as it has
	BandShares   [clutter.Bands]float64 // of β²; zeros if β is
}

// Explain describes β of hypothesis h, when the assumed clutter is level times the design's Shape.
func (s *Separation) Explain(h int, level float64) Explanation {
	d, pose, nearest := s.detector, s.poses[s.hardest[h]], s.fits[h][s.hardest[h]]
	e := Explanation{Truth: d.targets[h].picture(pose, nil)}
	e.picture(d.orbits[1-h], nearest, level)

	b := d.borrow()
	defer d.giveBack(b)
	x := d.space.posed(b.sum, b.easel, d.targets[h].template, pose)
	wrong := b.scan(1-h, x)
	beta := func(squared float64) float64 { return math.Sqrt(squared / level) }
	for angle := range d.rotations {
		e.Degrees = append(e.Degrees, degrees(angle, d.rotations))
		e.ByAngle = append(e.ByAngle, beta(wrong.fit(b.spare, x, wrong.bestShift(angle%wrong.rotations)).distance()))
	}
	least := math.Inf(1)
	for k, at := range wrong.bestByComponents() {
		least = min(least, wrong.fit(b.spare, x, at).squared[k], nearest.squared[k])
		e.ByComponents = append(e.ByComponents, beta(least))
	}
	return e
}

// picture fills in what follows from the residual of f, a fit of orbit o.
func (e *Explanation) picture(o *orbit, f fit, level float64) {
	residual, pose := slices.Clone(f.residual), o.pose(f.at)
	if _, halfTurned := o.plane(f.at.angle); halfTurned {
		halfTurn(residual)
	}
	o.space.shift(residual, pose.DY, pose.DX)
	spectrum := o.space.spectrum(residual)
	e.Whitened = spectrum.Inverse()
	floats.Scale(1/math.Sqrt(level), e.Whitened.Data)
	e.Residual = o.space.shape.Colour(spectrum)
	e.Fitted = e.Truth.Clone()
	floats.Sub(e.Fitted.Data, e.Residual.Data)
	if f.distance() > 0 {
		e.BandShares = clutter.BandSums(spectrum.Power())
		floats.Scale(1/f.distance(), e.BandShares[:])
	}
}

// bestByComponents returns the best pose when only the first k components are fitted, for each k from 0.
// The basis is orthogonalised in order, so leaving the last out only takes its term from the score.
func (s *search) bestByComponents() []site {
	best, peaks := make([]site, s.components+1), slices.Repeat([]float64{math.Inf(-1)}, s.components+1)
	for at := range s.sites {
		p, halfTurned := s.plane(at.angle)
		products := s.products.Data[(at.row*s.lags()+at.column)*s.products.Cols+at.angle%len(s.planes):]
		score := float64(s.score(at))
		for k := s.components; ; k-- {
			if score > peaks[k] {
				best[k], peaks[k] = at, score
			}
			if k == 0 {
				break
			}
			even, odd := products[k*len(s.planes)], products[k*len(s.planes)+s.bank.half]
			if halfTurned {
				odd = -odd
			}
			term := float64(even+odd) - p.along[k-1]
			score -= term * term
		}
	}
	return best
}
