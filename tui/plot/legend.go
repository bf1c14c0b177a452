package plot

import (
	"math"
	"slices"
	"strings"

	"clutterlab/model/figure"
	"clutterlab/tui/canvas"
)

const sampleWidth = 2

// drawLegend lists the named series in the corner where that hides least.
func drawLegend(c canvas.Canvas, series []figure.Series) {
	named := slices.DeleteFunc(slices.Clone(series), func(s figure.Series) bool { return s.Name == "" })
	slices.Reverse(named) // The last to be drawn is on top, and matters most.
	named = named[:min(len(named), c.H)]
	w, h := 0, len(named)
	for _, s := range named {
		w = max(w, sampleWidth+c.Width(" "+s.Name+" "))
	}
	w = min(w, c.W)
	var place canvas.Rect
	least := math.MaxInt
	for _, corner := range [][2]int{{c.W - w, c.H - h}, {c.W - w, 0}, {min(1, c.W-w), 0}, {min(1, c.W-w), c.H - h}} {
		r := canvas.Rect{X: corner[0], Y: corner[1], W: w, H: h}
		if n := inked(c.Sub(r)); n < least {
			place, least = r, n
		}
	}
	legend := c.Sub(place)
	for y, s := range named {
		legend.Text(0, y, sample(c.Look, s), canvas.Ink(canvas.Series(s.Colour)))
		legend.Text(sampleWidth, y, " "+s.Name, canvas.Style{})
	}
}

func inked(c canvas.Canvas) int {
	n := 0
	for y := range c.H {
		for x := range c.W {
			if !c.Blank(x, y) {
				n++
			}
		}
	}
	return n
}

func sample(look canvas.Look, s figure.Series) string {
	p := penFor(look, s)
	switch {
	case s.Mark == figure.Dots:
		return " " + string(marker(s))
	case look.ASCII:
		return strings.Repeat(string(p.plain), sampleWidth)
	case s.Mark == figure.Bars:
		return "⣶⣶"
	}
	cells := []rune{0x2800, 0x2800}
	for x := range 2 * sampleWidth {
		if p.pattern>>(x+2)&1 == 1 {
			cells[x/2] += rune(brailleBits[2][x%2])
		}
	}
	return string(cells)
}
