package clutter

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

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

// Survey measures real clutter, a few frames at a time and in bounded memory. It tiles frames with chip-sized
// patches that do not overlap, and takes them in turn to fit the spectrum and to hold out for simulation.
// Only Cut is safe for concurrent use.
type Survey struct {
	power  grid.Grid // the sum of the fitted patches' periodograms
	fitted int
	seen   map[uint64]bool
	held   []Patch
}

// NewSurvey starts a survey for chips of h×w.
func NewSurvey(h, w int) *Survey {
	return &Survey{power: grid.New(h, w), seen: map[uint64]bool{}}
}

// Add takes what Cut finds in a frame.
func (s *Survey) Add(frame grid.Grid, boxes []grid.Box) { s.Take(s.Cut(frame, boxes)) }

// Cut returns the patches of a frame, but for those that touch a box or are flat.
func (s *Survey) Cut(frame grid.Grid, boxes []grid.Box) (patches []Patch) {
	h, w := s.power.H, s.power.W
	rows := make([][]float64, h)
	for y := 0; y+h <= frame.H; y += h {
		for x := 0; x+w <= frame.W; x += w {
			window := grid.Box{Left: float64(x), Top: float64(y), Right: float64(x + w), Bottom: float64(y + h)}
			for i := range rows {
				rows[i] = frame.Row(y + i)[x : x+w]
			}
			if !slices.ContainsFunc(boxes, window.Overlaps) && !flat(rows) {
				patches = append(patches, newPatch(rows))
			}
		}
	}
	return patches
}

// Take fits or holds out each patch that has not been seen before.
func (s *Survey) Take(patches []Patch) {
	var fit []Patch
	for _, p := range patches {
		if s.seen[p.hash] {
			continue
		}
		if s.seen[p.hash] = true; len(s.seen)%2 == 1 {
			fit = append(fit, p)
		} else {
			s.held = append(s.held, p)
		}
	}
	if len(s.held) > s.room()+s.room()/8 { // Sorting waits until it has much to drop.
		s.thin()
	}
	s.fit(fit)
}

func (s *Survey) room() int { return max(heldPixels/len(s.power.Data), fewestPatches) }

// thin keeps the held patches of the lowest hashes, in order. That samples all the frames evenly and shuffles the sample.
func (s *Survey) thin() {
	slices.SortFunc(s.held, func(a, b Patch) int { return cmp.Compare(a.hash, b.hash) })
	s.held = slices.Delete(s.held, min(s.room(), len(s.held)), len(s.held))
}

// fit adds up periodograms in groups that do not depend on the number of cores.
func (s *Survey) fit(patches []Patch) {
	const mostGroups, fewestInGroup = 32, 8
	h, w := s.power.H, s.power.W
	groups := slices.Collect(slices.Chunk(patches, max(len(patches)/mostGroups+1, fewestInGroup)))
	sums := make([]grid.Grid, len(groups))
	parallel.Each(len(groups), func(_, i int) {
		image, f := grid.New(h, w), fourier.NewHalf(h, w)
		sums[i] = grid.New(h, w)
		for _, p := range groups[i] {
			f.SetPeriodic(p.draw(image)).AddPower(sums[i])
		}
	})
	for _, sum := range sums {
		floats.Add(s.power.Data, sum.Data)
	}
	s.fitted += len(patches)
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
	s.thin()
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
