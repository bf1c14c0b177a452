package classroom

import (
	"context"
	"fmt"
	"reflect"

	tea "charm.land/bubbletea/v2"

	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
	"clutterlab/tui/workbench"
)

// Teacher is a workbench that is presented to a room. Of several, the room sees the one that changed last.
type Teacher struct {
	seat
	shown workbench.Scene
}

// Teach presents a workbench until ctx ends.
func (r *Room) Teach(ctx context.Context, d *desk.Desk, w *workbench.Workbench) *Teacher {
	return &Teacher{seat: r.seat(ctx, d, w, true)}
}

// Update takes one event, and passes on what it has changed.
func (t *Teacher) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	command := t.update(msg, func() {})
	// A scenario is passed on once it has been analysed: by then it is known to be sound, and is in the cache.
	if scene := t.Scene(); t.desk.Analysis.Fresh() && !reflect.DeepEqual(scene, t.shown) {
		t.shown = scene
		t.room.present(scene, t.desk.Step)
	}
	class := t.room.count()
	t.Status = desk.Message{Text: fmt.Sprintf("%d/%d following", class.following, class.students), Colour: canvas.Good}
	if t.desk.Step != "" {
		t.Status.Text += fmt.Sprintf(" · %d done", class.finished)
	}
	return t, command
}
