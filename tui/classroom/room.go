// Package classroom lets students follow a teacher's workbench, each on their own. Only a scene goes from the
// teacher to them, and only two counts come back.
package classroom

import (
	"sync"

	"clutterlab/tui/workbench"
)

// Room is everyone at one server. The zero value is empty, and it is safe for concurrent use.
type Room struct {
	mutex   sync.Mutex
	scene   *workbench.Scene // Never changed, only replaced. Nil while no one presents.
	step    string           // The lesson's step in the scene, if any.
	members map[*member]bool
}

// member is what the room knows of one person.
type member struct {
	teacher bool
	news    chan struct{} // Holds a note when the room has changed in a way that shows on their screen.
	progress
}

// progress is what a student lets the teacher count.
type progress struct {
	following bool
	finished  map[string]bool // By step. Never changed, only replaced.
}

// tally counts the students: all, those who follow, and those who have finished the teacher's step.
type tally struct{ students, following, finished int }

func (r *Room) enter(teacher bool) *member {
	m := &member{teacher: teacher, news: make(chan struct{}, 1)}
	r.change(teachers, func() {
		if r.members == nil {
			r.members = map[*member]bool{}
		}
		r.members[m] = true
	})
	return m
}

func (r *Room) leave(m *member) {
	r.change(func(other *member) bool { return other.teacher || m.teacher }, func() {
		delete(r.members, m)
		for other := range r.members {
			if other.teacher {
				return
			}
		}
		r.scene, r.step = nil, ""
	})
}

func (r *Room) present(scene workbench.Scene, step string) {
	r.change(func(*member) bool { return true }, func() { r.scene, r.step = &scene, step })
}

func (r *Room) report(m *member, p progress) { r.change(teachers, func() { m.progress = p }) }

func teachers(m *member) bool { return m.teacher }

// change applies a change and tells those whom it concerns. It waits for no one.
func (r *Room) change(concerns func(*member) bool, apply func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	apply()
	for m := range r.members {
		if concerns(m) {
			select {
			case m.news <- struct{}{}:
			default:
			}
		}
	}
}

func (r *Room) presented() *workbench.Scene {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.scene
}

func (r *Room) count() (t tally) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for m := range r.members {
		if m.teacher {
			continue
		}
		t.students++
		if m.following {
			t.following++
		}
		if m.finished[r.step] {
			t.finished++
		}
	}
	return t
}
