package lessons

import (
	"fmt"
	"slices"
	"strings"

	"clutterlab/model/lesson"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
)

// passage is a paragraph, after a word that says what it is for.
type passage struct {
	lead, text string
	colour     canvas.Colour
}

// question returns what a step says until it is done.
func question(step lesson.Step) []passage {
	return slices.DeleteFunc([]passage{
		{"", step.Text, canvas.Plain}, {"Predict: ", step.Predict, canvas.Warn}, {"Try: ", step.Try, canvas.Accent},
	}, func(p passage) bool { return p.text == "" })
}

func answer(step lesson.Step) []passage {
	return []passage{{"✓ Done. ", step.Answer + " Press ] to go on.", canvas.Good}}
}

// passages returns what a step says now. Once it is done, the answer follows the question or, where there is
// little room, takes its place.
func (s *Screen) passages(p place, roomy bool) []passage {
	switch step := s.step(p); {
	case !s.desk.Finished[p.id()]:
		return question(step)
	case roomy:
		return append(question(step), answer(step)...)
	default:
		return answer(step)
	}
}

// write draws passages, with gap rows between them, and returns the row after them.
func write(c canvas.Canvas, gap int, passages []passage) int {
	y := 0
	for _, p := range passages {
		top := y
		y = c.Paragraph(y, p.lead+p.text, canvas.Style{}) + gap
		c.Text(0, top, p.lead, canvas.Bold(p.colour))
	}
	return y - gap
}

// Accompany puts the open step beside a wide screen, or above a narrow one.
func (s *Screen) Accompany(area canvas.Rect) ([]desk.Panel, canvas.Rect) {
	const wide, sideWidth, leastScreen = 150, 44, 14
	p, open := s.current()
	if !open || s.desk.Screen == strings.ToLower(s.Title()) {
		return nil, area
	}
	l := s.lessons()[p.lesson]
	panel := desk.Panel{Title: l.Title, Remark: fmt.Sprintf("step %d of %d", p.step+1, len(l.Steps))}
	passages, gap := s.passages(p, area.W >= wide), 0
	if area.W >= wide {
		panel.Rect, area = area.CutRight(sideWidth)
		gap = 1
	} else {
		// The height is that of the longer of question and answer, so that the screen stays put when the step is done.
		step, ruler := s.step(p), canvas.New(area.W-4, 0, s.desk.Look)
		height := max(write(ruler, 0, question(step)), write(ruler, 0, answer(step)))
		panel.Rect, area = area.CutTop(min(height+2, max(area.H-leastScreen, 4)))
	}
	panel.Draw = func(c canvas.Canvas) {
		if write(c.Sub(c.Bounds().Inset(1, gap)), gap, passages) > c.H {
			c.Right(c.H-1, " … 6 shows it all ", canvas.Bold(canvas.Warn))
		}
	}
	return []desk.Panel{panel}, area
}

// Panels puts the list of lessons beside the steps of the chosen one.
func (s *Screen) Panels(area canvas.Rect) []desk.Panel {
	list, page := area.CutLeft(min(area.W*11/20, 46))
	chosen := max(slices.IndexFunc(s.Rows(), func(r desk.Row) bool { return r.Key == s.desk.Selected[s.desk.Screen] }), 0)
	return []desk.Panel{
		{Rect: list, Title: "Lessons", Settings: true},
		{Rect: page, Title: s.lessons()[chosen].Title, Draw: func(c canvas.Canvas) { s.drawPage(c, chosen) }},
	}
}

func (s *Screen) drawPage(c canvas.Canvas, chosen int) {
	const measure = 90 // Longer lines are hard to read.
	c = c.Sub(canvas.Rect{X: 1, W: min(c.W-2, measure), H: c.H})
	if p, open := s.current(); open && p.lesson == chosen {
		write(c, 1, s.passages(p, true))
		return
	}
	l := s.lessons()[chosen]
	y := c.Paragraph(0, strings.Join(strings.Fields(l.Summary), " "), canvas.Style{}) + 1
	_, indented := c.Bounds().CutLeft(2)
	for i, step := range l.Steps {
		if s.desk.Finished[place{chosen, i}.id()] {
			c.Text(0, y, "✓", canvas.Bold(canvas.Good))
		} else {
			c.Text(0, y, "○", canvas.Ink(canvas.Muted))
		}
		y = c.Sub(indented).Paragraph(y, step.Try, canvas.Ink(canvas.Muted))
	}
}
