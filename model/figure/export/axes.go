package export

import (
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"clutterlab/model/figure"
)

const (
	margin, gap = 8, 5
	tickLength  = 3
	mostTicks   = 10
)

// frame is the rectangle that holds the data, and what its sides span.
type frame struct {
	vg.Rectangle
	x, y figure.Span
}

// at returns where a pair of values lies. It may be far outside the frame, or not finite.
func (f frame) at(x, y float64) vg.Point {
	size := f.Size()
	return pt(f.Min.X+vg.Length(f.x.Share(x))*size.X, f.Min.Y+vg.Length(f.y.Share(y))*size.Y)
}

// nearest returns the point of the frame that is nearest to p.
func (f frame) nearest(p vg.Point) vg.Point {
	return pt(min(max(p.X, f.Min.X), f.Max.X), min(max(p.Y, f.Min.Y), f.Max.Y))
}

// holds reports whether p is in a rectangle, or off its edge only by rounding.
func holds(r vg.Rectangle, p vg.Point) bool {
	const slack = 1e-3
	return r.Min.X-slack <= p.X && p.X <= r.Max.X+slack && r.Min.Y-slack <= p.Y && p.Y <= r.Max.Y+slack
}

// drawFigure lays out the page from its edges inwards, and draws it.
func drawFigure(s surface, f figure.Figure) {
	fill(s, color.White, vg.Rectangle{Max: pt(pageWidth, pageHeight)}.Path())
	if f.Tiles != nil {
		drawTiles(s, f.Tiles)
		return
	}
	fr := frame{Rectangle: vg.Rectangle{Min: pt(margin, margin), Max: pt(pageWidth-2*margin, pageHeight-margin)}}
	fr.x, fr.y = f.Spans()
	if f.Heat == nil {
		fr.x, fr.y = roomy(fr.x, f.X, false), roomy(fr.y, f.Y, slices.ContainsFunc(f.Series, isBars))
	} else {
		fr.Max.X -= colourBarWidth(f.Heat)
	}
	if f.Title != "" {
		typeset(f.Title, titleSize, pageWidth-2*margin).draw(s, pt(pageWidth/2, fr.Max.Y-titleSize/2), centred)
		fr.Max.Y -= titleSize + 2*gap
	}
	fr.Min = fr.Min.Add(pt(labelSize+2*gap+widest(ticksOf(fr.y, mostTicks)), labelSize+2*gap+smallSize))
	key := placeLegend(&fr, f)
	if f.Heat != nil {
		drawHeat(s, fr, f.Heat)
	}
	drawAxes(s, fr, f)
	axisPen.stroke(s, fr.Path())
	drawSeries(s, fr, f.Series)
	key.draw(s)
}

// roomy widens a span that was fitted to the data, so that no marker sits on the frame. Bars keep their footing.
func roomy(span figure.Span, axis figure.Axis, bars bool) figure.Span {
	if axis.Min == axis.Max {
		room := 0.03 * (span.High - span.Low)
		if !bars || span.Value(0) != 0 {
			span.Low -= room
		}
		span.High += room
	}
	return span
}

// tick is a share of the way along an axis, with its label.
type tick struct {
	share vg.Length
	label line
}

func ticksOf(span figure.Span, most int) (ticks []tick) {
	chosen := span.Ticks(most)
	powers := span.Scale == figure.Log && slices.ContainsFunc(chosen, func(t figure.Tick) bool { return strings.Contains(t.Label, "e") })
	for _, t := range chosen {
		label := typesetNumber(t.Label)
		if powers && t.Value != 1 {
			label = typesetNumber(figure.Scientific(t.Value))
		}
		ticks = append(ticks, tick{vg.Length(span.Share(t.Value)), label})
	}
	return ticks
}

func widest(ticks []tick) (width vg.Length) {
	for _, t := range ticks {
		width = max(width, t.label.width())
	}
	return width
}

func drawAxes(s surface, fr frame, f figure.Figure) {
	size := fr.Size()
	across := ticksOf(fr.x, mostTicks)
	for most := mostTicks - 1; most > 1 && vg.Length(len(across))*(widest(across)+gap) > size.X; most-- {
		across = ticksOf(fr.x, most)
	}
	rule := func(from, to, outward vg.Point) {
		if f.Heat == nil {
			gridPen.stroke(s, polyline(from, to))
		}
		axisPen.stroke(s, polyline(from, from.Add(outward)))
	}
	for _, t := range across {
		x := fr.Min.X + t.share*size.X
		rule(pt(x, fr.Min.Y), pt(x, fr.Max.Y), pt(0, -tickLength))
		t.label.draw(s, pt(min(x, pageWidth-1-t.label.width()/2), fr.Min.Y-gap-smallSize/2-1), centred)
	}
	for _, t := range ticksOf(fr.y, mostTicks) {
		y := fr.Min.Y + t.share*size.Y
		rule(pt(fr.Min.X, y), pt(fr.Max.X, y), pt(-tickLength, 0))
		t.label.draw(s, pt(fr.Min.X-gap, y), rightAligned)
	}
	typeset(f.X.Label, labelSize, size.X).draw(s, pt(fr.Min.X+size.X/2, fr.Min.Y-2*gap-smallSize-labelSize/2), centred)
	typeset(f.Y.Label, labelSize, size.Y).drawUpwards(s, pt(margin+labelSize/2, fr.Min.Y+size.Y/2))
}
