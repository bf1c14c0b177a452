package workbench

import (
	"fmt"
	"slices"
	"time"

	"clutterlab/model/number"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
	"clutterlab/tui/plot"
)

const (
	leastColumns, leastRows = 60, 16
	mostColumns, mostRows   = 1000, 300
)

// frame is what is on the terminal, and where the mouse can act on it.
type frame struct {
	canvas  canvas.Canvas
	text    string // Made when it is first asked for.
	screen  string
	covered bool // By a dialog.
	panels  []desk.Panel
	targets []target
}

// target is a block of cells that answers the mouse, in the terminal's coordinates.
type target struct {
	canvas.Rect
	press func(x, y int)
	drags bool
}

func (f *frame) on(r canvas.Rect, drags bool, press func(x, y int)) {
	f.targets = append(f.targets, target{r, press, drags})
}

// Draw draws the workbench as it is now, and returns the frame that View then shows.
func (w *Workbench) Draw() canvas.Canvas {
	d, last := w.desk, w.frame
	c := canvas.New(w.width, w.height, d.Look)
	w.frame = frame{canvas: c, screen: d.Screen, covered: d.Dialog != nil}
	if c.W < leastColumns || c.H < leastRows {
		c.Notice(fmt.Sprintf("Too small: make the window %d×%d or more. q quits.", leastColumns, leastRows), canvas.Style{})
		return c
	}
	header, body := c.Bounds().CutTop(1)
	footer, body := body.CutBottom(2)
	w.drawHeader(c.Sub(header))
	w.frame.panels = w.layout(body)
	if !slices.ContainsFunc(last.panels, func(p desk.Panel) bool { return p.Stale }) {
		w.staleSince = time.Now()
	}
	keying := time.Since(w.keyed) < pause && last.screen == d.Screen && !last.covered
	for i, p := range w.frame.panels {
		if p.Lazy && keying && slices.ContainsFunc(last.panels, func(old desk.Panel) bool { return old.Rect == p.Rect }) {
			c.Sub(p.Rect).Copy(last.canvas.Sub(p.Rect))
			continue
		}
		w.drawPanel(c, i, p)
	}
	w.drawHints(c.Sub(footer.Row(1, 2)))
	if d.Dialog != nil {
		d.Dialog.Draw(c)
	}
	w.drawExplanation(c, footer.Y)
	return c
}

// layout returns the panels of the screen in front, and then those of its companions.
func (w *Workbench) layout(area canvas.Rect) []desk.Panel {
	var beside []desk.Panel
	for _, s := range w.screens {
		if companion, ok := s.(desk.Companion); ok {
			panels, rest := companion.Accompany(area)
			beside, area = append(beside, panels...), rest
		}
	}
	panels := w.front().Panels(area)
	if w.focus[w.desk.Screen] >= len(panels) {
		w.focus[w.desk.Screen] = 0
	}
	if w.enlarged {
		for i := range panels {
			panels[i].Rect = canvas.Rect{}
		}
		panels[w.focus[w.desk.Screen]].Rect = area
	}
	return append(panels, beside...)
}

func (w *Workbench) drawPanel(screen canvas.Canvas, i int, p desk.Panel) {
	c, inside := screen.Sub(p.Rect), p.Rect
	if c.W == 0 {
		return
	}
	if !p.Bare {
		border := canvas.Faint
		if i == w.focus[w.desk.Screen] {
			border = canvas.Accent
		}
		if p.Stale {
			p.Remark = "computing…"
		}
		c, inside = c.Box(p.Title, p.Remark, border), p.Inset(1, 1)
		w.frame.on(p.Rect, false, func(int, int) { w.focus[w.desk.Screen] = i })
	}
	switch {
	case p.Settings:
		w.drawRows(c, inside)
	case p.Draw != nil:
		p.Draw(c)
	default:
		if drawn := plot.Draw(c, *p.Figure); p.Pick != nil {
			w.frame.on(inside, true, func(x, y int) { p.Pick(drawn.X(x-inside.X), drawn.Y(y-inside.Y)) })
		}
	}
	if p.Click != nil {
		w.frame.on(inside, true, func(x, y int) { p.Click(c.Bounds(), x-inside.X, y-inside.Y) })
	}
	// A box says at once that it is being computed. Greying it at once as well would flicker under a held key.
	const grace = 100 * time.Millisecond
	if p.Stale && (p.Bare || time.Since(w.staleSince) > grace) {
		c.Fade()
	}
}

func (w *Workbench) drawHeader(c canvas.Canvas) {
	const roomForName = 100
	x := 0
	if c.W >= roomForName {
		x = c.Text(1, 0, "clutterlab ", canvas.Bold(canvas.Accent))
	}
	for i, s := range w.screens {
		start, label := x, fmt.Sprintf(" %d %s ", i+1, s.Title())
		if s == w.front() {
			x = c.Text(x, 0, label, canvas.Style{Ink: canvas.Accent, Bold: true, Reverse: true})
		} else {
			x = c.Text(x, 0, label, canvas.Ink(canvas.Muted))
			c.Text(start+1, 0, label[1:2], canvas.Ink(canvas.Accent))
		}
		w.frame.on(canvas.Rect{X: start, W: x - start, H: 1}, false, func(int, int) { w.show(s) })
	}
	_, rest := c.Bounds().CutLeft(x + 1)
	status, beta := c.Sub(rest), "β₀ … "
	if w.desk.Analysis.Fresh() {
		beta = "β₀ " + number.Short(w.desk.Analysis.Value.Beta[0]) + " "
	}
	left, _ := status.Bounds().CutLeft(status.Right(0, beta, canvas.Bold(canvas.Plain)) - 2)
	if origin := status.Sub(left); origin.Width(w.originLabel()) <= origin.W {
		origin.Right(0, w.originLabel(), canvas.Ink(canvas.Muted))
	}
}

func (w *Workbench) originLabel() string {
	if w.desk.Scenario != w.desk.Origin.Scenario {
		return w.desk.Origin.Path + " (edited)"
	}
	return w.desk.Origin.Path
}

// drawExplanation draws a message, or else the help of the chosen row, so that it ends on row y.
func (w *Workbench) drawExplanation(c canvas.Canvas, y int) {
	message := w.desk.Message
	if message.Text == "" {
		if row := w.chosen(); w.desk.Dialog == nil {
			line := c.Sub(canvas.Rect{X: 1, Y: y, W: c.W - 1, H: 1})
			if x := line.Text(0, 0, row.Help, canvas.Style{}); row.Enter != nil && x+line.Width(row.Key)+3 <= line.W {
				line.Text(x+2, 0, row.Key, canvas.Ink(canvas.Muted))
			}
		}
		return
	}
	lines := c.Sub(c.Bounds().Inset(1, 0)).Wrap(message.Text)
	lines = lines[:min(len(lines), 5)]
	block := c.Sub(canvas.Rect{Y: y + 1 - len(lines), W: c.W, H: len(lines)})
	block.Clear(canvas.Plain)
	for i, line := range lines {
		block.Text(1, i, line, canvas.Ink(message.Colour))
	}
}

func (w *Workbench) drawHints(c canvas.Canvas) {
	hint := func(x int, key, word string) int {
		x = c.Text(x, 0, key, canvas.Ink(canvas.Accent))
		return c.Text(x, 0, " "+word+"  ", canvas.Ink(canvas.Muted))
	}
	end := c.W - len("? keys  q quit  ")
	hint(hint(end, "?", "keys"), "q", "quit")
	x := 1
	if w.Status.Text != "" {
		x += c.Text(0, 0, " "+w.Status.Text+" ", canvas.Style{Ink: w.Status.Colour, Reverse: true})
	} else if !c.Look.ASCII {
		x = hint(hint(x, "↑↓", "choose"), "←→", "change")
	}
	for _, action := range w.actions() {
		if action.Hint != "" && x+c.Width(action.Keys[0]+action.Hint)+3 <= end {
			x = hint(x, action.Keys[0], action.Hint)
		}
	}
}
