// Package synth writes rendered scenes to disk: chips as one stack, and frames as a folder that training reads.
package synth

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"clutterlab/compute/grid"
	"clutterlab/compute/parallel"
	"clutterlab/compute/scene"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/labels"
)

// Class is the label of every vehicle in a frame, unless they are labelled by kind.
const Class = "vehicle"

const (
	maxCount       = 1_000_000
	maxStackPixels = 250_000_000 // A stack is held in memory, at about 20 bytes a pixel.

	// A frame's brightness is stored as 16-bit counts.
	countsAtGrass, countsPerUnit = 20000, 12000
)

// WriteChips renders the first count chips into a float32 .npy stack at path. progress is told how many are done,
// from any goroutine.
func WriteChips(ctx context.Context, path string, chips scene.Chips, count int, progress func(done int)) error {
	if err := chips.Check(); err != nil {
		return err
	}
	if most := min(maxCount, maxStackPixels/(chips.Height*chips.Width)); count < 1 || count > most {
		return fmt.Errorf("count must be from 1 to %d for chips of this size, got %d", most, count)
	}
	if !strings.EqualFold(filepath.Ext(path), ".npy") {
		return fmt.Errorf("%s: chips are written as one NumPy stack: end the name with .npy", path)
	}
	if err := files.CheckWritable(path); err != nil {
		return err
	}
	stack := make([]grid.Grid, count)
	err := each(ctx, count, progress, func(i int) error {
		stack[i] = chips.Render(i)
		return nil
	})
	if err != nil {
		return err
	}
	return imagefile.WriteNPY(path, stack)
}

// WriteFrames renders the first count frames into dir, which must be new or empty, as 16-bit PNG files with Pascal
// VOC labels and ranges.csv. It returns how many vehicles they hold. If it is stopped, the frames written so far are
// complete and listed.
func WriteFrames(ctx context.Context, dir string, frames scene.Frames, count int, byKind bool, progress func(done int)) (int, error) {
	if err := frames.Check(); err != nil {
		return 0, err
	}
	if count < 1 || count > maxCount {
		return 0, fmt.Errorf("count must be from 1 to %d, got %d", maxCount, count)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return 0, files.Named(dir, err)
	}
	if entries, err := os.ReadDir(dir); err != nil {
		return 0, files.Named(dir, err)
	} else if len(entries) > 0 {
		return 0, fmt.Errorf("%s: the folder is not empty, and its files would be replaced or mixed with the frames: name a new one", dir)
	}
	written := make([]labels.Frame, count)
	stopped := each(ctx, count, progress, func(i int) (err error) {
		written[i], err = writeFrame(filepath.Join(dir, fmt.Sprintf("frame-%06d.png", i)), frames.Render(i), byKind)
		return err
	})
	written = slices.DeleteFunc(written, func(f labels.Frame) bool { return f.Path == "" })
	if len(written) == 0 {
		return 0, stopped
	}
	vehicles := 0
	for _, f := range written {
		vehicles += len(f.Objects)
	}
	return vehicles, errors.Join(stopped, labels.WriteRanges(dir, written))
}

func writeFrame(path string, frame scene.Frame, byKind bool) (labels.Frame, error) {
	labelled := labels.Frame{Path: path, Range: frame.Range, Labelled: true}
	for _, target := range frame.Targets {
		b := target.Box
		object := labels.Object{Class: Class, Box: grid.Box{
			Left: math.Round(b.Left), Top: math.Round(b.Top), Right: math.Round(b.Right), Bottom: math.Round(b.Bottom),
		}}
		if byKind {
			object.Class = target.Name
		}
		labelled.Objects = append(labelled.Objects, object)
	}
	counts := frame.Image.Map(func(v float64) float64 { return min(max(countsAtGrass+countsPerUnit*v, 0), math.MaxUint16) })
	if err := labels.WriteVOC(labelled, counts.H, counts.W); err != nil { // First, so that no picture lacks its labels.
		return labels.Frame{}, err
	}
	if err := imagefile.WritePNG(path, counts); err != nil {
		return labels.Frame{}, err
	}
	return labelled, nil
}

func each(ctx context.Context, count int, progress func(done int), body func(i int) error) error {
	var done atomic.Int64
	return parallel.For(ctx, count, func(_, i int) error {
		defer func() { progress(int(done.Add(1))) }()
		return body(i)
	})
}
