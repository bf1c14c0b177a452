// Package glrt is the generalised likelihood ratio test of Bitouk, Miller and Younes, "Asymptotic Performance
// Analysis for Object Recognition in Clutter": its asymptotic error rates, and the test itself, simulated.
//
// The work comes in stages, so that a caller can keep the costly ones. NewDetector poses and whitens the targets,
// and needs only the shape of the assumed clutter. Detector.Separate finds the nearest wrong poses.
// Separation.Predict, which takes microseconds, brings in the true clutter and the level of the assumed.
// Detector.Simulator runs the test on drawn clutter. Every type is safe for concurrent use, and keeps the grids
// that it is given, which must not change afterwards. An index h is a hypothesis: 0 or 1.
package glrt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"clutterlab/compute/clutter"
	"clutterlab/compute/fourier"
	"clutterlab/compute/grid"
	"clutterlab/compute/kernel"
	"clutterlab/compute/parallel"
)

// Target is a robust deformable template (eq. 33), or without a basis a rigid one (eq. 6).
type Target struct {
	Template grid.Grid   // zeros for clutter alone
	Basis    []grid.Grid // every component, each one deviation long; they need not be orthogonal
}

// Design is all that a Detector's search depends on.
type Design struct {
	Targets    [2]Target
	Components int              // the detector fits at most so many vectors of each basis, the first
	Rotations  int              // equal steps round the circle
	Shift      int              // ± pixels on both axes
	Shape      clutter.Spectrum // the assumed clutter, but for its level
	// Cropped says that chips are cut from larger scenes. The detector then drops DC, and sees only the periodic
	// component of each image, so that neither a chip's level nor its edges pass for signal.
	Cropped bool
}

// Memory estimates the bytes that a Detector and a simulation on it take, for chips of h×w and k components.
func Memory(h, w, rotations, shift, k int) int64 {
	coefficients, lags := float64(h)*float64(fourier.Columns(w)), 2*float64(shift)+1
	vectors := float64(storedAngles(rotations)) * float64(k+1)
	columns := vectors + kernel.Lanes
	orbits := 2 * coefficients * (16*vectors + 8*columns)
	products := 2 * 8 * lags * lags * columns
	worker := 3*products + 8*lags*(coefficients+float64(fourier.Columns(w))*2*widestPanel) + 400*coefficients
	truths := 2*products + 16*coefficients*float64(rotations)
	return int64(min(orbits+truths+TableBytes+float64(parallel.Workers)*worker, math.MaxInt64/2))
}

// Memory is the function of that name, for the sizes of d.
func (d Design) Memory() int64 {
	return Memory(d.Shape.H, d.Shape.W, d.Rotations, d.Shift, d.Components)
}

// Detector is the test of eqs. 12 and 35.
type Detector struct {
	space     *space
	rotations int
	targets   [2]*target
	orbits    [2]*orbit
	// benches holds those not in use. A sync.Pool would keep a dropped detector alive for two more collections.
	benches chan *bench
}

// NewDetector builds the orbits of both targets.
func NewDetector(ctx context.Context, d Design) (*Detector, error) {
	if d.Rotations < 1 || d.Shift < 0 || d.Components < 0 {
		return nil, fmt.Errorf("a search needs at least 1 rotation, and no negative shift or components, got %d, %d and %d", d.Rotations, d.Shift, d.Components)
	}
	shape := d.Shape
	if d.Cropped && len(shape.Data) > 0 {
		shape = clutter.Spectrum{Grid: shape.Clone()}
		shape.Data[0] = math.Inf(1)
	}
	if err := shape.CheckAssumed(); err != nil {
		return nil, fmt.Errorf("assumed clutter: %w", err)
	}
	det := &Detector{space: newSpace(shape, d.Cropped), rotations: d.Rotations}
	det.benches = make(chan *bench, parallel.Workers)
	for h, t := range d.Targets {
		for _, g := range append([]grid.Grid{t.Template}, t.Basis...) {
			if err := det.checkChip(g); err != nil {
				return nil, fmt.Errorf("h%d: the template or its basis %w", h, err)
			}
		}
	}
	err := parallel.For(ctx, len(d.Targets), func(_, h int) (err error) {
		det.targets[h] = newTarget(d.Targets[h])
		det.orbits[h], err = newOrbit(ctx, det.space, det.targets[h], d)
		return err
	})
	if err != nil {
		return nil, err
	}
	return det, nil
}

// checkChip returns the end of a sentence about what is wrong with g, if anything is.
func (d *Detector) checkChip(g grid.Grid) error {
	if g.H != d.space.h || g.W != d.space.w {
		return fmt.Errorf("is %d×%d but the detector's chips are %d×%d: give them one size", g.H, g.W, d.space.h, d.space.w)
	}
	if i := slices.IndexFunc(g.Data, func(v float64) bool { return v-v != 0 }); i >= 0 {
		return fmt.Errorf("holds %g at row %d, column %d: pixels must be finite", g.Data[i], i/g.W, i%g.W)
	}
	return nil
}

func checkLevel(level float64) error {
	if !(level > 0) || math.IsInf(level, 1) {
		return errors.New("the level of the assumed clutter must be above 0 and finite, since the detector's norm divides by it")
	}
	return nil
}

// Score returns Λ of each observed chip (eq. 35), when the assumed clutter is level times the design's Shape.
func (d *Detector) Score(ctx context.Context, chips []grid.Grid, level float64) ([]float64, error) {
	if err := checkLevel(level); err != nil {
		return nil, err
	}
	for i, chip := range chips {
		if err := d.checkChip(chip); err != nil {
			return nil, fmt.Errorf("chip %d %w", i+1, err)
		}
	}
	scores := make([]float64, len(chips))
	err := d.each(ctx, len(chips), func(b *bench, i int) {
		scores[i] = b.statistic(d.space.weigh(b.sum, d.space.transform(b.easel, chips[i]), d.space.gain)) / level
	})
	if err != nil {
		return nil, err
	}
	return scores, nil
}

func (d *Detector) borrow() *bench {
	select {
	case b := <-d.benches:
		return b
	default:
		return d.newBench()
	}
}

func (d *Detector) giveBack(b *bench) {
	select {
	case d.benches <- b:
	default:
	}
}

// each runs body on every core, lending each call a bench.
func (d *Detector) each(ctx context.Context, n int, body func(b *bench, i int)) error {
	return parallel.For(ctx, n, func(_, i int) error {
		b := d.borrow()
		defer d.giveBack(b)
		body(b, i)
		return nil
	})
}
