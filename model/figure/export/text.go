package export

import (
	"image/color"
	"math"
	"regexp"
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"clutterlab/model/files"
)

const (
	titleSize, labelSize, smallSize = 11, 10, 9

	scriptScale = 0.72 // The size of a subscript, to that of its text.
	capHeight   = 0.7
)

var typeface = sync.OnceValue(func() *opentype.Font {
	parsed, _ := opentype.Parse(liberationsansregular.TTF) // It is built in, and every test draws with it.
	return parsed
})

// spellable returns text with '?' for each character that the font lacks.
func spellable(text string) string {
	return strings.Map(func(r rune) rune {
		if glyph, _ := typeface().GlyphIndex(nil, r); glyph == 0 { // An error gives 0 too.
			return '?'
		}
		return r
	}, text)
}

// run is a stretch of text at one size, so far above the baseline.
type run struct {
	text       string
	size, rise vg.Length
}

func (r run) face() font.Face { return font.Face{Font: font.Font{Size: r.size}, Face: typeface()} }

func (r run) width() vg.Length {
	face := r.face()
	return face.Width(r.text)
}

// line is typeset text.
type line []run

// subscript matches the digits of β₀, and the letters of a symbol such as P_FC, but no part of a name such as my_tank.
var subscript = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Z](_[A-Z]{1,2})\b|([₀-₉]+)`) })

// typeset returns text with its subscripts lowered, shortened with an ellipsis if it is wider than most.
func typeset(text string, size, most vg.Length) line {
	const longest = 300
	runes := []rune(norm.NFC.String(files.Printable(text)))
	l := lower(string(runes[:min(len(runes), longest)]), size)
	for keep := min(len(runes), longest) - 1; l.width() > most && keep > 0; keep-- {
		l = lower(string(runes[:keep])+"…", size)
	}
	return l
}

func lower(text string, size vg.Length) (l line) {
	done := 0
	for _, match := range subscript().FindAllStringSubmatchIndex(text, -1) {
		start := max(match[2], match[4])
		script := norm.NFKC.String(strings.TrimPrefix(text[start:match[1]], "_"))
		l, done = append(l, run{text[done:start], size, 0}, run{script, scriptScale * size, -0.2 * size}), match[1]
	}
	return append(l, run{text[done:], size, 0})
}

// typesetNumber returns a tick's label with true minus signs, and 2e-6 as 2×10 with a raised −6.
func typesetNumber(label string) line {
	digits, exponent, scientific := strings.Cut(strings.ReplaceAll(label, "-", "−"), "e")
	if !scientific {
		return line{{digits, smallSize, 0}}
	}
	return line{{strings.TrimPrefix(" "+digits+"×10", " 1×"), smallSize, 0}, {exponent, scriptScale * smallSize, 0.4 * smallSize}}
}

func (l line) width() (width vg.Length) {
	for _, r := range l {
		width += r.width()
	}
	return width
}

// Where a line lies along its anchor.
const leftAligned, centred, rightAligned = 0, 0.5, 1

// draw writes the line with the middle of its capitals at the height of the anchor.
func (l line) draw(s surface, anchor vg.Point, align vg.Length) {
	s.SetColor(color.Black)
	x, baseline := anchor.X-align*l.width(), anchor.Y-capHeight/2*l[0].size
	for _, r := range l {
		// SVG drops the spaces at the start of a text.
		if words := strings.TrimLeft(r.text, " "); words != "" {
			indent := run{text: r.text[:len(r.text)-len(words)], size: r.size}.width()
			s.FillString(r.face(), pt(x+indent, baseline+r.rise), words)
		}
		x += r.width()
	}
}

// drawUpwards writes the line centred on the anchor, to be read from the bottom up.
func (l line) drawUpwards(s surface, anchor vg.Point) {
	s.Push()
	defer s.Pop()
	s.Rotate(math.Pi / 2)
	l.draw(s, pt(anchor.Y, -anchor.X), centred)
}
