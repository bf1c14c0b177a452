package study

import (
	"context"
	"fmt"

	"clutterlab/compute/grid"
	"clutterlab/model/imagefile"
	"clutterlab/model/scenario"
)

const usualSide = 32

// stack is the images at a path. Its address stands for them in the keys of later stages.
type stack struct {
	images []grid.Grid
}

// read returns the images that a setting names, or nil if it names no file.
func (l *Lab) read(ctx context.Context, key, path string) (*stack, error) {
	if !scenario.IsFile(path) {
		return nil, nil
	}
	s, err := memoInLane(ctx, l, l.source(path), l.sizeOf(path), func() (*stack, int64, error) {
		s, size := new(stack), int64(0)
		err := imagefile.Each(l.Files, path, func(image imagefile.Image) error {
			s.images = append(s.images, image.Grid)
			if size += bytesOf(image.Grid); size > l.limits.Memory {
				return fmt.Errorf("%s: holds more than the %s that a scenario may use", path, gibibytes(l.limits.Memory))
			}
			return ctx.Err()
		})
		return s, size, err
	})
	return s, about(key, err)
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

// chipSize returns the size that is stated, or else the least that holds every image of both targets.
func chipSize(stated scenario.Size, targets [2]targetFiles) (scenario.Size, error) {
	var least scenario.Size
	for _, t := range targets {
		for _, s := range []*stack{t.template, t.signatures, t.basis} {
			for i := 0; s != nil && i < len(s.images); i++ {
				least = scenario.Size{H: max(least.H, s.images[i].H), W: max(least.W, s.images[i].W)}
			}
		}
	}
	switch {
	case stated != scenario.Size{} && (stated.H < least.H || stated.W < least.W):
		return stated, fmt.Errorf("chip.size is %d×%d, too small for templates of %d×%d", stated.H, stated.W, least.H, least.W)
	case stated != scenario.Size{}:
		return stated, nil
	case max(least.H, least.W) > scenario.MaxSide:
		return least, fmt.Errorf("templates of %d×%d are past the limit of %d pixels a side; crop them, as FILE[x,y,w,h]",
			least.H, least.W, scenario.MaxSide)
	case least == scenario.Size{}:
		return scenario.Size{H: usualSide, W: usualSide}, nil
	}
	return least, nil
}

// onChip returns an image less its background, in the middle of a chip.
func onChip(image grid.Grid, background scenario.Background, chip scenario.Size) grid.Grid {
	level := background.Level
	if background.Border {
		level = image.BorderLevel()
	}
	return image.Map(func(v float64) float64 { return v - level }).
		Crop((image.H-chip.H)/2, (image.W-chip.W)/2, chip.H, chip.W)
}

func allOnChip(images []grid.Grid, background scenario.Background, chip scenario.Size) []grid.Grid {
	chips := make([]grid.Grid, len(images))
	for i, image := range images {
		chips[i] = onChip(image, background, chip)
	}
	return chips
}
