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
	if 2*legendWidth(c, named) > c.W+sampleWidth || 2*len(named) > c.H+2 {
		named = abridged(named)
	}
	named = named[:min(len(named), c.H)]
	w, h := min(legendWidth(c, named), c.W), len(named)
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

func legendWidth(c canvas.Canvas, named []figure.Series) (w int) {
	for _, s := range named {
		w = max(w, sampleWidth+c.Width(" "+s.Name+" "))
	}
	return w
}

// abridged shortens names of the form "what, how": a curve keeps what it is of, and markers how they were found.
func abridged(named []figure.Series) (short []figure.Series) {
	for _, s := range named {
		what, how, found := strings.Cut(s.Name, ", ")
		if s.Name = what; found && s.Mark == figure.Dots {
			s.Name = how
		}
		if !slices.ContainsFunc(short, func(other figure.Series) bool { return other.Name == s.Name }) {
			short = append(short, s)
		}
	}
	return short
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
