package tcrnet

import (
	"errors"
	"math/rand/v2"
	"slices"
	"sort"

	"clutterlab/compute/grid"
)

// Example is a labelled frame, prepared for training.
type Example struct {
	plane
	truth Truth // In prepared pixels.
}

// Example prepares a frame taken at a range in metres.
func (p Preprocessing) Example(frame grid.Grid, metres float64, truth Truth) (Example, error) {
	prepared, err := p.prepare(frame, metres)
	scaleY, scaleX := float64(prepared.h)/float64(frame.H), float64(prepared.w)/float64(frame.W)
	scaled := func(boxes []grid.Box) (out []grid.Box) {
		for _, b := range boxes {
			out = append(out, grid.Box{Left: b.Left * scaleX, Top: b.Top * scaleY, Right: b.Right * scaleX, Bottom: b.Bottom * scaleY})
		}
		return out
	}
	return Example{prepared, Truth{scaled(truth.Targets), scaled(truth.Ignored)}}, err
}

// place is a point of an example.
type place struct {
	example int
	x, y    float64
}

// atlas knows where in a set of examples the targets and the clutter are.
type atlas struct {
	examples []Example
	targets  []place
	pixels   []int // In each example and all before it.
}

func newAtlas(examples []Example) (*atlas, error) {
	a := &atlas{examples: examples}
	total := 0
	for i, e := range examples {
		for _, box := range e.truth.Targets {
			if x, y := box.Centre(); 0 <= x && x <= float64(e.w) && 0 <= y && y <= float64(e.h) {
				a.targets = append(a.targets, place{i, x, y})
			}
		}
		total += len(e.data)
		a.pixels = append(a.pixels, total)
	}
	if len(a.targets) == 0 {
		return nil, errors.New("no target lies inside its frame: check that the labels are in pixels")
	}
	return a, nil
}

// anywhere draws a place, with every pixel equally likely.
func (a *atlas) anywhere(random *rand.Rand) place {
	i := sort.SearchInts(a.pixels, 1+random.IntN(a.pixels[len(a.pixels)-1]))
	return place{i, random.Float64() * float64(a.examples[i].w), random.Float64() * float64(a.examples[i].h)}
}

var errNoClutter = errors.New("the frames have no room for clutter between their labels: add whole frames, or frames without targets")

// clutter draws a place around which h×w pixels touch no target and nothing ignored.
func (a *atlas) clutter(random *rand.Rand, h, w float64) (place, error) {
	const attempts = 10_000
	for range attempts {
		if p := a.anywhere(random); a.isClutter(p, h, w) {
			return p, nil
		}
	}
	return place{}, errNoClutter
}

func (a *atlas) isClutter(p place, h, w float64) bool {
	around := grid.Box{Left: p.x - w/2, Top: p.y - h/2, Right: p.x + w/2, Bottom: p.y + h/2}
	truth := a.examples[p.example].truth
	return !slices.ContainsFunc(truth.Targets, around.Overlaps) && !slices.ContainsFunc(truth.Ignored, around.Overlaps)
}
