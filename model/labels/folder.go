package labels

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"clutterlab/compute/parallel"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
)

// folder is a set of frames being read, and the places around them where labels may be.
type folder struct {
	fsys      fs.FS
	frames    []Frame
	files     []string // The base name of each frame's file.
	dir       string   // Holds the images.
	name      string   // Of the set: "train" for train/, train/images/ and images/train/.
	roots     []string // dir, and the folders above it that belong to the same data set.
	places    []string // Where label files may be, nearest first.
	listings  map[string][]string
	single    bool  // Whether one file was asked for, and not its folder.
	unmatched error // What to say if a label file among the images turns out to name none of them.
}

// labelFolders are the names under which tools keep label files.
var labelFolders = []string{"annotations", "labels"}

func openFolder(fsys fs.FS, path string) (*folder, error) {
	paths, err := imagefile.List(fsys, path)
	if err != nil {
		return nil, err
	}
	f := &folder{fsys: fsys, dir: filepath.Dir(imagefile.File(fsys, paths[0])), listings: map[string][]string{}}
	for _, path := range paths {
		f.frames = append(f.frames, Frame{Path: path})
		f.files = append(f.files, filepath.Base(imagefile.File(fsys, path)))
	}
	f.single = paths[0] == path
	parent, grandparent := filepath.Join(f.dir, ".."), filepath.Join(f.dir, "..", "..")
	f.name, f.roots = f.baseName(f.dir), []string{f.dir}
	f.places = append([]string{f.dir}, f.children(f.dir, labelFolders...)...)
	switch {
	case imagefile.IsImageFolder(f.name): // images/ beside labels/
		f.name, f.roots = f.baseName(parent), append(f.roots, parent)
		f.places = append(f.places, f.children(parent, labelFolders...)...)
	case imagefile.IsImageFolder(f.baseName(parent)): // images/train/ and labels/train/
		f.roots = append(f.roots, parent, grandparent)
		for _, labels := range f.children(grandparent, labelFolders...) {
			f.places = append(f.places, f.children(labels, fold(f.name))...)
		}
	}
	return f, nil
}

// baseName returns a folder's own name, also when its path is "." or "..".
func (f *folder) baseName(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil && f.fsys == files.Disk {
		dir = absolute
	}
	return filepath.Base(dir)
}

// list returns the paths in dir that are not hidden. A folder that cannot be listed holds no labels.
func (f *folder) list(dir string) []string {
	paths, known := f.listings[dir]
	if !known {
		entries, _ := fs.ReadDir(f.fsys, dir)
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
		f.listings[dir] = paths
	}
	return paths
}

// children returns the paths in dir that have one of the lower-case names, in any letter case.
func (f *folder) children(dir string, names ...string) []string {
	return keep(f.list(dir), func(path string) bool { return slices.Contains(names, fold(filepath.Base(path))) })
}

// withExtension returns the paths in dirs that end in one of the lower-case extensions.
func (f *folder) withExtension(dirs []string, extensions ...string) []string {
	var paths []string
	for _, dir := range dirs {
		paths = append(paths, keep(f.list(dir), func(path string) bool {
			return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
		})...)
	}
	return paths
}

func keep(paths []string, wanted func(string) bool) []string {
	var kept []string
	for _, path := range paths {
		if wanted(path) {
			kept = append(kept, path)
		}
	}
	return kept
}

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

// ownFiles returns, for each frame not yet labelled, the nearest file with its name and the given extension, or "".
func (f *folder) ownFiles(extension string) []string {
	exact, folded := map[string]string{}, map[string]string{}
	for _, path := range slices.Backward(f.withExtension(f.places, extension)) {
		name := stem(filepath.Base(path))
		exact[name], folded[fold(name)] = path, path
	}
	paths := make([]string, len(f.frames))
	for i, file := range f.files {
		for _, path := range []string{exact[stem(file)], folded[fold(stem(file))], folded[fold(file)]} {
			if paths[i] == "" && !f.frames[i].Labelled {
				paths[i] = path
			}
		}
	}
	return paths
}

// readEach calls read with the text of each frame's own file. Of several errors it returns the first in order.
func (f *folder) readEach(paths []string, read func(frame *Frame, path, text string) error) error {
	errs := make([]error, len(paths))
	err := parallel.For(context.Background(), len(paths), func(_, i int) error {
		if paths[i] == "" {
			return nil
		}
		var text string
		if text, errs[i] = files.ReadText(f.fsys, paths[i]); errs[i] == nil {
			errs[i] = read(&f.frames[i], paths[i], text)
		}
		return errs[i]
	})
	for _, first := range errs {
		if first != nil {
			return first
		}
	}
	return err
}
