package export

import (
	"image/color"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// surface is the part of vg.Canvas that a figure needs. Lengths are points from the bottom left corner.
type surface interface {
	SetLineWidth(vg.Length)
	SetLineDash(pattern []vg.Length, offset vg.Length)
	SetColor(color.Color)
	Stroke(vg.Path)
	Fill(vg.Path)
	FillString(face font.Face, at vg.Point, text string)
	Push()
	Pop()
	Rotate(radians float64)
}

func rgb(hex uint32) color.Color {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// palette is from Okabe and Ito, for readers with any kind of colour vision: blue, orange, green, purple, vermilion, sky.
var palette = []color.Color{rgb(0x0072b2), rgb(0xe69f00), rgb(0x009e73), rgb(0xcc79a7), rgb(0xd55e00), rgb(0x56b4e9)}

var (
	mutedInk = rgb(0x808080)
	axisPen  = pen{colour: color.Black, width: 0.6}
	gridPen  = pen{colour: rgb(0xe4e4e4), width: 0.4}
)

type pen struct {
	colour color.Color
	width  vg.Length
	dashes []vg.Length
}

func pt(x, y vg.Length) vg.Point { return vg.Point{X: x, Y: y} }

func polyline(points ...vg.Point) vg.Path {
	path := make(vg.Path, 0, len(points)+1)
	path.Move(points[0])
	for _, p := range points[1:] {
		path.Line(p)
	}
	return path
}

func (p pen) stroke(s surface, path vg.Path) {
	s.SetColor(p.colour)
	s.SetLineWidth(p.width)
	s.SetLineDash(p.dashes, 0)
	s.Stroke(path)
}

func fill(s surface, colour color.Color, path vg.Path) {
	s.SetColor(colour)
	s.Fill(path)
}
