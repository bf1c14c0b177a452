package workbench

import (
	"cmp"
	"math"
	"slices"

	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
)

// Rows returns the rows of the screen in front.
func (w *Workbench) Rows() []desk.Row { return w.front().Rows() }

// choosable returns the rows of the screen in front that are not headings, and which of them is chosen.
func (w *Workbench) choosable() ([]desk.Row, int) {
	rows := slices.DeleteFunc(w.Rows(), func(r desk.Row) bool { return r.Key == "" })
	return rows, max(slices.IndexFunc(rows, func(r desk.Row) bool { return r.Key == w.desk.Selected[w.desk.Screen] }), 0)
}

func (w *Workbench) chosen() desk.Row {
	if rows, i := w.choosable(); len(rows) > 0 {
		return rows[i]
	}
	return desk.Row{}
}

func (w *Workbench) move(by int) {
	if rows, i := w.choosable(); len(rows) > 0 {
		w.desk.Selected[w.desk.Screen] = rows[(i+by+len(rows))%len(rows)].Key
	}
}

func (w *Workbench) nudge(steps int) {
	if row := w.chosen(); row.Nudge != nil {
		row.Nudge(steps)
	}
}

func (w *Workbench) enter(row desk.Row) {
	switch {
	case row.Enter != nil:
		w.desk.Ask(row.Key, row.Text, row.Enter)
	case row.Press != nil:
		row.Press()
	}
}

// slide steps the chosen row for as long as that brings it nearer to a position on its slider.
func (w *Workbench) slide(position float64) {
	const mostSteps = 200
	w.desk.AsOneEdit(func() {
		for range mostSteps {
			row := w.chosen()
			direction := cmp.Compare(position, row.Position)
			if direction == 0 {
				return
			}
			row.Nudge(direction)
			moved := w.chosen()
			if math.Abs(moved.Position-position) > math.Abs(row.Position-position) {
				moved.Nudge(-direction)
			}
			if moved.Text == row.Text || cmp.Compare(position, moved.Position) != direction {
				return
			}
		}
	})
}

// The columns of a row: a mark for the chosen one, the label, a slider if there is room, and the value.
const labelWidth, valueWidth, leastSlider = 14, 8, 5

// drawRows draws the settings, scrolled to the chosen one. at is where c lies on the terminal.
func (w *Workbench) drawRows(c canvas.Canvas, at canvas.Rect) {
	rows, key := w.Rows(), w.chosen().Key
	if headings := len(rows) - countKeys(rows); len(rows)+headings-1 <= c.H {
		rows = spaced(rows)
	}
	chosen := slices.IndexFunc(rows, func(r desk.Row) bool { return r.Key == key })
	// Scrolling by half a panel at a time leaves most keys with only two lines to repaint.
	half := max(c.H/2, 1)
	first := max(min((chosen-half/2)/half*half, len(rows)-c.H), 0)
	for y, row := range rows[first:min(first+c.H, len(rows))] {
		line := canvas.Rect{Y: y, W: c.W, H: 1}
		if row.Key == "" {
			c.Text(1, y, row.Label, canvas.Bold(canvas.Muted))
			continue
		}
		slider := drawRow(c.Sub(line), row, row.Key == key)
		choose := func() { w.desk.Selected[w.desk.Screen] = row.Key }
		w.frame.on(canvas.Rect{X: at.X, Y: at.Y + y, W: c.W, H: 1}, false, func(int, int) { choose() })
		w.frame.on(canvas.Rect{X: at.X + slider.X, Y: at.Y + y, W: slider.W, H: 1}, true, func(x, _ int) {
			choose()
			w.slide(min(max(float64(x-at.X-slider.X)/float64(slider.W-1), 0), 1))
		})
	}
	if first > 0 {
		c.Set(c.W-1, 0, '↑', canvas.Ink(canvas.Muted))
	}
	if first+c.H < len(rows) {
		c.Set(c.W-1, c.H-1, '↓', canvas.Ink(canvas.Muted))
	}
}

func countKeys(rows []desk.Row) (n int) {
	for _, row := range rows {
		if row.Key != "" {
			n++
		}
	}
	return n
}

// spaced returns the rows with a blank line above each heading.
func spaced(rows []desk.Row) []desk.Row {
	var out []desk.Row
	for i, row := range rows {
		if row.Key == "" && i > 0 {
			out = append(out, desk.Row{})
		}
		out = append(out, row)
	}
	return out
}

// drawRow draws one setting, and returns where its slider is.
func drawRow(c canvas.Canvas, row desk.Row, chosen bool) (slider canvas.Rect) {
	label, value, filled := canvas.Style{}, canvas.Style{}, canvas.Ink(canvas.Muted)
	if row.Dim {
		label, value = filled, filled
	}
	if chosen {
		c.Clear(canvas.Selection)
		label, value, filled = canvas.Bold(canvas.Accent), canvas.Bold(canvas.Accent), canvas.Ink(canvas.Accent)
		c.Set(0, 0, '▸', label)
	}
	c = c.Sub(canvas.Rect{W: c.W - 1, H: 1})
	end := c.Text(2, 0, row.Label, label)
	_, rest := c.Bounds().CutLeft(end + 1)
	start := rest.X + c.Sub(rest).Right(0, row.Value, value)
	slider = canvas.Rect{X: labelWidth + 1, W: min(c.W-labelWidth-valueWidth-1, 24)}
	if !row.Slider || slider.W < leastSlider || end >= slider.X || start <= slider.X+slider.W {
		return canvas.Rect{}
	}
	knob := int(math.Round(row.Position * float64(slider.W-1)))
	for x := range slider.W {
		switch {
		case x < knob:
			c.Set(slider.X+x, 0, '━', filled)
		case x == knob:
			c.Set(slider.X+x, 0, '●', filled)
		default:
			c.Set(slider.X+x, 0, '─', canvas.Ink(canvas.Faint))
		}
	}
	return slider
}
