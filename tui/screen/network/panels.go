package network

import (
	"fmt"

	"clutterlab/model/figure"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
	"clutterlab/tui/picture"
)

// item is a line of a list.
type item struct {
	mark
	label, value string
	dim          bool
}

// listPanel returns a list of n items, a page at a time, in which a click chooses one.
func listPanel(r canvas.Rect, n, chosen int, at func(i int) item, choose func(i int)) desk.Panel {
	first := func(height int) int { return max(chosen, 0) / max(height, 1) * height }
	return desk.Panel{Rect: r, Draw: func(c canvas.Canvas) {
		if n == 0 {
			c.Notice("None.", canvas.Ink(canvas.Muted))
		}
		for y, i := 0, first(c.H); y < c.H && i < n; y, i = y+1, i+1 {
			it, line, style := at(i), c.Sub(canvas.Rect{Y: y, W: c.W, H: 1}), canvas.Style{}
			if i == chosen {
				line.Clear(canvas.Selection)
				line.Set(0, 0, '▸', canvas.Bold(canvas.Accent))
			}
			if it.dim {
				style = canvas.Ink(canvas.Muted)
			} else {
				line.Set(2, 0, it.glyph, canvas.Bold(it.colour))
			}
			line.Sub(canvas.Rect{W: line.Right(0, it.value+" ", style) - 1, H: 1}).Text(4, 0, it.label, style)
		}
	}, Click: func(inside canvas.Rect, x, y int) {
		if i := first(inside.H) + y; inside.Contains(x, y) && i < n {
			choose(i)
		}
	}}
}

func tilePanel(r canvas.Rect, title string, tile figure.Tile, stale bool) desk.Panel {
	return desk.Panel{
		Rect: r, Title: title, Remark: fmt.Sprintf("%d×%d", tile.Image.H, tile.Image.W), Stale: stale,
		Figure: &figure.Figure{Title: title, Tiles: []figure.Tile{tile}}, Draw: func(c canvas.Canvas) { picture.Of(tile).Draw(c) },
	}
}

// linePanel returns a status line that shows the first of its texts that fits.
func linePanel(r canvas.Rect, colour canvas.Colour, texts ...string) desk.Panel {
	return desk.Panel{Rect: r, Bare: true, Draw: func(c canvas.Canvas) { c.Text(0, 0, c.Fitting(texts...), canvas.Ink(colour)) }}
}

// noticePanel returns a panel with words in place of its content.
func noticePanel(r canvas.Rect, title, text string, colour canvas.Colour) desk.Panel {
	return desk.Panel{Rect: r, Title: title, Draw: func(c canvas.Canvas) { c.Sub(c.Bounds().Inset(1, 0)).Notice(text, canvas.Ink(colour)) }}
}
