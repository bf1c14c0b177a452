package study

import (
	"context"
	"fmt"
	"math"

	"clutterlab/compute/grid"
	"clutterlab/model/imagefile"
	"clutterlab/model/scenario"
)

const usualSide = 32

// stack is the images at a path. Its address stands for them in the keys of later stages.
type stack struct {
	images []grid.Grid
	origin Origin
	// For cut-outs, which have lost their background already: the largest, and the widest circle that one turns in.
	extent   scenario.Size
	diameter float64
}

// Origin says what images were read from.
type Origin struct {
	First  imagefile.Image // As stored; a crop has a margin around it.
	Images int
	Cutout bool // They are crops or labelled boxes.
	// For labelled boxes: their class, how many it has, and how many of those tried were cut by a frame's edge.
	Class      string
	Boxes, Cut int
}

// read returns the images that a setting names, as stored, or nil if it names no file.
func (l *Lab) read(ctx context.Context, key, path string) (*stack, error) {
	if !scenario.IsFile(path) {
		return nil, nil
	}
	s, err := memoInLane(ctx, l, l.source(path), l.sizeOf(path), func() (*stack, int64, error) { return l.readStack(ctx, path, 0) })
	return s, about(key, err)
}

func (l *Lab) readStack(ctx context.Context, path string, margin int) (*stack, int64, error) {
	s, size := new(stack), int64(0)
	err := imagefile.EachAround(l.Files, path, margin, func(image imagefile.Image) error {
		if s.images = append(s.images, image.Grid); len(s.images) == 1 {
			s.origin.First = image
		}
		if size += bytesOf(image.Grid); size > l.limits.Memory {
			return fmt.Errorf("%s: holds more than the %s that a scenario may use%s", path, gibibytes(l.limits.Memory), l.setBy("--max-scenario"))
		}
		return ctx.Err()
	})
	s.origin.Images = len(s.images)
	return s, size, err
}

// about puts the name of a setting before an error.
func about(key string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", key, err)
}

func bytesOf(images ...grid.Grid) (size int64) {
	for _, image := range images {
		size += 8 * int64(len(image.Data))
	}
	return size
}

func gibibytes(size int64) string { return fmt.Sprintf("%.3g GiB", float64(size)/(1<<30)) }

// Chip returns the size of a scenario's chip, and computes nothing else.
func (l *Lab) Chip(ctx context.Context, s scenario.Scenario) (scenario.Size, error) {
	_, chip, err := l.readTargets(ctx, s)
	return chip, err
}

// chipSize returns the size that is stated, or else the least that holds every image of both targets. A whole
// file is a chip already. A cut-out is given room to turn and shift.
func chipSize(s scenario.Scenario, targets [2]targetFiles) (scenario.Size, error) {
	var least, roomy scenario.Size
	for _, t := range targets {
		for _, read := range []*stack{t.template, t.signatures, t.basis} {
			if read != nil {
				needs, wants := read.room(s.Pose)
				least, roomy = Holding(least, needs), Holding(roomy, wants)
			}
		}
	}
	switch stated := s.Chip; {
	case stated != scenario.Size{} && Holding(stated, least) != stated:
		return stated, fmt.Errorf("chip.size is %d×%d, too small for templates that take %d×%d", stated.H, stated.W, least.H, least.W)
	case stated != scenario.Size{}:
		return stated, nil
	case max(roomy.H, roomy.W) > scenario.MaxSide:
		return roomy, tooLarge(roomy)
	case roomy == scenario.Size{}:
		return scenario.Size{H: usualSide, W: usualSide}, nil
	}
	return roomy, nil
}

func tooLarge(size scenario.Size) error {
	return fmt.Errorf("templates that take %d×%d are past the limit of %d pixels a side; crop them closer, as FILE[x,y,w,h]",
		size.H, size.W, scenario.MaxSide)
}

// Holding returns the least size that holds two others.
func Holding(a, b scenario.Size) scenario.Size {
	return scenario.Size{H: max(a.H, b.H), W: max(a.W, b.W)}
}

// room returns the chip that the images need under a search, and the one that they get if none is stated.
func (s *stack) room(pose scenario.Pose) (needs, wants scenario.Size) {
	if !s.origin.Cutout {
		for _, image := range s.images {
			needs = Holding(needs, scenario.Size{H: image.H, W: image.W})
		}
		return needs, needs
	}
	shifts := 2 * max(pose.Shift, pose.True.DY, -pose.True.DY, pose.True.DX, -pose.True.DX)
	turning := int(math.Ceil(s.diameter)) + shifts
	needs = scenario.Size{H: turning, W: turning}
	if pose.Rotations <= 2 && math.Mod(pose.True.Degrees, 180) == 0 {
		needs = scenario.Size{H: s.extent.H + shifts, W: s.extent.W + shifts}
	}
	const step = 8 // Such sizes transform quickly, and most changes of the search leave them alone.
	side := (turning + 2*cropMargin + step - 1) / step * step
	return needs, scenario.Size{H: side, W: side}
}

// onChip returns the images less their background, each in the middle of a chip.
func (s *stack) onChip(background scenario.Background, chip scenario.Size) []grid.Grid {
	if s.origin.Cutout {
		background = scenario.Background{}
	}
	return allOnChip(s.images, background, chip)
}

// onChip returns an image less its background, in the middle of a chip.
func onChip(image grid.Grid, background scenario.Background, chip scenario.Size) grid.Grid {
	level := background.Level
	if background.Border {
		level = image.BorderLevel()
	}
	return image.Map(func(v float64) float64 { return v - level }).Centred(chip.H, chip.W)
}

func allOnChip(images []grid.Grid, background scenario.Background, chip scenario.Size) []grid.Grid {
	chips := make([]grid.Grid, len(images))
	for i, image := range images {
		chips[i] = onChip(image, background, chip)
	}
	return chips
}
