package workbench

import (
	"clutterlab/model/lesson"
	"clutterlab/tui/desk"
)

// Change is a message from the host: a function to call on the event loop, after which the screens catch up.
type Change func()

// Scene is all that one workbench needs to show what another does, at its own size and in its own colours.
type Scene struct {
	desk.State
	Origin   desk.Origin
	Lessons  []lesson.Lesson
	Focus    int
	Enlarged bool
}

// Scene returns what is shown now. It shares nothing that can change.
func (w *Workbench) Scene() Scene {
	d := w.desk
	return Scene{d.Clone(), d.Origin, d.Lessons, w.focus[d.Screen], w.enlarged}
}

// Adopt shows a scene. It is not a step that can be undone.
func (w *Workbench) Adopt(s Scene) {
	d := w.desk
	d.State, d.Origin, d.Lessons, w.focus[s.Screen], w.enlarged = s.Clone(), s.Origin, s.Lessons, s.Focus, s.Enlarged
}
