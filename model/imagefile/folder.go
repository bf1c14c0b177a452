package imagefile

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"clutterlab/model/files"
)

// IsImage reports whether a file's name is that of an image or a matrix, and not of a hidden, label or range file.
func IsImage(name string) bool {
	name = strings.ToLower(filepath.Base(name))
	if strings.HasPrefix(name, ".") {
		return false
	}
	if extension(name) == ".csv" {
		return name != "ranges.csv" && !strings.Contains(name, "label") && !strings.Contains(name, "annotation")
	}
	return slices.ContainsFunc(formats, func(f format) bool { return slices.Contains(f.extensions, extension(name)) })
}

// IsImageFolder reports whether a folder's name is one that labelling tools keep their images under.
func IsImageFolder(name string) bool {
	return slices.Contains([]string{"images", "jpegimages", "data", "obj_train_data"}, strings.ToLower(name))
}

// List returns the paths of the image files in a folder, in natural order, without opening them. For a file it
// returns the path itself. CSV files count only where there is no other image, and a folder with no image stands for
// its sub-folder of images.
func List(fsys fs.FS, path string) ([]string, error) {
	sources, err := expand(fsys, path)
	var paths []string
	for _, s := range sources {
		paths = append(paths, s.String())
	}
	return paths, err
}

// expand returns a source for each file at path, and at least one.
func expand(fsys fs.FS, path string) ([]source, error) {
	s := parse(fsys, path)
	info, err := fs.Stat(fsys, s.file)
	if err != nil {
		return nil, files.Named(s.file, err)
	}
	if !info.IsDir() {
		return []source{s}, nil
	}
	paths, err := listFolder(fsys, s.file, true)
	sources := make([]source, len(paths))
	for i := range sources {
		s.file = paths[i]
		sources[i] = s
	}
	return sources, err
}

func listFolder(fsys fs.FS, dir string, descend bool) ([]string, error) {
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil {
		return nil, files.Named(dir, err)
	}
	var images, matrices, folders []string
	inner := ""
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		switch {
		case IsImageFolder(name) && descend:
			inner = path
		case entry.IsDir() && name[0] != '.':
			folders = append(folders, path)
		case !IsImage(name):
		case extension(name) == ".csv":
			matrices = append(matrices, path)
		default:
			images = append(images, path)
		}
	}
	switch {
	case len(images) > 0:
	case inner != "":
		return listFolder(fsys, inner, false)
	case len(matrices) > 0:
		images = matrices
	case len(folders) > 0:
		return nil, fmt.Errorf("%s: holds no images, only folders: name one, such as %s", dir, folders[0])
	default:
		return nil, fmt.Errorf("%s: holds no PNG, JPEG, TIFF, PGM, .npy, .npz, .mat or CSV images", dir)
	}
	slices.SortStableFunc(images, compareNatural)
	return images, nil
}

// compareNatural orders names as people count, so that frame2 comes before Frame10.
func compareNatural(a, b string) int {
	a, b = strings.ToLower(a), strings.ToLower(b)
	for a != "" && b != "" {
		numberA, restA := cutNumber(a)
		numberB, restB := cutNumber(b)
		order := cmp.Or(cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB))
		if restA == a || restB == b {
			order, restA, restB = cmp.Compare(a[0], b[0]), a[1:], b[1:]
		}
		if order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(a, b)
}

// cutNumber splits off the digits that start s, and drops their leading zeros.
func cutNumber(s string) (number, rest string) {
	end := 0
	for end < len(s) && '0' <= s[end] && s[end] <= '9' {
		end++
	}
	return strings.TrimLeft(s[:end], "0"), s[end:]
}
