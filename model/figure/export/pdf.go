package export

import (
	"bytes"
	"image/color"
	"math"
	"slices"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"clutterlab/model/figure"
)

// pdfPage is a surface in a PDF. It stands in for gonum's vgpdf, which has no Greek and stamps the time.
type pdfPage struct{ *fpdf.Fpdf }

func encodePDF(f figure.Figure, out *bytes.Buffer) error {
	page := pdfPage{fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: pageWidth.Points(), Ht: pageHeight.Points()}})}
	page.SetCatalogSort(true)
	page.SetCreationDate(time.Unix(0, 0).UTC())
	page.SetModificationDate(time.Unix(0, 0).UTC())
	page.AddUTF8FontFromBytes("sans", "", slices.Clone(liberationsansregular.TTF)) // fpdf appends to slices of it.
	page.AddPage()
	page.SetLineJoinStyle("round")
	drawFigure(page, f)
	return page.Output(out)
}

// place converts to fpdf's axes, where y runs down.
func place(p vg.Point) (x, y float64) { return p.X.Points(), (pageHeight - p.Y).Points() }

func (p pdfPage) SetLineWidth(width vg.Length) { p.Fpdf.SetLineWidth(width.Points()) }

func (p pdfPage) SetLineDash(pattern []vg.Length, offset vg.Length) {
	dashes := make([]float64, len(pattern))
	for i, dash := range pattern {
		dashes[i] = dash.Points()
	}
	p.SetDashPattern(dashes, offset.Points())
}

func (p pdfPage) SetColor(c color.Color) {
	ink := color.NRGBAModel.Convert(c).(color.NRGBA)
	r, g, b := int(ink.R), int(ink.G), int(ink.B)
	p.SetDrawColor(r, g, b)
	p.SetFillColor(r, g, b)
	p.SetTextColor(r, g, b)
}

func (p pdfPage) Stroke(path vg.Path) { p.path(path, "D") }
func (p pdfPage) Fill(path vg.Path)   { p.path(path, "F") }

// path draws straight segments, which is all that a figure is made of.
func (p pdfPage) path(path vg.Path, style string) {
	for _, step := range path {
		switch step.Type {
		case vg.MoveComp:
			p.MoveTo(place(step.Pos))
		case vg.CloseComp:
			p.ClosePath()
		default:
			p.LineTo(place(step.Pos))
		}
	}
	p.DrawPath(style)
}

func (p pdfPage) FillString(face font.Face, at vg.Point, text string) {
	p.SetFont("sans", "", face.Font.Size.Points())
	x, y := place(at)
	p.Text(x, y, spellable(text))
}

func (p pdfPage) Push() { p.TransformBegin() }
func (p pdfPage) Pop()  { p.TransformEnd() }

func (p pdfPage) Rotate(radians float64) {
	p.TransformRotate(radians*180/math.Pi, 0, pageHeight.Points())
}
