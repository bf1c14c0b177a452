package imagefile

import (
	"clutterlab/compute/grid"
	"clutterlab/model/files"
	"clutterlab/model/imagefile/npy"
	"clutterlab/model/imagefile/photo"
)

// WriteNPY writes frames of one size as a float32 stack of shape [N,H,W].
func WriteNPY(path string, frames []grid.Grid) error {
	data, err := npy.Encode(frames)
	if err != nil {
		return files.Named(path, err)
	}
	return files.Write(path, data)
}

// WritePNG writes g as a 16-bit grey PNG. Values are rounded, and one outside 0..65535 is an error.
func WritePNG(path string, g grid.Grid) error {
	data, err := photo.EncodePNG(g)
	if err != nil {
		return files.Named(path, err)
	}
	return files.Write(path, data)
}
