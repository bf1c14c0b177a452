package classroom

import (
	"context"
	"maps"
	"reflect"

	tea "charm.land/bubbletea/v2"

	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
	"clutterlab/tui/workbench"
)

// Student is a workbench that can follow a room's teacher.
type Student struct {
	seat
	attend func()
	// own is what the teacher has been told. While the student follows, the desk's finished steps are only for show:
	// watching one be done is not doing it.
	own   progress
	shown *workbench.Scene // The teacher's scene that was last adopted, since the student last joined.
}

// Attend seats a student until ctx ends, following the teacher or on their own. It calls attend whenever the teacher
// does something, since a student who listens is not idle.
func (r *Room) Attend(ctx context.Context, d *desk.Desk, w *workbench.Workbench, following bool, attend func()) *Student {
	s := &Student{seat: r.seat(ctx, d, w, false), attend: attend, own: progress{following, map[string]bool{}}}
	r.report(s.member, s.own)
	s.hear()
	s.describe()
	return s
}

// Update takes one event. A key or click that changes what is shown sets a follower on their own.
func (s *Student) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var command tea.Cmd
	switch msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseMsg:
		before, followed := s.Scene(), s.shown != nil
		scenario, pinned := s.desk.Scenario, s.desk.Pinned
		switch command = s.update(msg, nil); {
		case followed && s.shown != nil && !reflect.DeepEqual(before, s.Scene()):
			command = tea.Batch(command, s.update(workbench.Change(s.branch), nil))
		case s.shown == nil && s.own.following && (scenario != s.desk.Scenario || pinned != s.desk.Pinned):
			// Work that was begun with no teacher there is not swept away when one comes.
			s.own.following = false
			s.room.report(s.member, s.own)
		}
	default:
		command = s.update(msg, s.hear)
	}
	if s.shown == nil && !maps.Equal(s.own.finished, s.desk.Finished) {
		s.own.finished = maps.Clone(s.desk.Finished)
		s.room.report(s.member, s.own)
	}
	s.describe()
	return s, command
}

func (s *Student) hear() {
	scene := s.room.presented()
	if scene != nil {
		s.attend()
	}
	switch {
	case scene == nil && s.shown != nil:
		s.stopWatching()
		s.desk.Message = desk.Message{Text: "The teacher has left. You will follow again when they are back.", Colour: canvas.Warn}
	case scene == nil && s.desk.Message.Text == onYourOwn:
		s.desk.Message = desk.Message{}
	case scene != nil && s.own.following && scene != s.shown:
		if s.shown == nil {
			s.desk.Edit(scene.Scenario) // So that u goes back to the student's own work.
		}
		s.Adopt(*scene)
		s.shown = scene
	}
}

const onYourOwn = "You are on your own now. f follows the teacher again."

func (s *Student) stopWatching() { s.shown, s.desk.Finished = nil, maps.Clone(s.own.finished) }

func (s *Student) branch() {
	s.stopWatching()
	s.own.following = false
	s.room.report(s.member, s.own)
	if s.desk.Message.Text == "" {
		s.desk.Say(onYourOwn)
	}
}

func (s *Student) follow() {
	s.own.following = true
	s.room.report(s.member, s.own)
	s.hear()
	s.desk.Say("You are following the teacher. u goes back to your own scenario.")
}

// describe sets the status, and the key that changes it.
func (s *Student) describe() {
	switch {
	case s.shown != nil:
		s.Status = desk.Message{Text: "following", Colour: canvas.Good}
		s.Lead = []desk.Action{{Keys: []string{"F"}, Hint: "explore", Help: "Explore on your own", Do: s.branch}}
	case s.room.presented() != nil:
		s.Status = desk.Message{Text: "on your own", Colour: canvas.Warn}
		s.Lead = []desk.Action{{Keys: []string{"f"}, Hint: "follow", Help: "Follow the teacher", Do: s.follow}}
	default:
		s.Status, s.Lead = desk.Message{}, nil
	}
}
