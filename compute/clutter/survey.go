package clutter

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"clutterlab/compute/fourier"
	"clutterlab/compute/grid"
	"clutterlab/compute/parallel"
)

const (
	heldPixels     = 1 << 24 // the most that a Survey keeps of its patches: 64 MiB
	fewestPatches  = 4
	fewestAveraged = 32   // periodogram values behind each eigenvalue; fewer would make 1/λ, and so β, too large
	measuredFloor  = 1e-6 // of the variance, for frequencies that the frames lack altogether
)

// Survey measures real clutter, a frame at a time and in bounded memory. It tiles frames with chip-sized
// patches that do not overlap, and takes them in turn to fit the spectrum and to hold out for simulation.
// It is not safe for concurrent use.
type Survey struct {
	power  grid.Grid // the sum of the fitted patches' periodograms
	fitted int
	seen   map[uint64]bool
	held   []patch
}

// patch is a window of a frame, less its mean.
type patch struct {
	hash   uint64
	pixels []float32
}

// NewSurvey starts a survey for chips of h×w.
func NewSurvey(h, w int) *Survey {
	return &Survey{power: grid.New(h, w), seen: map[uint64]bool{}}
}

// Add takes the patches of a frame, but for those that touch a box, are flat, or have been seen before.
func (s *Survey) Add(frame grid.Grid, boxes []grid.Box) {
	h, w := s.power.H, s.power.W
	var fit []grid.Grid
	for y := 0; y+h <= frame.H; y += h {
		for x := 0; x+w <= frame.W; x += w {
			window := grid.Box{Left: float64(x), Top: float64(y), Right: float64(x + w), Bottom: float64(y + h)}
			if slices.ContainsFunc(boxes, window.Overlaps) {
				continue
			}
			if g := frame.Crop(y, x, h, w); s.admit(g) {
				fit = append(fit, g)
			}
		}
	}
	parallel.Each(len(fit), func(_, i int) { fit[i] = fourier.Periodic(fit[i]).Power() })
	for _, periodogram := range fit {
		floats.Add(s.power.Data, periodogram.Data)
	}
	s.fitted += len(fit)
}

// admit takes the mean off g and reports whether it is for the fit. If not, it is held out or of no use.
func (s *Survey) admit(g grid.Grid) bool {
	hash := fingerprint(g.Data)
	if s.seen[hash] || !slices.ContainsFunc(g.Data, func(v float64) bool { return v != g.Data[0] }) {
		return false
	}
	s.seen[hash] = true
	floats.AddConst(-stat.Mean(g.Data, nil), g.Data)
	if len(s.seen)%2 == 1 {
		return true
	}
	// Keeping the lowest hashes, in order, samples all the frames evenly and shuffles the sample.
	room := max(heldPixels/len(g.Data), fewestPatches)
	at, _ := slices.BinarySearchFunc(s.held, hash, func(p patch, hash uint64) int { return cmp.Compare(p.hash, hash) })
	if at < room {
		pixels := make([]float32, len(g.Data))
		for i, v := range g.Data {
			pixels[i] = float32(v)
		}
		s.held = slices.Insert(s.held[:min(len(s.held), room-1)], at, patch{hash, pixels})
	}
	return false
}

// fingerprint hashes values a word at a time, the same on every run.
func fingerprint(values []float64) (hash uint64) {
	for _, v := range values {
		hash = (hash ^ math.Float64bits(v)) + 1
		hash = (hash ^ hash>>32) * 0x9e3779b97f4a7c15
	}
	return hash
}

// Finish returns what has been measured so far.
func (s *Survey) Finish() (*Measured, error) {
	if len(s.seen) < fewestPatches {
		return nil, fmt.Errorf("the frames hold %d distinct patches of %d×%d that are not flat and are clear of labelled boxes, and a fit needs %d: give more or larger frames",
			len(s.seen), s.power.H, s.power.W, fewestPatches)
	}
	radius := 0
	for s.fitted*(2*radius+1)*(2*radius+1) < fewestAveraged {
		radius++
	}
	spectrum := symmetric(smoothed(s.power, radius)).Scaled(1 / float64(s.fitted))
	floor := measuredFloor * spectrum.Variance()
	for i, v := range spectrum.Data {
		spectrum.Data[i] = max(v, floor)
	}
	return &Measured{Spectrum: spectrum, Fitted: s.fitted, held: slices.Clone(s.held)}, nil
}

// smoothed averages each frequency of a periodogram with those within radius of it. DC stays zero.
func smoothed(power grid.Grid, radius int) grid.Grid {
	return grid.FromFunc(power.H, power.W, func(y, x int) float64 {
		if y+x == 0 {
			return 0
		}
		sum, count := 0.0, 0.0
		for dy := -radius; dy <= radius; dy++ {
			for dx := -radius; dx <= radius; dx++ {
				if ky, kx := (y+dy+radius*power.H)%power.H, (x+dx+radius*power.W)%power.W; ky+kx > 0 {
					sum, count = sum+power.At(ky, kx), count+1
				}
			}
		}
		return sum / count
	})
}
