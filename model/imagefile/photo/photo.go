// Package photo reads PNG and JPEG files through the standard library, upright and in grey, and writes 16-bit PNG.
package photo

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"strings"

	"github.com/bep/imagemeta"

	"clutterlab/compute/grid"
	"clutterlab/model/imagefile/raster"
)

// OpenPNG reads the header of a PNG file.
func OpenPNG(file *io.SectionReader) ([]raster.Block, error) {
	return open(file, imagemeta.PNG, png.DecodeConfig, png.Decode)
}

// OpenJPEG reads the header of a JPEG file.
func OpenJPEG(file *io.SectionReader) ([]raster.Block, error) {
	return open(file, imagemeta.JPEG, jpeg.DecodeConfig, jpeg.Decode)
}

func open(file *io.SectionReader, format imagemeta.ImageFormat,
	header func(io.Reader) (image.Config, error), decode func(io.Reader) (image.Image, error),
) ([]raster.Block, error) {
	fromStart := func() *io.SectionReader { return io.NewSectionReader(file, 0, file.Size()) }
	config, err := header(fromStart())
	if err != nil {
		return nil, explain(err)
	}
	block := raster.Block{Frames: 1, Sample: raster.Sample{Bits: 8}, Orientation: orientation(fromStart(), format)}
	block.H, block.W = block.Orientation.Size(config.Height, config.Width)
	switch config.ColorModel {
	case color.Gray16Model, color.RGBA64Model, color.NRGBA64Model:
		block.Sample.Bits = 16
	}
	block.Load = func() ([]grid.Grid, error) {
		decoded, err := decode(fromStart())
		if err != nil {
			return nil, explain(err)
		}
		return []grid.Grid{block.Orientation.Upright(Grey(decoded))}, nil
	}
	return []raster.Block{block}, nil
}

func explain(err error) error {
	// The decoders tell of an early end only in words.
	for _, words := range []string{"EOF", "not enough pixel data", "short Huffman data"} {
		if strings.Contains(err.Error(), words) {
			return raster.ErrCutOff
		}
	}
	return fmt.Errorf("cannot be decoded (%w): save it again, or in another format", err)
}

// orientation returns the EXIF orientation. Damaged metadata counts as none, as it does in image viewers.
func orientation(file io.ReadSeeker, format imagemeta.ImageFormat) raster.Orientation {
	var found raster.Orientation
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: file, ImageFormat: format, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == "Orientation" && tag.Namespace == "IFD0" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			switch code := tag.Value.(type) {
			case uint16:
				found = raster.Orientation(code)
			case uint32:
				found = raster.Orientation(code)
			}
			return imagemeta.ErrStopWalking
		},
	})
	return found
}

// Grey returns the brightness of a decoded image in its own range of values. What is transparent is 0.
func Grey(decoded image.Image) grid.Grid {
	g := grid.New(decoded.Bounds().Dy(), decoded.Bounds().Dx())
	switch m := decoded.(type) {
	case *image.Gray:
		fill(g, m.Pix, m.Stride, 8, 1)
	case *image.YCbCr:
		fill(g, m.Y, m.YStride, 8, 1)
	case *image.Gray16:
		fill(g, m.Pix, m.Stride, 16, 1)
	case *image.RGBA: // The decoders use the premultiplied types for opaque images only.
		fill(g, m.Pix, m.Stride, 8, 4)
	case *image.NRGBA:
		fill(g, m.Pix, m.Stride, 8, 4)
	case *image.RGBA64:
		fill(g, m.Pix, m.Stride, 16, 4)
	case *image.NRGBA64:
		fill(g, m.Pix, m.Stride, 16, 4)
	case *image.Paletted:
		var levels [256]float64
		for i, c := range m.Palette {
			levels[i] = level(c)
		}
		fill(g, m.Pix, m.Stride, 8, 1)
		for i, index := range g.Data {
			g.Data[i] = levels[int(index)]
		}
	default:
		return grid.FromFunc(g.H, g.W, func(y, x int) float64 { return level(m.At(x, y)) })
	}
	return g
}

func level(c color.Color) float64 {
	r, g, b, _ := c.RGBA()
	return raster.Luma(float64(r), float64(g), float64(b)) / 257
}

// fill sets g from rows of big-endian grey or RGBA samples, and spoils pix.
func fill(g grid.Grid, pix []byte, stride, bits, channels int) {
	sample := raster.Sample{Bits: bits}
	sample.Swap(pix)
	if channels == 1 {
		for y := range g.H {
			sample.Decode(g.Row(y), pix[y*stride:])
		}
		return
	}
	_, opaque := sample.Limits()
	rgba := make([]float64, 4*g.W)
	for y := range g.H {
		sample.Decode(rgba, pix[y*stride:])
		row := g.Row(y)
		for x := range row {
			row[x] = raster.Luma(rgba[4*x], rgba[4*x+1], rgba[4*x+2]) * (rgba[4*x+3] / opaque)
		}
	}
}

// EncodePNG returns g as a 16-bit grey PNG. Values are rounded, and must then lie in 0..65535.
func EncodePNG(g grid.Grid) ([]byte, error) {
	m := image.NewGray16(image.Rect(0, 0, g.W, g.H))
	for i, v := range g.Data {
		rounded := math.Round(v)
		if !(0 <= rounded && rounded <= math.MaxUint16) {
			return nil, fmt.Errorf("the value %g at row %d, column %d does not fit the 0 to 65535 of a PNG", v, i/g.W, i%g.W)
		}
		binary.BigEndian.PutUint16(m.Pix[2*i:], uint16(rounded))
	}
	var out bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, m) // Noise gains little from more effort.
	return out.Bytes(), err
}
