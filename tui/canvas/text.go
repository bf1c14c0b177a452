package canvas

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/mattn/go-runewidth"
	"golang.org/x/text/unicode/norm"

	"clutterlab/model/files"
)

// narrow takes symbols of ambiguous width, such as Greek letters, for one cell in every locale.
var narrow = runewidth.Condition{StrictEmojiNeutral: true}

func glyphWidth(r rune) int {
	if r < 0x300 || 0x2500 <= r && r <= 0x259f || 0x2800 <= r && r <= 0x28ff {
		return 1 // Latin, borders, blocks and braille: nearly every cell.
	}
	return narrow.RuneWidth(r)
}

func (c Canvas) shown(text string) string {
	return c.Look.Spell(files.Printable(norm.NFC.String(text)))
}

// Width returns the cells that text takes.
func (c Canvas) Width(text string) int {
	width := 0
	for _, r := range c.shown(text) {
		width += glyphWidth(r)
	}
	return width
}

// Text draws one line of any text, cut with an ellipsis at the right edge, and returns the column after it.
func (c Canvas) Text(x, y int, text string, style Style) int {
	if text = c.shown(text); len(text) > c.W-x { // No text is wider than its bytes, and measuring is slow.
		text = ansi.Truncate(text, c.W-x, c.Look.Spell("…"))
	}
	for _, r := range text {
		width := glyphWidth(r)
		if width > 0 {
			c.put(x, y, r, style)
		}
		if width == 2 {
			c.put(x+1, y, covered, style)
		}
		x += width
	}
	return x
}

// Right draws text against the right edge, and returns the column where it starts.
func (c Canvas) Right(y int, text string, style Style) int {
	x := max(c.W-c.Width(text), 0)
	c.Text(x, y, text, style)
	return x
}

// Centre draws text in the middle of a row.
func (c Canvas) Centre(y int, text string, style Style) {
	c.Text(max(c.W-c.Width(text), 0)/2, y, text, style)
}

// Fitting returns the first text that fits in a row, or else the last.
func (c Canvas) Fitting(texts ...string) string {
	for _, text := range texts {
		if c.Width(text) <= c.W {
			return text
		}
	}
	return texts[len(texts)-1]
}

// Wrap breaks text into lines that fit, at its own line ends and between words.
func (c Canvas) Wrap(text string) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		lines = append(lines, strings.Split(ansi.Wrap(c.shown(paragraph), max(c.W, 1), ""), "\n")...)
	}
	return lines
}

// Paragraph draws wrapped text from row y down, and returns the row after it.
func (c Canvas) Paragraph(y int, text string, style Style) int {
	for _, line := range c.Wrap(text) {
		c.Text(0, y, line, style)
		y++
	}
	return y
}

// Notice draws wrapped text in the middle of c, in place of something that is not there.
func (c Canvas) Notice(text string, style Style) {
	lines := c.Wrap(text)
	for i, line := range lines {
		c.Centre(max(c.H-len(lines), 0)/2+i, line, style)
	}
}

// Box draws a border with a title on its left and, if there is room, a remark on its right. It returns the inside.
func (c Canvas) Box(title, remark string, border Colour) Canvas {
	style := Ink(border)
	for x := range c.W {
		c.Set(x, 0, '─', style)
		c.Set(x, c.H-1, '─', style)
	}
	for y := range c.H {
		c.Set(0, y, '│', style)
		c.Set(c.W-1, y, '│', style)
	}
	c.Set(0, 0, '╭', style)
	c.Set(c.W-1, 0, '╮', style)
	c.Set(0, c.H-1, '╰', style)
	c.Set(c.W-1, c.H-1, '╯', style)
	top := c.Sub(c.Bounds().Inset(1, 0))
	if end := top.Text(0, 0, " "+title+" ", Bold(Plain)); remark != "" && end+top.Width(remark)+3 <= top.W {
		top.Right(0, " "+remark+" ", Ink(Muted))
	}
	return c.Sub(c.Bounds().Inset(1, 1))
}
