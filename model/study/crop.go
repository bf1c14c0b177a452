package study

import (
	"context"
	"math"

	"clutterlab/compute/cutout"
	"clutterlab/compute/grid"
	"clutterlab/compute/parallel"
	"clutterlab/model/imagefile"
	"clutterlab/model/scenario"
)

// cropMargin is how far outside a box its background is read. People draw boxes tight, on the target's own edge.
const cropMargin = 2

type cutoutKey struct {
	source     source
	class      string
	background scenario.Background
}

// readImages is read for a target: a crop is cut out of its background.
func (l *Lab) readImages(ctx context.Context, key, path string, background scenario.Background) (*stack, error) {
	if !scenario.IsFile(path) || !imagefile.IsCrop(l.Files, path) {
		return l.read(ctx, key, path)
	}
	s, err := memoInLane(ctx, l, cutoutKey{l.source(path), "", background}, l.sizeOf(path), func() (*stack, int64, error) {
		s, size, err := l.readStack(ctx, path, cropMargin)
		if err != nil {
			return nil, 0, err
		}
		s.origin.Cutout = true
		s.extent = scenario.Size{H: s.images[0].H - 2*cropMargin, W: s.images[0].W - 2*cropMargin}
		if s.diameter = math.Hypot(float64(s.extent.H), float64(s.extent.W)); s.diameter > scenario.MaxSide {
			return nil, 0, about(path, tooLarge(scenario.Size{H: int(s.diameter), W: int(s.diameter)}))
		}
		return s, size, parallel.For(ctx, len(s.images), func(_, i int) error {
			s.images[i] = lift(s.images[i], background)
			return nil
		})
	})
	return s, about(key, err)
}

// lift takes the background off a crop that has its margin, and leaves no step at its edge.
func lift(crop grid.Grid, background scenario.Background) grid.Grid {
	if background.Border {
		return cutout.Lift(crop)
	}
	return cutout.Fade(crop, background.Level, cropMargin)
}
