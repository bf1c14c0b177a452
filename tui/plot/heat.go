package plot

import (
	"math"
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

// drawHeat draws the cells that are known and, if there is room in every one, their values.
func drawHeat(c canvas.Canvas, frame Frame, heat *figure.Heat) {
	if len(heat.Values.Data) == 0 {
		return
	}
	const roomForValue = 6
	values := figure.Axis{}.Fit(heat.Values.Data)
	labelled := c.W >= roomForValue*len(heat.X) && c.H >= len(heat.Y)
	columns := bands(c.W, heat.X, frame.x.Scale, func(x int) float64 { return frame.X(frame.Rect.X + x) })
	for _, row := range bands(c.H, heat.Y, frame.y.Scale, func(y int) float64 { return frame.Y(frame.Rect.Y + y) }) {
		for _, column := range columns {
			v := heat.Values.At(row.index, column.index)
			if math.IsNaN(v) {
				continue
			}
			cell := c.Sub(canvas.Rect{X: column.start, Y: row.start, W: column.length, H: row.length})
			glyph, style := swatch(c.Look, values.Share(v))
			for i := range cell.W * cell.H {
				cell.Set(i%cell.W, i/cell.W, glyph, style)
			}
			if text := cellText(v, values); labelled && len(text) < cell.W {
				cell.Centre(cell.H/2, text, inkOver(c.Look, values.Share(v)))
			}
		}
	}
}

// cellText returns a value with the decimals that tell the map's values apart.
func cellText(v float64, values figure.Span) string {
	decimals := 1 - int(math.Floor(math.Log10(values.High-values.Low)-1e-9))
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

// drawColourBar draws the scale, after as much of its label as there is room for.
func drawColourBar(c canvas.Canvas, heat *figure.Heat) {
	const longest, shortest = 24, 6
	values := figure.Axis{}.Fit(heat.Values.Data)
	end := func(v float64) string {
		if text := cellText(v, values); len(text) <= shortest {
			return text
		}
		return number.Short(v)
	}
	low, high := end(values.Low)+" ", " "+end(values.High)
	x, room := 1, c.W-2-len(low)-len(high)
	_, source, _ := strings.Cut(heat.Label, ", ")
	if label := c.Sub(canvas.Rect{W: room - shortest - 2, H: 1}).Fitting(heat.Label, source, ""); label != "" {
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
