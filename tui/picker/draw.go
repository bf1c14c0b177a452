package picker

import (
	"path/filepath"

	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
)

// Draw draws the dialog above the line for messages.
func (p *Picker) Draw(screen canvas.Canvas) {
	const mostColumns, mostRows = 150, 46
	bottom, above := screen.Bounds().CutBottom(2)
	screen.Sub(bottom).Clear(canvas.Plain)
	title := "Open"
	if p.crop != nil {
		title = "Crop " + filepath.Base(p.crop.first.Name)
	}
	desk.Window(screen.Sub(above), mostColumns, mostRows, title, p.waiting)
	inside := above.Centred(mostColumns, mostRows).Inset(2, 1)
	keys := screen.Sub(bottom.Row(1, 2))
	switch {
	case p.crop != nil:
		p.crop.draw(screen, inside)
		drawKeys(keys, p.crop.keys()...)
		return
	case p.subject != nil:
		drawKeys(keys, "↑↓", "choose", "enter", "open", "esc", "back")
	default:
		drawKeys(keys, "↑↓", "choose", "enter", "open", "←", "folder above", "a-z", "filter, or a path", "esc", "close")
	}
	left, right := inside.CutLeft(min(max(inside.W*9/20, 30), 48))
	_, right = right.CutLeft(2)
	head, left := left.CutTop(2)
	if p.subject != nil {
		p.drawUses(screen, head, left)
	} else {
		p.drawFiles(screen, head, left)
	}
	p.drawPreview(screen.Sub(right))
}

// drawKeys draws pairs of a key and what it does.
func drawKeys(c canvas.Canvas, pairs ...string) {
	for i, x := 0, 1; i < len(pairs); i += 2 {
		x = c.Text(x, 0, pairs[i], canvas.Ink(canvas.Accent))
		x = c.Text(x, 0, " "+pairs[i+1]+"  ", canvas.Ink(canvas.Muted))
	}
}

// ending returns as much of the end of a path as fits in a row.
func ending(c canvas.Canvas, path string) string {
	if runes := []rune(path); len(runes) > c.W && c.W > 2 {
		return "…" + string(runes[len(runes)-c.W+2:])
	}
	return path
}

func (p *Picker) drawFiles(screen canvas.Canvas, head, area canvas.Rect) {
	top := screen.Sub(head)
	top.Text(0, 0, ending(top, p.folder+string(filepath.Separator)), canvas.Bold(canvas.Plain))
	top.Text(0, 1, "›", canvas.Bold(canvas.Accent))
	p.filter.Draw(top.Sub(canvas.Rect{X: 2, Y: 1, W: top.W - 2, H: 1}))
	if len(p.shown) == 0 {
		screen.Sub(area).Notice("Nothing here matches. Enter takes it for a path.", canvas.Ink(canvas.Muted))
	}
	p.files.draw(screen, area, len(p.shown), func(i int) (string, string) { return p.shown[i].name, p.shown[i].detail() })
}

func (p *Picker) drawUses(screen canvas.Canvas, head, area canvas.Rect) {
	top, uses := screen.Sub(head), p.usesOf(*p.subject)
	top.Text(0, 0, ending(top, p.subject.name), canvas.Bold(canvas.Plain))
	top.Text(0, 1, "Open as", canvas.Ink(canvas.Muted))
	p.uses.draw(screen, area, len(uses), func(i int) (string, string) { return uses[i].name, uses[i].detail })
}

// draw draws n items, scrolled no more than shows the chosen one.
func (l *list) draw(screen canvas.Canvas, at canvas.Rect, n int, item func(i int) (name, detail string)) {
	l.at, l.first = at, max(min(l.first, l.chosen, n-at.H), l.chosen+1-at.H, 0)
	for y := range min(at.H, n-l.first) {
		name, detail := item(l.first + y)
		desk.DrawItem(screen.Sub(canvas.Rect{X: at.X, Y: at.Y + y, W: at.W, H: 1}), name, detail, l.first+y == l.chosen)
	}
	if l.first+at.H < n {
		screen.Set(at.X+at.W, at.Y+at.H-1, '↓', canvas.Ink(canvas.Muted))
	}
}

func (p *Picker) drawPreview(c canvas.Canvas) {
	switch v := p.seen(); {
	case p.current() == nil:
	case p.preview.Err != nil:
		c.Notice(p.preview.Err.Error(), canvas.Ink(canvas.Bad))
	case v == nil:
		c.Notice("Reading…", canvas.Ink(canvas.Muted))
	case v.Image.Data == nil:
		c.Paragraph(0, v.text, canvas.Style{})
	default:
		caption, rest := c.Bounds().CutBottom(min(len(c.Wrap(v.text)), c.H/3))
		v.Draw(c.Sub(rest))
		c.Sub(caption).Notice(v.text, canvas.Ink(canvas.Muted))
	}
}
