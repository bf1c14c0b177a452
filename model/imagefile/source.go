package imagefile

import (
	"fmt"
	"image"
	"io/fs"
	"regexp"
	"strconv"

	"clutterlab/compute/grid"
	"clutterlab/model/files"
	"clutterlab/model/imagefile/raster"
)

// source is a path taken apart.
type source struct {
	file     string
	variable string
	frame    string // Digits, or empty for every frame.
	crop     string // With its brackets, or empty.
	margin   int    // Pixels around the crop that are read with it.
	admitInf bool
}

var (
	cropSuffix     = regexp.MustCompile(`(?s)^(.+)(\[[^\[\]/\\]*\])$`)
	frameSuffix    = regexp.MustCompile(`(?s)^(.+)#(\d+)$`)
	variableSuffix = regexp.MustCompile(`(?is)^(.+\.(?:mat|npz)):(.+)$`)
	cropNumbers    = regexp.MustCompile(`^\[ *(\d{1,9})[, ]+(\d{1,9})[, ]+(\d{1,9})[, ]+(\d{1,9}) *\]$`)
)

// parse takes the suffixes off a path, but stops at a file that really has such a name.
func parse(fsys fs.FS, path string) source {
	s := source{file: path}
	cut := func(suffix *regexp.Regexp) string {
		match := suffix.FindStringSubmatch(s.file)
		if match == nil {
			return ""
		}
		if _, err := fs.Stat(fsys, s.file); err == nil {
			return ""
		}
		s.file = match[1]
		return match[2]
	}
	s.crop = cut(cropSuffix)
	s.frame = cut(frameSuffix)
	s.variable = cut(variableSuffix)
	return s
}

// File returns the file or folder that path refers to, without any variable, frame or crop.
func File(fsys fs.FS, path string) string { return parse(fsys, path).file }

// IsCrop reports whether path ends in a crop.
func IsCrop(fsys fs.FS, path string) bool { return parse(fsys, path).crop != "" }

// String puts the path together again.
func (s source) String() string {
	path := s.file
	if s.variable != "" {
		path += ":" + s.variable
	}
	if s.frame != "" {
		path += "#" + s.frame
	}
	return path + s.crop
}

// headers returns the file's blocks, which can no longer be loaded.
func (s source) headers(fsys fs.FS) (headers []raster.Block, err error) {
	err = withBlocks(fsys, s.file, s.variable, func(blocks []raster.Block) error {
		for _, b := range blocks {
			b.Load = nil
			headers = append(headers, b)
		}
		return nil
	})
	return headers, files.Named(s.file, err)
}

// read loads the chosen frames of one file, and crops and checks them.
func (s source) read(fsys fs.FS) ([]Image, error) {
	images, err := s.load(fsys)
	if err != nil {
		return nil, files.Named(s.file, err)
	}
	for i := range images {
		image := &images[i]
		frame, corner := image.Grid, [2]int{}
		if s.crop != "" {
			image.Grid, corner, err = crop(frame, s.crop)
		}
		if err == nil && image.Sample.Float {
			err = checkFinite(image.Grid, s.admitInf)
		}
		if err != nil {
			return nil, files.Named(image.Name, err)
		}
		if s.margin > 0 {
			image.Grid = surround(image.Grid, frame, corner, s.margin)
		}
	}
	return images, nil
}

// surround adds a margin to a part of a frame. Where the frame has no number to give, the part's edge is repeated.
func surround(part, frame grid.Grid, corner [2]int, margin int) grid.Grid {
	within := func(i, size int) int { return min(max(i-margin, 0), size-1) }
	return grid.FromFunc(part.H+2*margin, part.W+2*margin, func(y, x int) float64 {
		if v := frame.At(within(corner[0]+y, frame.H), within(corner[1]+x, frame.W)); v-v == 0 {
			return v
		}
		return part.At(within(y, part.H), within(x, part.W))
	})
}

func (s source) load(fsys fs.FS) ([]Image, error) {
	var images []Image
	err := withBlocks(fsys, s.file, s.variable, func(blocks []raster.Block) error {
		for _, block := range blocks {
			frames, err := block.Load()
			if err != nil {
				return err
			}
			for _, frame := range frames {
				images = append(images, Image{Grid: frame, Name: s.String(), Sample: block.Sample})
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if s.frame != "" {
		i, err := strconv.Atoi(s.frame)
		if err != nil || i >= len(images) {
			return nil, fmt.Errorf("has no frame %s: its frames are 0 to %d", s.frame, len(images)-1)
		}
		return []Image{images[i]}, nil
	}
	if len(images) > 1 {
		for i := range images {
			s.frame = strconv.Itoa(i)
			images[i].Name = s.String()
		}
	}
	return images, nil
}

// crop returns a part of g, and the row and column where it starts.
func crop(g grid.Grid, brackets string) (part grid.Grid, corner [2]int, err error) {
	var n [4]int
	if match := cropNumbers.FindStringSubmatch(brackets); match != nil {
		for i := range n {
			n[i], _ = strconv.Atoi(match[i+1]) // At most nine digits.
		}
	}
	x, y, w, h := n[0], n[1], n[2], n[3]
	if w == 0 || h == 0 {
		return g, corner, fmt.Errorf("write a crop as [x,y,width,height] in whole pixels from the top left, as in [0,0,%d,%d]", g.W, g.H)
	}
	if !image.Rect(x, y, x+w, y+h).In(image.Rect(0, 0, g.W, g.H)) {
		return g, corner, fmt.Errorf("the crop [x,y,width,height] leaves the image, which is %d wide and %d high", g.W, g.H)
	}
	return g.Crop(y, x, h, w), [2]int{y, x}, nil
}
