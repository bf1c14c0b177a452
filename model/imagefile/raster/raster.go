// Package raster holds what the image formats have in common: sample types, limits, orientation, and the block of
// frames that a header describes.
package raster

import (
	"errors"
	"fmt"
	"io"

	"clutterlab/compute/grid"
)

// The limits on what is read at once. A pixel takes 8 bytes in memory.
const (
	MaxFramePixels = 100_000_000
	MaxStackPixels = 500_000_000
	MaxFrames      = 1_000_000
)

// Errors that several formats share.
var (
	ErrCutOff  = errors.New("the file is cut off: copy or save it again")
	ErrComplex = errors.New("holds complex numbers: save their real part or magnitude")
)

// Block is a run of frames of one size, known from a file's header and not yet loaded.
type Block struct {
	Frames, H, W int // Of the upright frames.
	Sample       Sample
	Orientation  Orientation // How the frames are stored. Load has already applied it.
	// Load reads the frames. Call it at most once, after Check, while the file is open.
	Load func() ([]grid.Grid, error)
}

// Check refuses blocks that are empty or pass the limits.
func Check(blocks ...Block) error {
	var frames, pixels float64 // A header's sizes may overflow an int.
	for _, b := range blocks {
		if b.Frames < 1 || b.H < 1 || b.W < 1 {
			return fmt.Errorf("holds no pixels: its size is %d×%d×%d", b.Frames, b.H, b.W)
		}
		each := float64(b.H) * float64(b.W)
		if each > MaxFramePixels {
			return fmt.Errorf("a frame %d wide and %d high is past the limit of %d megapixels: crop or shrink it",
				b.W, b.H, MaxFramePixels/1_000_000)
		}
		frames += float64(b.Frames)
		pixels += float64(b.Frames) * each
	}
	if frames > MaxFrames || pixels > MaxStackPixels {
		return fmt.Errorf("%.0f frames with %.0f megapixels in all are past the limit of %d frames or %d megapixels at once: use fewer",
			frames, pixels/1e6, MaxFrames, MaxStackPixels/1_000_000)
	}
	return nil
}

// Pixels returns the number of pixels in a block that passed Check.
func (b Block) Pixels() int64 { return int64(b.Frames) * int64(b.H) * int64(b.W) }

// MaxInflation bounds how many bytes one byte of deflate data can stand for.
const MaxInflation = 1032

// Explain returns ErrCutOff for an early end of input, and any other error as it is.
func Explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrCutOff
	}
	return err
}

// The shares of each colour in brightness, from ITU-R BT.601. As whole numbers they leave a grey exactly as it was.
const (
	RedShare   = 299
	GreenShare = 587
	BlueShare  = 114
	AllShares  = RedShare + GreenShare + BlueShare
)

// Luma returns the brightness of a colour.
func Luma(r, g, b float64) float64 { return (RedShare*r + GreenShare*g + BlueShare*b) / AllShares }

// Verify reads the padding that may end a compressed stream, so that its checksum is compared.
func Verify(r io.Reader) error {
	if _, err := io.Copy(io.Discard, io.LimitReader(r, 64)); err != nil {
		return fmt.Errorf("the compressed data is damaged or cut off: %w", err)
	}
	return nil
}
