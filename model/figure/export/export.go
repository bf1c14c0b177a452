// Package export saves a figure for a paper, as PNG, SVG or PDF, or its numbers as CSV. One figure always gives the
// same bytes.
package export

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"clutterlab/model/figure"
	"clutterlab/model/files"
)

const (
	pageWidth, pageHeight = 5.5 * vg.Inch, 4 * vg.Inch
	dotsPerInch           = 300
)

type encoder func(figure.Figure, *bytes.Buffer) error

func encoderFor(path string) (encoder, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		return encodeCSV, nil
	case ".png":
		return encodePNG, nil
	case ".svg":
		return encodeSVG, nil
	case ".pdf":
		return encodePDF, nil
	}
	return nil, fmt.Errorf("%s: end the name with .png, .svg, .pdf or .csv, to choose the figure's format", path)
}

// Check returns an error if Write could not save a figure at path, for its extension or for its folder.
func Check(path string) error {
	if _, err := encoderFor(path); err != nil {
		return err
	}
	return files.CheckWritable(path)
}

// Bytes returns the figure in the format that the extension of path names. It does not touch the disk.
func Bytes(f figure.Figure, path string) ([]byte, error) {
	encode, err := encoderFor(path)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = encode(f, &out)
	return out.Bytes(), files.Named(path, err)
}

// Write saves the figure at path, all or nothing, in the format that its extension names.
func Write(path string, f figure.Figure) error {
	data, err := Bytes(f, path)
	if err != nil {
		return err
	}
	return files.Write(path, data)
}

// pngPage shows where a character is missing from the font, which vgimg leaves blank.
type pngPage struct{ *vgimg.Canvas }

func (p pngPage) FillString(face font.Face, at vg.Point, text string) {
	p.Canvas.FillString(face, at, spellable(text))
}

func encodePNG(f figure.Figure, out *bytes.Buffer) error {
	page := vgimg.NewWith(vgimg.UseWH(pageWidth, pageHeight), vgimg.UseDPI(dotsPerInch))
	drawFigure(pngPage{page}, f)
	_, err := vgimg.PngCanvas{Canvas: page}.WriteTo(out)
	return err
}

func encodeSVG(f figure.Figure, out *bytes.Buffer) error {
	page := vgsvg.New(pageWidth, pageHeight)
	drawFigure(page, f)
	var svg strings.Builder
	if _, err := page.WriteTo(&svg); err != nil {
		return err
	}
	// A reader who lacks our font has one of these, whose letters are as wide.
	const family = `"font-family:Liberation Sans`
	_, err := strings.NewReplacer(family, family+",Arial,Helvetica,sans-serif").WriteString(out, svg.String())
	return err
}
