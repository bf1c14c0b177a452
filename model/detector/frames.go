// Package detector trains, runs and evaluates the detectors of [tcrnet] over files and folders of frames.
package detector

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"

	"clutterlab/compute/parallel"
	"clutterlab/compute/tcrnet"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/labels"
)

// Frame is an image file, not yet loaded.
type Frame struct {
	Path  string
	Range float64 // In metres, or 0 if unknown.
	Truth tcrnet.Truth
}

// Find returns the frames in files and folders, without their labels. They are all at the range metres or, if that
// is 0 and the model needs ranges, at those in their folders' ranges.csv.
func Find(fsys fs.FS, m *tcrnet.Model, paths []string, metres float64) ([]Frame, error) {
	var frames []Frame
	for _, path := range paths {
		if metres == 0 && m.ReferenceRange > 0 {
			found, err := labels.ReadRanges(fsys, path)
			if err != nil {
				return nil, err
			}
			for _, f := range found {
				frames = append(frames, Frame{Path: f.Path, Range: f.Range})
			}
			continue
		}
		found, err := imagefile.List(fsys, path)
		if err != nil {
			return nil, err
		}
		for _, file := range found {
			frames = append(frames, Frame{Path: file, Range: metres})
		}
	}
	return frames, nil
}

// Set is the labelled frames of a folder.
type Set struct {
	Frames []Frame
	// Unlabelled counts the frames left out because they have no label file: they may hold targets.
	Unlabelled int
}

// ReadSet returns a folder's labelled frames. Objects of the given classes are targets, each of which must occur;
// those of the classes in ignore are neither target nor clutter.
func ReadSet(fsys fs.FS, dir string, classes, ignore []string) (Set, error) {
	found, err := labels.Read(fsys, dir)
	if err != nil {
		return Set{}, err
	}
	return newSet(dir, found, classes, ignore, classes)
}

// newSet sorts the objects of frames into targets and ignored ones. Each class in needed must occur.
func newSet(dir string, found []labels.Frame, classes, ignore, needed []string) (Set, error) {
	var set Set
	present := labels.Classes(found)
	if len(present) == 0 {
		return set, fmt.Errorf("%s: no frame has a labelled object: put Pascal VOC, COCO, YOLO or CSV labels beside the frames", dir)
	}
	for _, class := range needed {
		if !(labels.Object{Class: class}).Is(present...) {
			return set, fmt.Errorf("%s: nothing is labelled %q: the classes are %s", dir, class, strings.Join(present, ", "))
		}
	}
	for _, f := range found {
		if !f.Labelled {
			set.Unlabelled++
			continue
		}
		set.Frames = append(set.Frames, Frame{f.Path, f.Range, Truth(f.Objects, classes, ignore)})
	}
	return set, nil
}

// Truth sorts a frame's objects into targets, which are those of the given classes, and ignored ones.
func Truth(objects []labels.Object, classes, ignore []string) (truth tcrnet.Truth) {
	for _, o := range objects {
		if o.Is(classes...) {
			truth.Targets = append(truth.Targets, o.Box)
		} else if o.Is(ignore...) {
			truth.Ignored = append(truth.Ignored, o.Box)
		}
	}
	return truth
}

// Targets returns the number of targets in the set.
func (s Set) Targets() int {
	n := 0
	for _, f := range s.Frames {
		n += len(f.Truth.Targets)
	}
	return n
}

// size is a frame's pixels as stored and as prepared.
type size struct{ stored, prepared int }

// measure reads the frames' headers, so that a wrong file or range is found before any long work.
func measure(ctx context.Context, fsys fs.FS, p tcrnet.Preprocessing, frames []Frame) ([]size, error) {
	sizes := make([]size, len(frames))
	return sizes, each(ctx, len(frames), func(i int) error {
		h, w, _, err := imagefile.Header(fsys, frames[i].Path)
		if err != nil {
			return err
		}
		scaledH, scaledW, err := p.Size(h, w, frames[i].Range)
		if errors.Is(err, tcrnet.ErrNoRange) {
			err = fmt.Errorf("%w: put a ranges.csv (image,range) beside it, or give --range in metres (%g keeps its size)", err, p.ReferenceRange)
		}
		sizes[i] = size{h * w, scaledH * scaledW}
		return files.Named(frames[i].Path, err)
	})
}

// each runs body on all cores. Of several errors it returns the first in order.
func each(ctx context.Context, n int, body func(i int) error) error {
	errs := make([]error, n)
	err := parallel.For(ctx, n, func(_, i int) error {
		errs[i] = body(i)
		return errs[i]
	})
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	return err
}

// inGroups calls work with runs of frames that are small enough to be in memory at once.
func inGroups(sizes []size, work func(from, to int) error) error {
	const mostPixels, mostFrames = 16_000_000, 256
	for from := 0; from < len(sizes); {
		to, pixels := from, 0
		for ; to < min(len(sizes), from+mostFrames); to++ {
			if pixels += sizes[to].stored + sizes[to].prepared; pixels > mostPixels && to > from {
				break
			}
		}
		if err := work(from, to); err != nil {
			return err
		}
		if sizes[from].stored+sizes[from].prepared > mostPixels {
			runtime.GC() // Left to itself, the collector would let a second such frame in beside the first.
		}
		from = to
	}
	return nil
}
