// Package lessons is the Lessons screen, and the panel that keeps a lesson's step beside every other screen.
package lessons

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"clutterlab/model/lesson"
	"clutterlab/model/scenario"
	"clutterlab/tui/desk"
)

// Host is the workbench, as a lesson needs it.
type Host interface {
	// Arrange brings a screen to the front, unless its name is empty, and sets its rows by assignments.
	Arrange(screen string, assignments []string) error
	// Read returns a setting, a row of the screen in front or a result, and whether it is known just now.
	Read(name string) (string, bool)
}

// Screen is the Lessons screen.
type Screen struct {
	desk *desk.Desk
	host Host
}

// New returns the screen.
func New(d *desk.Desk, host Host) *Screen { return &Screen{d, host} }

// Title returns the label of the screen's tab.
func (*Screen) Title() string { return "Lessons" }

// The open lesson and its step, counted from 1, are kept among the options, so that a class can follow them.
const lessonKey, stepKey = "lesson", "lesson.step"

func (s *Screen) lessons() []lesson.Lesson {
	if s.desk.Lessons != nil {
		return s.desk.Lessons
	}
	return lesson.Builtin()
}

// place is a step of a lesson, both counted from 0.
type place struct{ lesson, step int }

func (p place) id() string { return fmt.Sprintf("%d.%d", p.lesson+1, p.step+1) }

// current returns the open step, and whether there is one.
func (s *Screen) current() (place, bool) {
	p := place{int(s.desk.Options[lessonKey]) - 1, int(s.desk.Options[stepKey]) - 1}
	return p, p.lesson >= 0 && p.lesson < len(s.lessons()) && p.step >= 0 && p.step < len(s.lessons()[p.lesson].Steps)
}

func (s *Screen) step(p place) lesson.Step { return s.lessons()[p.lesson].Steps[p.step] }

// Update notices when the open step is done.
func (s *Screen) Update(bool) {
	d := s.desk
	p, open := s.current()
	if d.Step = ""; !open {
		return
	}
	d.Step = p.id()
	if !d.Finished[d.Step] && s.met(s.step(p)) {
		d.Finished[d.Step] = true
	}
}

func (s *Screen) met(step lesson.Step) bool {
	return !slices.ContainsFunc(step.Check, func(c lesson.Condition) bool {
		value, known := s.host.Read(c.Name)
		return !known || !c.Holds(value)
	})
}

// open sets the workbench up for a step.
func (s *Screen) open(p place) {
	d, step := s.desk, s.step(p)
	if _, open := s.current(); !open {
		own := d.Clone()
		d.Shelved = &own
	}
	d.Edit(step.Start)
	if d.Pinned = nil; step.Pin {
		pinned := step.Start.Question()
		d.Pinned = &pinned
	}
	clear(d.Options)
	clear(d.Paths)
	d.Options[lessonKey], d.Options[stepKey] = float64(p.lesson+1), float64(p.step+1)
	if err := s.host.Arrange(step.Screen, step.View); err != nil {
		d.Fail(fmt.Errorf("step %s of the lessons: %w", p.id(), err))
	}
	d.Selected[d.Screen] = step.Row
}

func (s *Screen) close(next int) {
	d := s.desk
	maps.DeleteFunc(d.Options, func(key string, _ float64) bool { return key == lessonKey || key == stepKey })
	if own := d.Shelved; own != nil {
		d.Edit(own.Scenario)
		d.State, d.Shelved = *own, nil
	}
	d.Screen = strings.ToLower(s.Title())
	d.Selected[d.Screen] = rowKey(min(next, len(s.lessons())-1))
}

func rowKey(lesson int) string { return fmt.Sprintf("lesson%d", lesson+1) }

// Rows returns a row for each lesson.
func (s *Screen) Rows() []desk.Row {
	rows := make([]desk.Row, len(s.lessons()))
	for i, l := range s.lessons() {
		done, first := s.progress(i)
		rows[i] = desk.Row{
			Key: rowKey(i), Label: fmt.Sprintf("%d %s", i+1, l.Title), Value: fmt.Sprintf("%d/%d", done, len(l.Steps)),
			Help:  "Enter starts this lesson, or goes on with it.",
			Press: func() { s.open(place{i, first}) },
		}
		if done == len(l.Steps) {
			rows[i].Value = "✓"
		}
	}
	return rows
}

// progress returns how many steps of a lesson are finished, and the first that is not, or 0.
func (s *Screen) progress(lesson int) (done, first int) {
	for step := range slices.Backward(s.lessons()[lesson].Steps) {
		if s.desk.Finished[place{lesson, step}.id()] {
			done++
		} else {
			first = step
		}
	}
	return done, first
}

// Actions returns no keys: the rows are all that the list needs.
func (*Screen) Actions() []desk.Action { return nil }

// CompanionActions returns the keys of the open lesson.
func (s *Screen) CompanionActions() []desk.Action {
	p, open := s.current()
	if !open {
		return nil
	}
	return []desk.Action{
		{Keys: []string{"]"}, Hint: "next step", Help: "Next step of the lesson", Do: func() {
			if p.step+1 < len(s.lessons()[p.lesson].Steps) {
				s.open(place{p.lesson, p.step + 1})
			} else {
				s.close(p.lesson + 1)
			}
		}},
		{Keys: []string{"["}, Hint: "back", Help: "Previous step", Do: func() { s.open(place{p.lesson, max(p.step-1, 0)}) }},
		{Keys: []string{"!"}, Hint: "show me", Help: "Show the step's solution", Do: func() { s.solve(p) }},
		{Keys: []string{"r"}, Help: "Start the step again", Do: func() {
			delete(s.desk.Finished, p.id())
			s.open(p)
		}},
		{Keys: []string{"X"}, Help: "Leave the lesson", Do: func() { s.close(p.lesson) }},
	}
}

func (s *Screen) solve(p place) {
	s.open(p)
	for _, assignment := range s.step(p).Solution {
		key, _, _ := strings.Cut(assignment, "=")
		if _, err := scenario.Find(key); err == nil {
			s.desk.Fail(s.desk.Assign(assignment))
		} else {
			s.desk.Fail(s.host.Arrange("", []string{assignment}))
		}
	}
}
