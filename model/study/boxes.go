package study

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"clutterlab/compute/cutout"
	"clutterlab/compute/grid"
	"clutterlab/compute/parallel"
	"clutterlab/model/imagefile"
	"clutterlab/model/labels"
	"clutterlab/model/scenario"
)

// boxPixels bounds the chips that are cut from labels, at 128 MiB or less. Past it, boxes are taken at even steps.
func (l *Lab) boxPixels() int64 { return min(1<<24, l.limits.Memory/32) }

// readSignatures returns a hypothesis's example chips: the boxes of a class, where the images are labelled frames.
func (l *Lab) readSignatures(ctx context.Context, prefix string, h scenario.Hypothesis) (*stack, error) {
	key, path := prefix+"signatures", h.Signatures
	if !scenario.IsFile(path) || imagefile.IsCrop(l.Files, path) {
		return l.readImages(ctx, key, path, h.Background)
	}
	type boxesKey cutoutKey
	s, err := memo(ctx, l.cache, boxesKey{l.source(path), h.Class, h.Background}, func() (*stack, int64, error) {
		frames, err := labels.Read(l.Files, path)
		classes := labels.Classes(frames)
		switch {
		case h.Class == "" && len(classes) == 0: // These are chips, whatever else lies beside them.
			return nil, 0, nil
		case err != nil:
			return nil, 0, err
		case h.Class == "" && len(classes) == 1:
			h.Class = classes[0]
		case len(classes) == 0:
			return nil, 0, fmt.Errorf("%s has no labelled boxes, so none of the class %q; clear %sclass to take its images whole", path, h.Class, prefix)
		case !(labels.Object{Class: h.Class}).Is(classes...):
			return nil, 0, fmt.Errorf("%s is labelled; set %sclass to one of %.200s", path, prefix, strings.Join(classes, ", "))
		}
		s, err := inLane(ctx, l, 3*8*l.boxPixels(), func() (*stack, error) { return l.cutBoxes(ctx, frames, h) })
		if err != nil {
			return nil, 0, about(path, err)
		}
		return s, bytesOf(s.images...), nil
	})
	if s == nil && err == nil {
		return l.read(ctx, key, path)
	}
	return s, about(key, err)
}

// sighting is one labelled box, and what is cut from it.
type sighting struct {
	grid.Box
	frame int
	cut   imagefile.Image // With its margin, at the common scale. It is empty if the frame's edge cuts the box.
}

func (s sighting) length() float64 { return max(s.Right-s.Left, s.Bottom-s.Top) }

// sightings returns the boxes of a class. A labelled centre is given a box, which is larger the nearer it is.
func sightings(frames []labels.Frame, class string) (all []sighting) {
	usualRange := median(frames, func(f labels.Frame) float64 { return f.Range })
	for i, frame := range frames {
		for _, o := range frame.Objects {
			s := sighting{Box: o.Box, frame: i}
			if s.length() < 1 {
				half := usualSide / 2.0
				if frame.Range > 0 && usualRange > 0 {
					half *= usualRange / frame.Range
				}
				s.Box = grid.Box{Left: o.Left - half, Top: o.Top - half, Right: o.Left + half, Bottom: o.Top + half}
			}
			if o.Is(class) {
				all = append(all, s)
			}
		}
	}
	return all
}

func median[T any](items []T, value func(T) float64) float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// cutBoxes makes chips of the whole boxes of a class: all as long as the median one, and turned to one direction.
func (l *Lab) cutBoxes(ctx context.Context, frames []labels.Frame, h scenario.Hypothesis) (*stack, error) {
	all := sightings(frames, h.Class)
	length := math.Round(median(all, sighting.length))
	widest := int(length*math.Sqrt2) + 2*cropMargin + 1
	if widest > scenario.MaxSide {
		return nil, tooLarge(scenario.Size{H: widest, W: widest})
	}
	tried := make([]sighting, min(len(all), max(int(l.boxPixels())/(widest*widest), 1)))
	for i := range tried {
		tried[i] = all[i*len(all)/len(tried)]
	}
	if err := l.cutAll(ctx, frames, tried, length); err != nil {
		return nil, err
	}
	whole := slices.DeleteFunc(slices.Clone(tried), func(s sighting) bool { return s.cut.Data == nil })
	if len(whole) == 0 {
		return nil, fmt.Errorf("every box of the class %q is cut by the edge of its frame", h.Class)
	}
	// The slimmest boxes lie along an axis. Starting from one of them leaves the mean upright.
	slices.SortStableFunc(whole, func(a, b sighting) int { return cmp.Compare(len(a.cut.Data), len(b.cut.Data)) })
	first, fattest := len(whole)/10, whole[len(whole)-1].cut
	s := &stack{
		images:   make([]grid.Grid, len(whole)),
		diameter: math.Hypot(float64(fattest.H-2*cropMargin), float64(fattest.W-2*cropMargin)),
		origin: Origin{
			First: whole[first].cut, Images: len(whole), Cutout: true, Class: h.Class, Boxes: len(all), Cut: len(tried) - len(whole),
		},
	}
	side := int(math.Ceil(s.diameter))
	s.extent = scenario.Size{H: side, W: side}
	side += 2*cropMargin + (side+int(length))%2 // A box of the common length then lies exactly in the middle.
	parallel.Each(len(whole), func(_, i int) { s.images[i] = lift(whole[i].cut.Grid, h.Background).Centred(side, side) })
	return s, cutout.Align(ctx, s.images, first)
}

// cutAll reads each frame once, and holds only one for each core.
func (l *Lab) cutAll(ctx context.Context, frames []labels.Frame, sightings []sighting, length float64) error {
	byFrame := make([][]*sighting, len(frames))
	for i, s := range sightings {
		byFrame[s.frame] = append(byFrame[s.frame], &sightings[i])
	}
	var done atomic.Int64
	return parallel.For(ctx, len(frames), func(worker, i int) error {
		if n := done.Add(1); worker == 0 {
			l.report("Cutting boxes", int(n), len(frames))
		}
		if byFrame[i] == nil {
			return nil
		}
		frame, err := imagefile.ReadOne(l.Files, frames[i].Path)
		if err != nil {
			return err
		}
		for _, s := range byFrame[i] {
			s.cutFrom(frame, length)
		}
		return nil
	})
}

func (s *sighting) cutFrom(frame imagefile.Image, length float64) {
	const slack = 1 // Tools count from 0 or from 1, so a box that ends on the edge may seem a pixel short of it.
	if min(s.Left, s.Top, float64(frame.W)-s.Right, float64(frame.H)-s.Bottom) <= slack {
		return
	}
	step := s.length() / length
	pixels := func(extent float64) int { return max(int(math.Round(extent/step)), 1) + 2*cropMargin }
	h, w := pixels(s.Bottom-s.Top), pixels(s.Right-s.Left)
	x, y := s.Centre()
	dy, dx := float64(h)*step/2, float64(w)*step/2
	s.cut = frame
	s.cut.Grid = frame.Resample(grid.Box{Left: x - dx, Top: y - dy, Right: x + dx, Bottom: y + dy}, h, w, 1)
}
