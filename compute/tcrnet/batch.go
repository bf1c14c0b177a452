package tcrnet

import (
	"context"
	"math"
	"math/rand/v2"

	"clutterlab/compute/nn"
	"clutterlab/compute/parallel"
)

// eigenStream numbers the random stream of the eigenfilters' chips. Each step has the stream of its own number,
// so a resumed run draws what an unbroken one would.
const eigenStream = math.MaxUint64

// batch is one step's chips, and the outputs wanted for them.
type batch struct {
	chips          []chip
	pixels, wanted nn.Stack
}

// draw fills the batch for the current step: chips around targets first, then the others.
func (t *Training) draw(ctx context.Context) error {
	random := rand.New(rand.NewPCG(t.recipe.Seed, uint64(t.step)))
	h, w := t.design.chipH, t.design.chipW
	for i := range t.batch.chips {
		p, err := t.choose(random, i < targetChips(t.recipe.Batch))
		if err != nil {
			return err
		}
		if t.recipe.Augment {
			t.batch.chips[i] = augmented(p, h, w, random)
		} else {
			t.batch.chips[i] = flipped(p, h, w, random.IntN(4))
		}
	}
	return parallel.For(ctx, t.recipe.Batch, func(_, i int) error {
		c := t.batch.chips[i]
		example := t.atlas.examples[c.example]
		c.cut(t.batch.pixels.Image(i), example.plane, t.design.edge)
		c.want(t.batch.wanted.Image(i), example.truth, t.lattice, t.design.targetLength/8)
		return nil
	})
}

// choose returns the centre of a chip.
func (t *Training) choose(random *rand.Rand, target bool) (place, error) {
	var p place
	mined := !target && len(t.mistakes) > 0 && random.Float64() < t.recipe.Mining
	switch {
	case target:
		p = t.atlas.targets[random.IntN(len(t.atlas.targets))]
	case mined:
		p = t.mistakes[random.IntN(len(t.mistakes))]
	default:
		p = t.atlas.anywhere(random)
	}
	if t.design.centred {
		// A clutter chip has no label under any of its outputs.
		h, w := float64(t.lattice.h*t.lattice.vertical.stride), float64(t.lattice.w*t.lattice.horizontal.stride)
		if target || t.atlas.isClutter(p, h, w) {
			return p, nil
		}
		return t.atlas.clutter(random, h, w)
	}
	// The place may fall anywhere in the chip, but little of the chip is spent beyond the frame.
	shift := func(centre float64, chip, frame int) float64 {
		margin := min(0.35*float64(chip), float64(frame)/2)
		return min(max(centre+within(random, 0.4*float64(chip)), margin), float64(frame)-margin)
	}
	example := t.atlas.examples[p.example]
	p.x, p.y = shift(p.x, t.design.chipW, example.w), shift(p.y, t.design.chipH, example.h)
	return p, nil
}

// remembered is how many of the latest false alarms mining draws from.
const remembered = 4000

// review returns the ratio of the mean energy on targets to that on clutter, and remembers the worst false alarm.
func (t *Training) review(out nn.Stack) float64 {
	var onTargets, targets, onClutter, clutter float64
	worst, highest, size := -1, float32(math.Inf(-1)), out.H*out.W
	for k, wanted := range t.batch.wanted.Data {
		score := t.design.output.score(out.Data[k])
		energy := float64(score)
		if t.design.output == Raw {
			energy *= energy
		}
		switch {
		case wanted > targetLevel:
			onTargets, targets = onTargets+energy, targets+1
		case wanted != ignored && wanted < clutterLevel:
			onClutter, clutter = onClutter+energy, clutter+1
			if score > highest {
				worst, highest = k, score
			}
		}
	}
	if worst >= 0 && t.recipe.Mining > 0 {
		c := t.batch.chips[worst/size]
		x, y := c.source(t.lattice.at(worst % size))
		// Whole pixels survive a checkpoint's float32 unchanged.
		t.mistakes = append(t.mistakes[max(len(t.mistakes)+1-remembered, 0):], place{c.example, math.Round(x), math.Round(y)})
	}
	return onTargets / targets / (onClutter / clutter)
}
