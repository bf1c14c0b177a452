package glrt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/fourier"
	"clutterlab/compute/grid"
	"clutterlab/compute/parallel"
)

// Scores holds Λ of some trials under each hypothesis.
type Scores = [2][]float64

// Simulator runs a Detector on chips made by eq. 7. A trial is one field of clutter, with each target laid on it
// in turn. It depends on the seed and its own number alone, so trials may be run in any order and any batches.
type Simulator struct {
	detector *Detector
	clutter  Clutter
	strength float64
	poses    []Pose
	seed     uint64
	colour   []float64 // for each coefficient, the gain from unit noise, or from a real patch, to a field
	table    [][2]entry
}

// Simulator prepares the trials of one seed.
func (d *Detector) Simulator(t Truth, c Clutter, seed uint64) (*Simulator, error) {
	s := &Simulator{detector: d, clutter: c, strength: t.Strength, seed: seed}
	var err error
	if s.poses, err = t.poses(d.rotations); err != nil {
		return nil, err
	}
	if s.colour, err = d.colour(c); err != nil {
		return nil, err
	}
	if c.Real != nil {
		measured := c.Real.Spectrum
		if !d.space.cropped || measured.H != d.space.h || measured.W != d.space.w {
			return nil, errors.New("real patches need a detector of their size that is designed for cropped chips")
		}
		floats.Div(s.colour, d.space.perCoefficient(measured.Grid, math.Sqrt))
	}
	s.table = s.newTable()
	return s, nil
}

// Limit returns how many trials there are. Each real patch serves once, so that trials stay independent.
func (s *Simulator) Limit() int {
	if s.clutter.Real != nil {
		return s.clutter.Real.Patches()
	}
	return math.MaxInt
}

// Step returns a number of trials that Run does in some 15 ms, going by the size of the search.
func (s *Simulator) Step() int {
	coefficients := float64(len(s.colour))
	nanoseconds := 25 * coefficients
	for _, o := range s.detector.orbits {
		lags := float64(o.lags())
		nanoseconds += coefficients * lags * (1 + float64(o.bank.half)/20*(1+lags/float64(o.space.h)))
	}
	nanoseconds += coefficients * float64(s.varying(0)+s.varying(1)) / 2
	if s.table == nil {
		nanoseconds = 2*nanoseconds + 40*coefficients
	}
	return parallel.Workers * max(int(15e6/nanoseconds), 1)
}

// Run returns Λ of the trials numbered from up to, but not including, to. It stops at Limit.
func (s *Simulator) Run(ctx context.Context, from, to int) (Scores, error) {
	scores, err := s.RunAt(ctx, from, to, []float64{1})
	if err != nil {
		return Scores{}, err
	}
	return scores[0], nil
}

// RunAt is Run for each factor in contrasts, as if both targets, in the chips and in the detector, had been
// multiplied by it. The factors share the clutter of each trial, and most of the cost of searching it.
func (s *Simulator) RunAt(ctx context.Context, from, to int, contrasts []float64) ([]Scores, error) {
	for _, contrast := range contrasts {
		if !(contrast > 0) || math.IsInf(contrast, 1) {
			return nil, fmt.Errorf("factors of contrast must be above 0 and finite, got %g", contrast)
		}
	}
	if from < 0 {
		return nil, fmt.Errorf("trials count from 0, got %d", from)
	}
	n := max(min(to, s.Limit())-from, 0)
	scores := make([]Scores, len(contrasts))
	for i := range scores {
		scores[i] = Scores{make([]float64, n), make([]float64, n)}
	}
	err := s.detector.each(ctx, n, func(b *bench, i int) {
		t := s.draw(s.random(uint64(from+i)), b.white)
		if s.clutter.Real != nil {
			b.space.weigh(b.noise, b.space.transform(b.easel, s.patch(b.easel.image, from+i)), s.colour)
		} else {
			s.tint(b.noise, t.white)
		}
		s.prepare(b)
		truths, last := [2]image{s.truth(b, 0, t), s.truth(b, 1, t)}, 1.0
		for j, contrast := range contrasts { // Brighter targets are fainter clutter, but for the scale of Λ.
			b.scaleNoise(last / contrast)
			last = contrast
			for h, truth := range truths {
				scores[j][h][i] = contrast * contrast * s.statistic(b, truth)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return scores, nil
}

// Chip returns the image that the detector sees in one trial under hypothesis h.
func (s *Simulator) Chip(h, trial int) grid.Grid {
	space := s.detector.space
	t := s.draw(s.random(uint64(trial)), space.newField())
	chip := s.detector.targets[h].picture(s.poses[t.pose], s.deviations(t, h))
	white := space.spectrum(t.white)
	if measured := s.clutter.Real; measured != nil {
		white = fourier.Forward(measured.Spectrum.Whiten(s.patch(grid.New(space.h, space.w), trial)))
	}
	floats.Add(chip.Data, s.clutter.True.Colour(white).Data)
	return chip
}

// trial is the random part of a trial. Its values are standard normal.
type trial struct {
	pose       int
	white      []float64 // unused with real patches
	signatures [2][]float64
}

// random returns the generator of one stream. The numbers are scrambled, since neighbouring states of a PCG
// give related sequences.
func (s *Simulator) random(stream uint64) *rand.Rand {
	return rand.New(rand.NewPCG(scramble(s.seed), scramble(stream^scramble(s.seed))))
}

// scramble is the output function of SplitMix64.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// draw makes a trial, with its noise in white. The noise comes first, so that scenarios which differ in other
// ways meet the same clutter.
func (s *Simulator) draw(random *rand.Rand, white []float64) trial {
	t := trial{white: white}
	if s.clutter.Real == nil {
		fillNormal(random, white)
	}
	t.pose = random.IntN(len(s.poses))
	if s.strength != 0 {
		for h, target := range s.detector.targets {
			t.signatures[h] = make([]float64, len(target.basis))
			fillNormal(random, t.signatures[h])
		}
	}
	return t
}

func fillNormal(random *rand.Rand, values []float64) {
	for i := range values {
		values[i] = random.NormFloat64()
	}
}

// tint sets noise to the Gaussian field of eq. 26. In the columns that are their own mirror images, half of what
// is drawn belongs to no real image. It adds the same to the distance from both orbits, and so nothing to Λ.
func (s *Simulator) tint(noise field, white []float64) {
	for i, c := range s.colour {
		noise[2*i], noise[2*i+1] = c*white[2*i], c*white[2*i+1]
	}
}

// patch returns g, set to the real patch of a trial. The seed chooses where the round of them starts.
func (s *Simulator) patch(g grid.Grid, trial int) grid.Grid {
	return s.clutter.Real.DrawPatch(g, int((scramble(s.seed)>>1+uint64(trial))%uint64(s.Limit())))
}

// deviations returns the true signature of a trial under hypothesis h.
func (s *Simulator) deviations(t trial, h int) []float64 {
	return floats.ScaleTo(make([]float64, len(t.signatures[h])), s.strength, t.signatures[h])
}
