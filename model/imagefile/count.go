package imagefile

import "io/fs"

// Count returns how many images Read gives for a path that names one file, and how many pixels it loads for them.
// It reads only the header.
func Count(fsys fs.FS, path string) (images int, pixels float64, err error) {
	s := parse(fsys, path)
	blocks, err := s.headers(fsys)
	for _, b := range blocks {
		images, pixels = images+b.Frames, pixels+float64(b.Frames)*float64(b.H)*float64(b.W)
	}
	if s.frame != "" {
		images = min(images, 1)
	}
	return images, pixels, err
}
