package plot

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"clutterlab/model/figure"
	"clutterlab/model/number"
	"clutterlab/tui/canvas"
	"clutterlab/tui/picture"
)

// swatch returns the cell for a share of a heat map's range.
func swatch(look canvas.Look, share float64) (rune, canvas.Style) {
	look.Map = canvas.Ember
	// A blank is a value not yet known, and in ASCII the densest character is the cursor.
	switch {
	case look.ASCII:
		share = 0.11 + 0.78*share
	case !coloured(look) && look.Light:
		share *= 0.79
	case !coloured(look):
		share = 0.21 + 0.79*share
	default:
		share = 0.08 + 0.8*share // Neither end is lost against the terminal, or hides what is drawn over it.
	}
	return picture.Swatch(look, share)
}

func coloured(look canvas.Look) bool { return !look.ASCII && look.Profile >= colorprofile.ANSI256 }

// band is a run of the terminal's rows or columns that shows one row or column of a heat map.
type band struct{ index, start, length int }

func bands(n int, centres []float64, scale figure.Scale, valueAt func(cell int) float64) []band {
	var all []band
	for cell := range n {
		position, nearest := scale.Forward(valueAt(cell)), 0
		for i, centre := range centres {
			if math.Abs(scale.Forward(centre)-position) < math.Abs(scale.Forward(centres[nearest])-position) {
				nearest = i
			}
		}
		if len(all) == 0 || all[len(all)-1].index != nearest {
			all = append(all, band{index: nearest, start: cell})
		}
		all[len(all)-1].length++
	}
	return all
}

// eachPatch calls do with the block of the terminal that shows each known value.
func eachPatch(frame Frame, heat *figure.Heat, do func(patch canvas.Rect, v float64)) {
	if len(heat.Values.Data) == 0 {
		return
	}
	columns := bands(frame.W, heat.X, frame.x.Scale, func(x int) float64 { return frame.X(frame.Rect.X + x) })
	for _, row := range bands(frame.H, heat.Y, frame.y.Scale, func(y int) float64 { return frame.Y(frame.Rect.Y + y) }) {
		for _, column := range columns {
			if v := heat.Values.At(row.index, column.index); !math.IsNaN(v) {
				do(canvas.Rect{X: column.start, Y: row.start, W: column.length, H: row.length}, v)
			}
		}
	}
}

func drawHeat(c canvas.Canvas, frame Frame, heat *figure.Heat) {
	drawPatches(c, frame, heat, figure.Axis{}.Fit(heat.Values.Data))
}

func drawPatches(c canvas.Canvas, frame Frame, heat *figure.Heat, values figure.Span) {
	eachPatch(frame, heat, func(patch canvas.Rect, v float64) {
		glyph, style := swatch(c.Look, values.Share(v))
		for i := range patch.W * patch.H {
			c.Set(patch.X+i%patch.W, patch.Y+i/patch.W, glyph, style)
		}
	})
}

// DrawMap is Draw for a heat map that is to be read closely. Its lines and its cursor, which is a series of one
// dot, stand out in black or white, and if there is room every cell shows its value.
// Its colours span the values in also too, so that maps side by side can share one scale.
func DrawMap(c canvas.Canvas, f figure.Figure, also []float64) Frame {
	const roomForValue = 6
	heat, values := f.Heat, figure.Axis{}.Fit(slices.Concat(f.Heat.Values.Data, also))
	bar, area := c.Bounds().CutTop(1)
	drawScale(c.Sub(bar), heat.Label, values)
	frame := drawAxes(c, area, f)
	data := c.Sub(frame.Rect)
	if data.W == 0 {
		return frame
	}
	drawPatches(data, frame, heat, values)
	lines, cursorX, cursorY := newDots(data), -1, -1
	for _, s := range f.Series {
		if s.Mark == figure.Dots && len(s.Points) == 1 {
			cursorX = int(frame.x.Share(s.Points[0].X) * float64(data.W))
			cursorY = int((1 - frame.y.Share(s.Points[0].Y)) * float64(data.H))
		} else {
			lines.series(frame, figure.Series{Points: s.Points})
		}
	}
	cursor := canvas.Bold(canvas.Plain)
	eachPatch(frame, heat, func(patch canvas.Rect, v float64) {
		ink := inkOver(c.Look, values.Share(v))
		for i := range patch.W * patch.H {
			cell := &lines.cells[(patch.Y+i/patch.W)*data.W+patch.X+i%patch.W]
			cell.colour, cell.plain = ink.Ink, 'o'
		}
		if patch.Contains(cursorX, cursorY) {
			cursor = ink
		}
	})
	lines.flush()
	if data.W >= roomForValue*len(heat.X) && data.H >= len(heat.Y) {
		eachPatch(frame, heat, func(patch canvas.Rect, v float64) {
			text, y := cellText(v, values), patch.H/2
			if patch.Contains(cursorX, cursorY) && cursorY == patch.Y+y {
				y-- // Half a number would mislead.
			}
			if len(text) < patch.W {
				data.Sub(patch).Centre(y, text, inkOver(c.Look, values.Share(v)))
			}
		})
	}
	data.Set(cursorX, cursorY, '◆', cursor)
	return frame
}

// cellText returns a value with the decimals that tell the map's values apart.
func cellText(v float64, values figure.Span) string {
	decimals := 2 - int(math.Round(math.Log10(values.High-values.Low)))
	return strconv.FormatFloat(v, 'f', min(max(decimals, 0), 12), 64)
}

func inkOver(look canvas.Look, share float64) canvas.Style {
	const black, white = 16, 231
	switch {
	case !coloured(look):
		return canvas.Bold(canvas.Plain)
	case share > 0.55:
		return canvas.Ink(canvas.Indexed(black))
	default:
		return canvas.Ink(canvas.Indexed(white))
	}
}

func drawColourBar(c canvas.Canvas, heat *figure.Heat) {
	drawScale(c, heat.Label, figure.Axis{}.Fit(heat.Values.Data))
}

// drawScale draws the colours of some values, after as much of their label as there is room for.
func drawScale(c canvas.Canvas, label string, values figure.Span) {
	const longest, shortest = 24, 6
	end := func(v float64) string {
		if text := cellText(v, values); len(text) <= shortest {
			return text
		}
		return number.Short(v)
	}
	low, high := end(values.Low)+" ", " "+end(values.High)
	x, room := 1, c.W-2-len(low)-len(high)
	_, source, _ := strings.Cut(label, ", ")
	if label = c.Sub(canvas.Rect{W: room - shortest - 2, H: 1}).Fitting(label, source, ""); label != "" {
		x = c.Text(x, 0, label+"  ", canvas.Style{})
	}
	width := min(room-x+1, longest)
	x = c.Text(x, 0, low, canvas.Ink(canvas.Muted))
	for i := range width {
		glyph, style := swatch(c.Look, float64(i)/float64(max(width-1, 1)))
		c.Set(x+i, 0, glyph, style)
	}
	c.Text(x+max(width, 0), 0, high, canvas.Ink(canvas.Muted))
}
