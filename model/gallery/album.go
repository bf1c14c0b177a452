// Package gallery shows a trained network at work: its response to one image after another, its mistakes, its
// training, and its ROC beside the GLRT's. All work goes through a [study.Lab], whose users share what is equal.
package gallery

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"clutterlab/compute/tcrnet"
	"clutterlab/model/detector"
	"clutterlab/model/imagefile"
	"clutterlab/model/labels"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
	"clutterlab/model/synth"
	"clutterlab/model/weights"
)

// Separator stands between several paths of images.
const Separator = " | "

// Source names a model and the images to show it.
type Source struct {
	Model  string
	Images string  // Chips, Frames, or files and folders joined by Separator.
	Class  string  // The labels that are targets, with commas between. If empty, the model's, or else the commonest.
	Range  float64 // Of every file, in metres. If 0, each folder's ranges.csv decides.
}

// Album is a model and a list of images, which are loaded only as they are looked at. It never changes.
type Album struct {
	Source
	Network *tcrnet.Model
	// Labelled is the numbers of the images that have labels, from 0.
	Labelled []int
	// Classes are the targets, and Ignore what is neither target nor clutter.
	Classes, Ignore []string
	// Folder is the one labelled folder that holds all the images, if there is one.
	Folder string

	lab     *study.Lab
	entries []entry
}

type entry struct {
	detector.Frame
	labelled bool
	stacked  int // Its place in a file of several images, from 1.
	pixels   float64
}

// Open reads a source's model, and the names, labels and ranges of its images.
func Open(ctx context.Context, lab *study.Lab, source Source) (*Album, error) {
	if err := CheckImages(lab.Files, source.Images); err != nil {
		return nil, err
	}
	network, err := load(ctx, lab, source.Model)
	if err != nil {
		return nil, err
	}
	type key struct {
		Source
		network *tcrnet.Model
		stamp   int64
	}
	k, paths := key{Source: source, network: network}, strings.Split(source.Images, Separator)
	for _, path := range paths {
		k.stamp += lab.Stamp(path)
	}
	return study.Shared(ctx, lab, k, func() (*Album, int64, error) {
		a := &Album{Source: source, Network: network, lab: lab}
		if count, generated := generatedCounts[source.Images]; generated {
			a.Classes, a.entries = []string{synth.Class}, slices.Repeat([]entry{{labelled: true}}, count)
		} else if err := a.list(ctx, paths); err != nil {
			return nil, 0, err
		}
		for i, e := range a.entries {
			if e.labelled {
				a.Labelled = append(a.Labelled, i)
			}
		}
		const bytesPerEntry = 400
		return a, bytesPerEntry * int64(len(a.entries)), nil
	})
}

// CheckImages reports, without reading pixels or labels, a path in a source's Images that leads to no image.
func CheckImages(fsys fs.FS, images string) error {
	if generatedCounts[images] > 0 {
		return nil
	}
	for path := range strings.SplitSeq(images, Separator) {
		if _, builtin := scenario.Builtin(path); builtin {
			return fmt.Errorf("%s: name files and folders, or else %s or %s alone", path, Chips, Frames)
		}
		found, err := imagefile.List(fsys, path)
		if err == nil && len(found) == 1 {
			_, _, err = imagefile.Count(fsys, found[0])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func load(ctx context.Context, lab *study.Lab, name string) (*tcrnet.Model, error) {
	type key struct {
		name  string
		stamp int64
	}
	return study.Shared(ctx, lab, key{name, lab.Stamp(name)}, func() (m *tcrnet.Model, size int64, err error) {
		if m, err = weights.Load(lab.Files, name); err != nil {
			return nil, 0, err
		}
		for _, array := range m.Net.Arrays() {
			size += 16 * int64(len(array.Data)) // With the copies that are made ready to run.
		}
		return m, size, nil
	})
}

// Len returns the number of images, which is at least 1.
func (a *Album) Len() int { return len(a.entries) }

// Generated reports whether the images are rendered scenes, and not files.
func (a *Album) Generated() bool { return generatedCounts[a.Images] > 0 }

func (a *Album) list(ctx context.Context, paths []string) error {
	var frames []labels.Frame
	for _, path := range paths {
		found, err := labels.Read(a.lab.Files, path)
		if err != nil {
			return err
		}
		frames = append(frames, found...)
	}
	if err := a.chooseClasses(labels.Count(frames)); err != nil {
		return err
	}
	if info, err := fs.Stat(a.lab.Files, a.Images); err == nil && info.IsDir() && a.Classes != nil {
		a.Folder = a.Images
	}
	for _, f := range frames {
		// A file that cannot be read stays in the list, and says what is wrong with it when it is looked at.
		images, pixels, _ := imagefile.Count(a.lab.Files, f.Path)
		e := entry{Frame: detector.Frame{Path: f.Path, Range: cmp.Or(a.Range, f.Range)}, pixels: pixels}
		if images <= 1 { // Labels belong to one image, not to a stack.
			e.labelled, e.Truth = f.Labelled, detector.Truth(f.Objects, a.Classes, a.Ignore)
			a.entries = append(a.entries, e)
		}
		for e.stacked = 1; images > 1 && e.stacked <= images; e.stacked++ {
			a.entries = append(a.entries, e)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// chooseClasses keeps to the classes that the model was taught, if the labels have them.
// For any other choice of targets, all that is labelled otherwise is ignored.
func (a *Album) chooseClasses(count map[string]int) error {
	present := slices.Sorted(maps.Keys(count))
	among := func(names []string, wanted bool) []string {
		return slices.DeleteFunc(slices.Clone(present), func(class string) bool {
			return labels.Object{Class: class}.Is(names...) != wanted
		})
	}
	switch taught := among(a.Network.Classes, true); {
	case len(present) == 0:
		return nil
	case a.Class != "":
		for class := range strings.SplitSeq(a.Class, ",") {
			if len(among([]string{class}, true)) == 0 {
				return fmt.Errorf("%s: nothing is labelled %q: the classes are %s", a.Images, class, strings.Join(present, ", "))
			}
		}
		a.Classes = among(strings.Split(a.Class, ","), true)
	case len(taught) > 0:
		a.Classes, a.Ignore = taught, among(a.Network.Ignore, true)
		return nil
	default:
		a.Classes = []string{slices.MaxFunc(present, func(x, y string) int { return count[x] - count[y] })}
	}
	a.Ignore = among(a.Classes, false)
	return nil
}
