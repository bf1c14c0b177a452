// Package imagefile is the one reader of images and arrays. Values come as stored, never rescaled or clipped.
//
// A path names a file, or a folder of files in natural order. It may end in :NAME for a variable of a .mat or .npz
// file, then #N for one frame of a stack, counted from 0, then [x,y,w,h] for a crop. Every error names the file.
package imagefile

import (
	"context"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"clutterlab/compute/grid"
	"clutterlab/compute/parallel"
	"clutterlab/model/files"
	"clutterlab/model/imagefile/raster"
)

// Sample is the type in which a file stores its pixels.
type Sample = raster.Sample

// Image is one upright frame.
type Image struct {
	grid.Grid
	Name   string // A path that reads this frame alone.
	Sample Sample
}

// Grids returns the pixels of each image.
func Grids(images []Image) []grid.Grid {
	grids := make([]grid.Grid, len(images))
	for i, image := range images {
		grids[i] = image.Grid
	}
	return grids
}

// Read returns the images at path: at least one, and not always of one size. It refuses NaN and infinite pixels.
func Read(fsys fs.FS, path string) ([]Image, error) {
	return ReadContext(context.Background(), fsys, path)
}

// ReadContext is Read, which stops between the files of a folder when ctx ends.
func ReadContext(ctx context.Context, fsys fs.FS, path string) ([]Image, error) {
	sources, err := expand(fsys, path)
	if err != nil {
		return nil, err
	}
	if len(sources) == 1 {
		return sources[0].read(fsys)
	}
	blocks, err := fromEach(ctx, fsys, sources, source.headers)
	if err != nil {
		return nil, err
	}
	if err := raster.Check(blocks...); err != nil {
		return nil, files.Named(path, err)
	}
	return fromEach(ctx, fsys, sources, source.read)
}

// fromEach joins the results of get on every source. Of several errors it returns the first in order.
func fromEach[T any](ctx context.Context, fsys fs.FS, sources []source, get func(source, fs.FS) ([]T, error)) ([]T, error) {
	results, errs := make([][]T, len(sources)), make([]error, len(sources))
	err := parallel.For(ctx, len(sources), func(_, i int) error {
		results[i], errs[i] = get(sources[i], fsys)
		return errs[i]
	})
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		err = errs[i]
	}
	return slices.Concat(results...), err
}

// Each calls visit with the images at path in order, and holds only one file in memory.
func Each(fsys fs.FS, path string, visit func(Image) error) error {
	return EachAround(fsys, path, 0, visit)
}

// EachAround is Each, with a margin of so many pixels of its frame around every crop.
func EachAround(fsys fs.FS, path string, margin int, visit func(Image) error) error {
	sources, err := expand(fsys, path)
	if err != nil {
		return err
	}
	for _, s := range sources {
		s.margin = margin
		images, err := s.read(fsys)
		if err != nil {
			return err
		}
		for _, image := range images {
			if err := visit(image); err != nil {
				return err
			}
		}
	}
	return nil
}

// ReadOne is Read for a path that must hold a single image.
func ReadOne(fsys fs.FS, path string) (Image, error) { return readOne(fsys, path, false) }

// ReadSpectrum is ReadOne, but admits +Inf: the eigenvalue of a frequency that a detector ignores.
func ReadSpectrum(fsys fs.FS, path string) (Image, error) { return readOne(fsys, path, true) }

func readOne(fsys fs.FS, path string, admitInf bool) (Image, error) {
	sources, err := expand(fsys, path)
	if err != nil {
		return Image{}, err
	}
	if len(sources) > 1 {
		return Image{}, fmt.Errorf("%s: is a folder of %d images, but one is needed: name it, as in %s", path, len(sources), sources[0])
	}
	sources[0].admitInf = admitInf
	images, err := sources[0].read(fsys)
	if err != nil {
		return Image{}, err
	}
	if len(images) > 1 {
		return Image{}, fmt.Errorf("%s: is a stack of %d frames, but one is needed: choose it, as in %s", path, len(images), images[0].Name)
	}
	return images[0], nil
}

// Header returns the upright size and the orientation of a file's first frame, without loading it.
func Header(fsys fs.FS, path string) (h, w int, o raster.Orientation, err error) {
	blocks, err := parse(fsys, path).headers(fsys)
	if err != nil {
		return 0, 0, 0, err
	}
	return blocks[0].H, blocks[0].W, blocks[0].Orientation, nil
}

// checkFinite says where the first pixel that is not a number lies.
func checkFinite(g grid.Grid, admitInf bool) error {
	for i, v := range g.Data {
		if !(math.Abs(v) <= math.MaxFloat64) && !(admitInf && v > 0) {
			return fmt.Errorf("the pixel at row %d, column %d is %v: replace it with a finite number", i/g.W, i%g.W, v)
		}
	}
	return nil
}
