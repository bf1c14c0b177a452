package labels

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// setFiles returns the files with the given extension that may each label many frames. Of those that do not lie among
// the images, one that is named after a folder, as instances_val.json is after val/, belongs to that folder.
func (f *folder) setFiles(extension string) []string {
	parent := filepath.Join(f.dir, "..")
	ours := func(path string) bool { return namedAfter(path, f.name) }
	away := f.withExtension(f.places[1:], extension)
	for _, root := range f.roots[1:] {
		away = append(away, f.withExtension(append(f.children(root, labelFolders...), root), extension)...)
	}
	if len(f.roots) == 1 { // The folder above may be anything, so there only what names this one counts.
		away = slices.Concat(away, keep(f.withExtension([]string{parent}, extension), ours),
			f.withExtension(f.children(parent, labelFolders...), extension))
	}
	away = slices.DeleteFunc(prefer(away, ours), func(path string) bool {
		return !ours(path) && slices.ContainsFunc(splits, func(split string) bool { return namedAfter(path, split) }) &&
			slices.ContainsFunc(splits, func(split string) bool { return namedAfter(f.name, split) })
	})
	return append(f.withExtension([]string{f.dir}, extension), slices.Compact(slices.Sorted(slices.Values(away)))...)
}

// splits are the usual parts of a data set, whose images may have the same names.
var splits = []string{"train", "val", "valid", "validation", "test"}

// namedAfter reports whether the name of the file at path holds the words of name.
func namedAfter(path, name string) bool {
	words := func(name string) string {
		return " " + strings.Join(strings.FieldsFunc(fold(name), func(r rune) bool { return strings.ContainsRune("_-. ", r) }), " ") + " "
	}
	return strings.Contains(words(filepath.Base(path)), words(name))
}

// meantAsLabels reports whether a file's name says that it holds labels, so that it must not be passed over.
func meantAsLabels(path string) bool {
	name := fold(filepath.Base(path))
	return strings.Contains(name, "label") || strings.Contains(name, "annotation")
}

// noteNames remembers the first image that a label file among the images names, for checkMatched.
func (f *folder) noteNames(path, first string) {
	if f.unmatched == nil && filepath.Dir(path) == f.dir {
		f.unmatched = fmt.Errorf("%s: names none of the images beside it: it has %q where they have names like %q", path, first, f.files[0])
	}
}

func (f *folder) checkMatched() error {
	if f.single || f.anyLabelled() {
		return nil
	}
	return f.unmatched
}

// claims records which file of one form labelled each frame, so that two that disagree are noticed.
type claims map[int]string

// claim labels frame i as label does, unless an earlier form has.
func (f *folder) claim(c claims, i int, source string, objects []Object, h, w float64) error {
	frame := f.frames[i]
	if frame.Labelled && c[i] == "" {
		return nil
	}
	if err := f.label(&f.frames[i], source, objects, h, w); err != nil {
		return err
	}
	if frame.Labelled && !slices.Equal(frame.Objects, f.frames[i].Objects) {
		return fmt.Errorf("%s and %s label %s differently: move one away, or put the folder's name in the right one's", c[i], source, frame.Path)
	}
	c[i] = source
	return nil
}
