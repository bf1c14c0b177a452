package canvas

import (
	"strconv"

	"github.com/charmbracelet/colorprofile"
)

// Colour is a role in the theme, such as Muted, or an exact colour from RGB or Indexed.
type Colour uint32

// The roles. Plain is the terminal's own colour.
const (
	Plain Colour = iota
	Muted
	Faint
	Accent
	Good
	Warn
	Bad
	Selection // A background.
	firstSeries
)

const (
	indexed Colour = 1 << 24
	rgb     Colour = 2 << 24
)

// theme gives each role on a dark and a light background, from the 256 colours, and from the 16 on either.
var theme = [...]struct{ dark, light, basic uint8 }{
	Muted: {246, 241, 0}, Faint: {239, 250, 0}, Accent: {80, 30, 6},
	Good: {114, 28, 2}, Warn: {221, 130, 3}, Bad: {203, 160, 1}, Selection: {236, 254, 0},
	firstSeries: {75, 26, 4}, {215, 166, 3}, {78, 29, 2}, {176, 91, 5}, {203, 160, 1}, {117, 31, 6},
}

// Series returns the colour of a figure's series, in the order of the exported figures; Muted if i is negative.
func Series(i int) Colour {
	if i < 0 {
		return Muted
	}
	return firstSeries + Colour(i%(len(theme)-int(firstSeries)))
}

// RGB returns an exact colour, for a terminal with true colour.
func RGB(r, g, b uint8) Colour { return rgb | Colour(r)<<16 | Colour(g)<<8 | Colour(b) }

// Indexed returns one of the terminal's 256 colours.
func Indexed(i uint8) Colour { return indexed | Colour(i) }

// Style is how a cell is drawn.
type Style struct {
	Ink, Paper    Colour
	Bold, Reverse bool
}

// Ink returns the style of text in a colour.
func Ink(c Colour) Style { return Style{Ink: c} }

// Bold returns the style of bold text in a colour.
func Bold(c Colour) Style { return Style{Ink: c, Bold: true} }

const (
	foreground = 30
	background = 40
)

// appendStyle appends the escape sequence that changes from one style to another.
func (l Look) appendStyle(out []byte, from, to Style) []byte {
	out = append(out, "\x1b["...)
	if from.Bold != to.Bold || from.Reverse != to.Reverse {
		out, from = append(out, "0;"...), Style{}
		if to.Bold {
			out = append(out, "1;"...)
		}
		if to.Reverse {
			out = append(out, "7;"...)
		}
	}
	if from.Ink != to.Ink {
		out = l.appendColour(out, foreground, to.Ink)
	}
	if from.Paper != to.Paper {
		out = l.appendColour(out, background, to.Paper)
	}
	out[len(out)-1] = 'm'
	return out
}

func (l Look) appendColour(out []byte, layer int, c Colour) []byte {
	codes := func(values ...int) []byte {
		for _, v := range values {
			out = append(strconv.AppendInt(out, int64(v), 10), ';')
		}
		return out
	}
	const extended, standard = 8, 9
	switch {
	case c >= rgb:
		return codes(layer+extended, 2, int(uint8(c>>16)), int(uint8(c>>8)), int(uint8(c)))
	case c >= indexed:
		return codes(layer+extended, 5, int(uint8(c)))
	case c == Plain || l.Profile == colorprofile.ANSI && theme[c].basic == 0:
		return codes(layer + standard)
	case l.Profile == colorprofile.ANSI:
		return codes(layer + int(theme[c].basic))
	case l.Light:
		return codes(layer+extended, 5, int(theme[c].light))
	default:
		return codes(layer+extended, 5, int(theme[c].dark))
	}
}

// visible returns as much of a style as the terminal shows.
func (l Look) visible(s Style) Style {
	switch {
	case l.Profile <= colorprofile.NoTTY:
		return Style{}
	case l.Profile == colorprofile.ASCII:
		return Style{Bold: s.Bold, Reverse: s.Reverse}
	default:
		return s
	}
}
