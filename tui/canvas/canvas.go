// Package canvas is a grid of terminal cells to draw on. It clips, keeps control characters out, and renders
// for what the terminal can show, so that nothing drawn on it has to.
package canvas

import (
	"unicode/utf8"
)

// Canvas is a window on a grid of cells, with (0, 0) at its own top left. Copies share their cells.
type Canvas struct {
	W, H   int
	Look   Look
	cells  []cell
	stride int
}

type cell struct {
	glyph rune // Zero is a blank.
	style Style
}

// covered marks the cell under the right half of a wide character.
const covered = -1

// New returns a blank canvas.
func New(w, h int, look Look) Canvas {
	w, h = max(w, 0), max(h, 0)
	return Canvas{W: w, H: h, Look: look, cells: make([]cell, w*h), stride: w}
}

// Bounds returns the whole of c.
func (c Canvas) Bounds() Rect { return Rect{W: c.W, H: c.H} }

// Sub returns a window on the part of r that lies within c.
func (c Canvas) Sub(r Rect) Canvas {
	x, y := max(r.X, 0), max(r.Y, 0)
	w, h := min(r.X+r.W, c.W)-x, min(r.Y+r.H, c.H)-y
	if w <= 0 || h <= 0 {
		return Canvas{Look: c.Look}
	}
	return Canvas{W: w, H: h, Look: c.Look, cells: c.cells[y*c.stride+x:], stride: c.stride}
}

func (c Canvas) row(y int) []cell { return c.cells[y*c.stride:][:c.W] }

// Set draws one narrow glyph of our own, or its ASCII stand-in. For anything else there is Text.
func (c Canvas) Set(x, y int, glyph rune, style Style) {
	if c.Look.ASCII && glyph > '~' {
		glyph = rune(c.Look.Spell(string(glyph))[0])
	}
	c.put(x, y, glyph, style)
}

func (c Canvas) put(x, y int, glyph rune, style Style) {
	if !c.Bounds().Contains(x, y) {
		return
	}
	at := y*c.stride + x
	if style.Paper == Plain {
		style.Paper = c.cells[at].style.Paper
	}
	c.cells[at] = cell{glyph, style}
}

// Blank reports whether nothing has been drawn in a cell.
func (c Canvas) Blank(x, y int) bool { return c.Bounds().Contains(x, y) && c.row(y)[x].glyph == 0 }

// Clear blanks c, and gives it a background that later drawing keeps.
func (c Canvas) Clear(paper Colour) {
	for y := range c.H {
		for x := range c.W {
			c.row(y)[x] = cell{style: Style{Paper: paper}}
		}
	}
}

// Copy draws another canvas at the top left of c.
func (c Canvas) Copy(from Canvas) {
	for y := range min(c.H, from.H) {
		copy(c.row(y), from.row(y))
	}
}

// Fade greys out the text and curves on c, to show that they are out of date. Pictures keep their colours.
func (c Canvas) Fade() {
	for y := range c.H {
		for x, old := range c.row(y) {
			if old.style.Ink < indexed {
				c.row(y)[x].style = Style{Ink: Faint, Paper: old.style.Paper}
			}
		}
	}
}

// String renders c as lines with escape sequences, without trailing blanks or a last line end.
func (c Canvas) String() string {
	out := make([]byte, 0, 8*c.W*c.H)
	for y := range c.H {
		if y > 0 {
			out = append(out, '\n')
		}
		out = c.appendRow(out, c.row(y))
	}
	return string(out)
}

func (c Canvas) appendRow(out []byte, row []cell) []byte {
	for len(row) > 0 && row[len(row)-1] == (cell{}) {
		row = row[:len(row)-1]
	}
	var current Style
	for x := 0; x < len(row); x++ {
		glyph, style := row[x].glyph, c.Look.visible(row[x].style)
		switch {
		case x+1 < len(row) && row[x+1].glyph == covered && glyphWidth(glyph) == 2:
			x++
		case glyph <= 0 || glyphWidth(glyph) == 2: // Half of a wide character has been drawn over.
			glyph = ' '
		}
		if glyph == ' ' && !style.Reverse && !current.Reverse {
			style.Ink, style.Bold = current.Ink, current.Bold // A blank shows neither, so save the bytes.
		}
		if style != current {
			out, current = c.Look.appendStyle(out, current, style), style
		}
		out = utf8.AppendRune(out, glyph)
	}
	if current != (Style{}) {
		out = append(out, "\x1b[m"...)
	}
	return out
}
