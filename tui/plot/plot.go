// Package plot draws a figure in braille, or in plain characters, with labelled axes and a legend.
package plot

import (
	"math"

	"clutterlab/model/figure"
	"clutterlab/tui/canvas"
)

// Frame is where a figure's data lie on a canvas.
type Frame struct {
	canvas.Rect
	x, y figure.Span
}

// X returns the value on the horizontal axis at a column.
func (f Frame) X(column int) float64 {
	return f.x.Value((float64(column-f.Rect.X) + 0.5) / float64(f.W))
}

// Y returns the value on the vertical axis at a row.
func (f Frame) Y(row int) float64 {
	return f.y.Value(1 - (float64(row-f.Rect.Y)+0.5)/float64(f.H))
}

// Draw draws a figure over the whole of c, but for its title, which belongs to the border around it.
func Draw(c canvas.Canvas, f figure.Figure) Frame {
	area := c.Bounds()
	if f.Heat != nil {
		var bar canvas.Rect
		bar, area = area.CutTop(1)
		drawColourBar(c.Sub(bar), f.Heat)
	}
	frame := drawAxes(c, area, f)
	data := c.Sub(frame.Rect)
	if data.W == 0 {
		return frame
	}
	if f.Heat != nil {
		drawHeat(data, frame, f.Heat)
	}
	ink := newDots(data)
	for _, s := range f.Series {
		ink.series(frame, s)
	}
	ink.flush()
	for _, s := range f.Series {
		drawMarkers(data, frame, s)
	}
	drawLegend(data, f.Series)
	return frame
}

// drawMarkers draws measured points over the curves. A point that stands alone is a cursor.
func drawMarkers(c canvas.Canvas, frame Frame, s figure.Series) {
	if s.Mark != figure.Dots {
		return
	}
	for _, p := range s.Points {
		x, y := frame.x.Share(p.X), 1-frame.y.Share(p.Y)
		if len(s.Points) == 1 {
			x, y = min(max(x, 0), 1), min(max(y, 0), 1)
		}
		if within(x) && within(y) {
			c.Set(min(int(x*float64(c.W)), c.W-1), min(int(y*float64(c.H)), c.H-1), marker(s), markerStyle(s))
		}
	}
}

func within(share float64) bool { return math.Abs(share-0.5) <= 0.5+1e-9 }

func marker(s figure.Series) rune {
	if len(s.Points) == 1 {
		return '◆'
	}
	return []rune("•▪▴○▾□")[max(s.Colour, 0)%6]
}

func markerStyle(s figure.Series) canvas.Style {
	if len(s.Points) == 1 && s.Colour == figure.Muted {
		return canvas.Bold(canvas.Plain)
	}
	return canvas.Bold(canvas.Series(s.Colour))
}
