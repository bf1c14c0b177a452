package glrt

import (
	"context"
	"fmt"
	"math"

	"clutterlab/compute/clutter"
	"clutterlab/compute/roc"
)

// Truth is what is really in a chip, under either hypothesis.
type Truth struct {
	Pose     Pose    // it need not be one that is searched
	Random   bool    // in place of Pose: uniform over the searched angles, unshifted
	Strength float64 // signatures vary by so many deviations along every component; the formula ignores it
}

// poses returns the equally likely true poses.
func (t Truth) poses(rotations int) ([]Pose, error) {
	if sum := t.Pose.Degrees + t.Strength; sum-sum != 0 {
		return nil, fmt.Errorf("the true angle and the signature's strength must be finite, got %g and %g", t.Pose.Degrees, t.Strength)
	}
	if !t.Random {
		return []Pose{t.Pose}, nil
	}
	poses := make([]Pose, rotations)
	for angle := range poses {
		poses[angle].Degrees = degrees(angle, rotations)
	}
	return poses, nil
}

// Clutter is what a Detector meets, and how strong it takes that to be.
type Clutter struct {
	True  clutter.Spectrum
	Level float64 // the assumed spectrum is Level times the design's Shape
	// Real, if not nil, gives a simulation its patches in place of Gaussian fields. Where True differs from
	// Real.Spectrum, they are filtered to have it. The formula ignores it.
	Real *clutter.Measured
}

// colour returns the deviation of the true clutter in each coefficient of a field.
func (d *Detector) colour(c Clutter) ([]float64, error) {
	if c.True.H != d.space.h || c.True.W != d.space.w {
		return nil, fmt.Errorf("the true clutter's spectrum is %d×%d but the chips are %d×%d: give them one size", c.True.H, c.True.W, d.space.h, d.space.w)
	}
	if err := c.True.CheckTrue(); err != nil {
		return nil, fmt.Errorf("true clutter: %w", err)
	}
	colour := d.space.perCoefficient(c.True.Grid, math.Sqrt)
	for i, gain := range d.space.gain {
		colour[i] *= gain
	}
	return colour, checkLevel(c.Level)
}

// Separation holds, for each hypothesis and true pose, the nearest image of the other target (eqs. 31, 32, 37, 38).
type Separation struct {
	detector *Detector
	poses    []Pose
	fits     [2][]fit
	hardest  [2]int // the first true pose of the least β
}

// Separate searches the wrong orbit for each hypothesis and true pose.
func (d *Detector) Separate(ctx context.Context, t Truth) (*Separation, error) {
	poses, err := t.poses(d.rotations)
	if err != nil {
		return nil, err
	}
	if t.Random { // Turning both targets by 180° changes neither β nor γ.
		poses = poses[:storedAngles(len(poses))]
	}
	s := &Separation{detector: d, poses: poses, fits: [2][]fit{make([]fit, len(poses)), make([]fit, len(poses))}}
	err = d.each(ctx, 2*len(poses), func(b *bench, i int) {
		h, pose := i/len(poses), i%len(poses)
		if pose == 0 || !d.targets[h].flat {
			s.fits[h][pose] = b.nearest(1-h, d.space.posed(b.sum, b.easel, d.targets[h].template, poses[pose]))
		}
	})
	if err != nil {
		return nil, err
	}
	for h, fits := range s.fits {
		for i, f := range fits {
			if d.targets[h].flat {
				fits[i] = fits[0]
			} else if f.nearer(fits[s.hardest[h]]) {
				s.hardest[h] = i
			}
		}
	}
	return s, nil
}

// nearer reports whether f is nearer than other by more than rounding error.
func (f fit) nearer(other fit) bool { return f.distance() < (1-1e-10)*other.distance() }

// scan scores every pose of orbit h against x.
func (b *bench) scan(h int, x field) *search {
	s := b.searches[h]
	b.shiftDown(s.orbit, x)
	b.correlate(s.products, s.orbit, x[0]-s.pedestal)
	s.rank(s.nothing)
	return s
}

// nearest returns the first of the poses of orbit h that are nearest to x. Float32 cannot tell close poses
// apart, so all within its error of the best are fitted in float64.
func (b *bench) nearest(h int, x field) fit {
	const mostFitted = 200 // More than this are alike only if the target is all but featureless.
	s := b.scan(h, x)
	top := s.best()
	size := energy(x[1:]) + (x[0]-s.pedestal)*(x[0]-s.pedestal) - float64(s.bank.bias[top.angle%len(s.planes)])
	floor := s.score(top) - float32(1e-5*size)
	var best fit
	fitted := 0
	for angle := range s.rotations {
		if s.peaks[s.column(angle)] < floor {
			continue
		}
		for at := range s.shifts(angle) {
			if at == top || fitted < mostFitted && s.score(at) >= floor {
				if f := s.fit(b.spare, x, at); fitted == 0 || f.nearer(best) {
					best = f
				}
				fitted++
			}
		}
	}
	return s.fit(s.space.newField(), x, best.at)
}

// Prediction is the result of Theorems 1 and 2 and eq. 28. With a random true pose, Formula averages over them
// all, and the other fields describe the hardest.
type Prediction struct {
	Beta, Gamma   [2]float64
	True, Nearest [2]Pose // Nearest is g₀₁ and g₁₀
	Formula       roc.Formula
}

// Predict returns β and γ (eqs. 19, 23, 29, 30, 37 and 38) and the ROC that follows from them.
func (s *Separation) Predict(c Clutter) (Prediction, error) {
	var p Prediction
	colour, err := s.detector.colour(c)
	if err != nil {
		return p, err
	}
	for h, fits := range s.fits {
		for _, f := range fits {
			variance := 0.0
			for i, v := range f.residual {
				variance += colour[i/2] * colour[i/2] * v * v
			}
			p.Formula[h] = append(p.Formula[h], roc.Separation{Beta: math.Sqrt(f.distance() / c.Level), Gamma: math.Sqrt(variance) / c.Level})
		}
		i := s.hardest[h]
		p.Beta[h], p.Gamma[h] = p.Formula[h][i].Beta, p.Formula[h][i].Gamma
		p.True[h], p.Nearest[h] = s.poses[i], s.detector.orbits[1-h].pose(fits[i].at)
	}
	return p, nil
}
