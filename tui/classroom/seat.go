package classroom

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"clutterlab/tui/desk"
	"clutterlab/tui/workbench"
)

// seat is a workbench that hears from a room until its context ends.
type seat struct {
	*workbench.Workbench
	ctx    context.Context
	desk   *desk.Desk
	room   *Room
	member *member
}

// news says that the room has changed.
type news struct{}

func (r *Room) seat(ctx context.Context, d *desk.Desk, w *workbench.Workbench, teacher bool) seat {
	m := r.enter(teacher)
	context.AfterFunc(ctx, func() { r.leave(m) })
	return seat{w, ctx, d, r, m}
}

// Init starts listening to the room, and to the desk's jobs.
func (s *seat) Init() tea.Cmd { return tea.Batch(s.Workbench.Init(), s.listen) }

func (s *seat) listen() tea.Msg {
	select {
	case <-s.member.news:
		return news{}
	case <-s.ctx.Done():
		return nil
	}
}

// update gives the workbench a message. For news it calls hear in its place.
func (s *seat) update(msg tea.Msg, hear func()) tea.Cmd {
	if _, changed := msg.(news); changed {
		s.desk.Do(s.listen)
		msg = workbench.Change(hear)
	}
	_, command := s.Update(msg)
	return command
}
