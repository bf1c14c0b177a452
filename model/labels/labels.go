// Package labels finds and reads what is known about a folder of frames: boxes in Pascal VOC, COCO, YOLO or CSV
// form, and ranges.
package labels

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"clutterlab/compute/grid"
	"clutterlab/model/imagefile"
)

// Object is a labelled thing, in pixels of the upright image. A labelled centre is a box of no size.
type Object struct {
	Class string
	grid.Box
}

// Is reports whether the object is of one of the classes, whatever their letter case.
func (o Object) Is(classes ...string) bool {
	return slices.ContainsFunc(classes, func(class string) bool { return class == o.Class || fold(class) == fold(o.Class) })
}

// Frame is an image file with its labels.
type Frame struct {
	Path    string
	Objects []Object
	// Labelled tells a frame known to hold nothing from one that nobody has labelled.
	Labelled bool
	Range    float64 // In metres, or 0 if the folder gives no ranges.
}

// Read returns the frames of a folder in natural order, or the one frame that path names, with their labels and
// ranges. It loads no pixels. A frame labelled in several forms takes the first of VOC, COCO, YOLO and CSV.
func Read(fsys fs.FS, path string) ([]Frame, error) {
	return read(fsys, path, (*folder).readVOC, (*folder).readCOCO, (*folder).readYOLO, (*folder).readCSV, (*folder).checkMatched, (*folder).readRanges)
}

// ReadRanges is Read without the labels.
func ReadRanges(fsys fs.FS, path string) ([]Frame, error) {
	return read(fsys, path, (*folder).readRanges)
}

func read(fsys fs.FS, path string, steps ...func(*folder) error) ([]Frame, error) {
	f, err := openFolder(fsys, path)
	if err != nil {
		return nil, err
	}
	for _, step := range steps {
		if err := step(f); err != nil {
			return nil, err
		}
	}
	return f.frames, nil
}

// Count returns the number of objects of each class in frames, under the first spelling of its name.
func Count(frames []Frame) map[string]int {
	spelling, count := map[string]string{}, map[string]int{}
	for _, frame := range frames {
		for _, o := range frame.Objects {
			key := fold(o.Class)
			spelling[key] = cmp.Or(spelling[key], o.Class)
			count[spelling[key]]++
		}
	}
	return count
}

// Classes returns the sorted names of the classes in frames.
func Classes(frames []Frame) []string { return slices.Sorted(maps.Keys(Count(frames))) }

// fold returns the form in which names are compared. Accents are composed, as macOS stores them apart, and a
// no-break space is a space.
func fold(name string) string { return strings.ToLower(norm.NFKC.String(strings.TrimSpace(name))) }

var errNotUTF8 = errors.New("is not UTF-8 text: save it as UTF-8")

// unnamedClass is the class of objects whose file gives none.
const unnamedClass = "target"

// newObject checks a box given by two opposite corners.
func newObject(class string, x0, y0, x1, y1 float64) (Object, error) {
	if class = strings.TrimSpace(class); class == "" {
		class = unnamedClass
	}
	const farthest = 1e9
	if !(max(math.Abs(x0), math.Abs(y0), math.Abs(x1), math.Abs(y1)) <= farthest) {
		return Object{}, fmt.Errorf("(%g, %g) to (%g, %g) is not a box in pixels", x0, y0, x1, y1)
	}
	return Object{class, grid.Box{Left: min(x0, x1), Top: min(y0, y1), Right: max(x0, x1), Bottom: max(y0, y1)}}, nil
}

// anyLabelled reports whether some frame has labels, and allLabelled whether every one has.
func (f *folder) anyLabelled() bool {
	return slices.ContainsFunc(f.frames, func(frame Frame) bool { return frame.Labelled })
}

func (f *folder) allLabelled() bool {
	return !slices.ContainsFunc(f.frames, func(frame Frame) bool { return !frame.Labelled })
}

// label gives a frame the objects from the file source, which says that they were drawn on an image of h×w pixels
// (zero if it does not say). That size shows whether the labelling tool ignored a sideways EXIF orientation.
func (f *folder) label(frame *Frame, source string, objects []Object, h, w float64) error {
	frame.Objects, frame.Labelled = objects, true
	if h <= 0 || w <= 0 || len(objects) == 0 {
		return nil
	}
	imageH, imageW, orientation, err := imagefile.Header(f.fsys, imagefile.File(f.fsys, frame.Path))
	switch {
	case err != nil:
		return err
	case h == float64(imageH) && w == float64(imageW):
	case h == float64(imageW) && w == float64(imageH) && orientation.Sideways():
		for i, o := range objects {
			objects[i].Box = orientation.UprightBox(o.Box, imageH, imageW)
		}
	default:
		return fmt.Errorf("%s: labels an image %g wide and %g high, but %s is %d wide and %d high: correct the size, and the boxes if the image was resized",
			source, w, h, frame.Path, imageW, imageH)
	}
	return nil
}
