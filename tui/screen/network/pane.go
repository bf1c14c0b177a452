package network

import (
	"math"

	"github.com/charmbracelet/colorprofile"

	"clutterlab/compute/grid"
	"clutterlab/compute/tcrnet"
	"clutterlab/tui/canvas"
	"clutterlab/tui/picture"
)

// pane is a part of an image, fitted to a panel. A dot is one column wide and half a row high.
type pane struct {
	canvas.Rect
	part grid.Box
}

func fit(part grid.Box, area canvas.Rect) pane {
	w, h := part.Right-part.Left, part.Bottom-part.Top
	scale := min(float64(area.W)/w, float64(2*area.H)/h)
	if whole := math.Floor(scale); whole >= 0.8*scale {
		scale = whole
	}
	return pane{area.Centred(max(int(w*scale+0.5), 1), max(int(h*scale/2+0.5), 1)), part}
}

// place returns the point of the image that lies so many dots from the pane's top left corner.
func (p pane) place(right, down float64) point {
	return point{
		p.part.Left + right*(p.part.Right-p.part.Left)/float64(p.W),
		p.part.Top + down*(p.part.Bottom-p.part.Top)/float64(2*p.H),
	}
}

// dot returns the dot that shows a point of the image. It may lie outside the pane.
func (p pane) dot(x, y float64) (right, down int) {
	return int(math.Floor((x - p.part.Left) / (p.part.Right - p.part.Left) * float64(p.W))),
		int(math.Floor((y - p.part.Top) / (p.part.Bottom - p.part.Top) * float64(2*p.H)))
}

// cell is dot in columns and rows.
func (p pane) cell(x, y float64) (column, row int) {
	column, down := p.dot(x, y)
	return column, down >> 1
}

// sample returns the mean of at in each dot. The cost depends on the pane, however large the image.
func (p pane) sample(at func(x, y float64) float64) grid.Grid {
	const most = 3
	n := min(math.Ceil((p.part.Right-p.part.Left)/float64(max(p.W, 1))), most)
	return grid.FromFunc(2*p.H, p.W, func(down, right int) (mean float64) {
		for i := 0.5; i < n; i++ {
			for j := 0.5; j < n; j++ {
				q := p.place(float64(right)+j/n, float64(down)+i/n)
				mean += at(q.x, q.y) / (n * n)
			}
		}
		return mean
	})
}

func (s *Screen) drawImage(c canvas.Canvas, part grid.Box) {
	v, p := s.sight.Value, fit(part, c.Bounds())
	c = c.Sub(p.Rect)
	dots := p.sample(func(x, y float64) float64 { return v.Image.At(min(int(y), v.Image.H-1), min(int(x), v.Image.W-1)) })
	picture.Picture{Image: dots, Low: v.picture.Low, High: v.picture.High}.Draw(c)
	for _, box := range v.Truth.Ignored {
		p.outline(c, box, ignoredMark)
	}
	for i, box := range v.Truth.Targets {
		p.outline(c, box, s.targetMark(i))
	}
	s.drawCursor(c, p)
	for _, d := range s.detections() {
		column, row := p.cell(d.X, d.Y)
		m := s.detectionMark(d)
		c.Set(column, row, m.glyph, m.solid(c.Look))
	}
}

func (s *Screen) drawResponse(c canvas.Canvas, part grid.Box) {
	v, p := s.sight.Value, fit(part, c.Bounds())
	c = c.Sub(p.Rect)
	dots := p.sample(v.At)
	for _, d := range v.Detections { // A peak may be narrower than a dot, and must keep its height.
		if right, down := p.dot(d.X, d.Y); (canvas.Rect{W: dots.W, H: dots.H}).Contains(right, down) {
			dots.Set(down, right, max(dots.At(down, right), d.Score))
		}
	}
	c.Look.Map = canvas.Ember // A response must not be taken for an image.
	picture.Picture{Image: dots, High: v.figure.Tiles[1].High}.Draw(c)
	s.drawCursor(c, p)
}

// drawCursor marks the cursor's row and column at the edges and, once it has been placed, its two sides.
func (s *Screen) drawCursor(c canvas.Canvas, p pane) {
	at, style := s.cursor(), plainMark.over(c.Look)
	column, row := p.cell(at.x, at.y)
	if _, moved := s.desk.Options[xKey]; moved || s.view() == mistakesView {
		c.Set(column-1, row, '›', style)
		c.Set(column+1, row, '‹', style)
	}
	c.Set(column, 0, '┬', style)
	c.Set(0, row, '─', style)
}

// outline draws a labelled box: as a border in the cells around it, or as brackets where it is only a row high.
func (p pane) outline(c canvas.Canvas, box grid.Box, m mark) {
	left, top := p.cell(box.Left, box.Top)
	right, bottom := p.cell(box.Right, box.Bottom)
	style := m.over(c.Look)
	if bottom-top < 2 || right-left < 2 {
		column, row := p.cell(box.Centre())
		if m == missMark {
			c.Set(column, row, m.glyph, m.solid(c.Look))
		}
		c.Set(min(left, column-1), row, '[', style)
		c.Set(max(right, column+1), row, ']', style)
		return
	}
	for x := max(left, 0); x < min(right, c.W); x++ {
		c.Set(x, top, '─', style)
		c.Set(x, bottom, '─', style)
	}
	for y := max(top, 0); y < min(bottom, c.H); y++ {
		c.Set(left, y, '│', style)
		c.Set(right, y, '│', style)
	}
	c.Set(left, top, '╭', style)
	c.Set(right, top, '╮', style)
	c.Set(left, bottom, '╰', style)
	c.Set(right, bottom, '╯', style)
	if m == missMark {
		c.Set((left+right)/2, top, m.glyph, m.solid(c.Look)) // Colour alone must not tell a miss from a hit.
	}
}

// mark is how one kind of thing is shown.
type mark struct {
	name   string
	glyph  rune
	colour canvas.Colour
	vivid  uint8 // One of the 256 colours, which shows on any grey.
}

var (
	hitMark        = mark{"hit", '✓', canvas.Good, 40}
	falseAlarmMark = mark{"false alarm", '✗', canvas.Bad, 203}
	missMark       = mark{"miss", '○', canvas.Warn, 214}
	ignoredMark    = mark{"ignored", '•', canvas.Muted, 103}
	plainMark      = mark{"detection", '◆', canvas.Accent, 39}
)

// shaded reports whether pictures are drawn in characters, on the terminal's own background.
func shaded(look canvas.Look) bool { return look.ASCII || look.Profile < colorprofile.ANSI256 }

// over returns the style of the mark's lines on a picture.
func (m mark) over(look canvas.Look) canvas.Style {
	if shaded(look) {
		return canvas.Bold(m.colour)
	}
	return canvas.Bold(canvas.Indexed(m.vivid))
}

// solid returns the style of the mark's glyph. It stands on a target, of any shade, so it brings its own background.
func (m mark) solid(look canvas.Look) canvas.Style {
	if shaded(look) {
		return canvas.Style{Ink: m.colour, Bold: true, Reverse: true}
	}
	const black = 16
	return canvas.Style{Ink: canvas.Indexed(black), Paper: canvas.Indexed(m.vivid), Bold: true}
}

func (s *Screen) targetMark(i int) mark {
	if s.sight.Value.Found[i] >= s.threshold() {
		return hitMark
	}
	return missMark
}

func (s *Screen) detectionMark(d tcrnet.Judged) mark {
	if !s.sight.Value.Labelled {
		return plainMark
	}
	return [...]mark{tcrnet.Hit: hitMark, tcrnet.FalseAlarm: falseAlarmMark, tcrnet.Excused: ignoredMark}[d.Outcome]
}
