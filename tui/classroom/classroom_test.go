package classroom

import (
	"strings"
	"testing"
	"testing/synctest"

	tea "charm.land/bubbletea/v2"

	"clutterlab/tui/workbench"
	"clutterlab/tui/workbench/benchtest"
)

// person is a seat with no terminal program: the test carries its news.
type person struct {
	*benchtest.Bench
	model  tea.Model
	member *member
	heard  int
}

type class struct {
	t      *testing.T
	room   Room
	people []*person
}

func (c *class) add(teacher, following bool, width, height int) *person {
	p := &person{Bench: benchtest.New(c.t, width, height)}
	if teacher {
		model := c.room.Teach(c.t.Context(), p.Desk, p.Workbench)
		p.model, p.member = model, model.member
	} else {
		model := c.room.Attend(c.t.Context(), p.Desk, p.Workbench, following, func() { p.heard++ })
		p.model, p.member = model, model.member
	}
	c.people = append(c.people, p)
	c.send(p, workbench.Change(func() {}))
	return p
}

// send gives one person a message, and returns when the whole class has caught up.
func (c *class) send(p *person, msg tea.Msg) {
	p.model.Update(msg)
	p.Settle()
	p.model.Update(workbench.Change(func() {})) // In place of the events of the jobs.
	for _, other := range c.people {
		select {
		case <-other.member.news:
			c.send(other, news{})
		default:
		}
	}
}

func (c *class) press(p *person, keys string) {
	for name := range strings.FieldsSeq(keys) {
		c.send(p, benchtest.Key(name))
	}
}

func (c *class) sees(p *person, texts ...string) {
	c.t.Helper()
	for _, text := range texts {
		if screen := p.Text(); !strings.Contains(screen, text) {
			c.t.Fatalf("%q is not on the screen:\n%s", text, screen)
		}
	}
}

// above returns the screen without its bottom lines, which are each person's own.
func above(p *person) string {
	lines := strings.Split(p.Text(), "\n")
	return strings.Join(lines[:len(lines)-2], "\n")
}

func TestStudentsSeeTheTeachersScreen(t *testing.T) {
	c := &class{t: t}
	early, apart := c.add(false, true, 80, 24), c.add(false, false, 80, 24)
	if early.Status.Text != "" {
		t.Errorf("with no teacher the status is %q", early.Status.Text)
	}
	teacher, wide := c.add(true, false, 80, 24), c.add(false, true, 140, 40)
	own := apart.Desk.Scenario
	for _, keys := range []string{"right right", "p down down right", "a tab z", "2", "3 down right", "u"} {
		if c.press(teacher, keys); above(early) != above(teacher) {
			t.Fatalf("after %s the student sees\n%s\nand the teacher\n%s", keys, above(early), above(teacher))
		}
	}
	if wide.Desk.Scenario != teacher.Desk.Scenario || wide.Settle().W != 140 {
		t.Error("the wide student does not see the scenario at their own size")
	}
	if apart.Desk.Scenario != own || early.heard == 0 {
		t.Error("a student on their own was moved, or a follower counts as idle")
	}
	c.sees(teacher, "2/3 following")
	c.sees(apart, "on your own", "f follow")
}

func TestAStudentBranchesAndRejoins(t *testing.T) {
	for _, branch := range []string{"F right", "right"} {
		c := &class{t: t}
		teacher, student, other := c.add(true, false, 80, 24), c.add(false, true, 80, 24), c.add(false, true, 80, 24)
		c.press(student, "? esc m A A")
		c.sees(student, "following", "F explore")

		before := above(teacher)
		c.press(student, branch+" p 2 right")
		if above(teacher) != before || above(other) != before {
			t.Error("a student changed someone else's screen")
		}
		c.sees(teacher, "1/2 following")
		own := student.Desk.Scenario
		if c.press(teacher, "left"); student.Desk.Scenario != own {
			t.Error("the teacher moved a student who had branched off")
		}
		if c.press(student, "f"); student.Desk.Scenario != teacher.Desk.Scenario || student.Desk.Screen != "roc" {
			t.Error("f did not rejoin")
		}
		c.sees(teacher, "2/2 following")
		c.press(teacher, "left left")
		if c.press(student, "u"); student.Desk.Scenario != own {
			t.Error("u did not bring back the student's own work")
		}
	}
}

func TestOnlyThoseWhoDoAStepFinishIt(t *testing.T) {
	c := &class{t: t}
	teacher, doer, watcher := c.add(true, false, 80, 24), c.add(false, true, 80, 24), c.add(false, true, 80, 24)
	if err := teacher.Arrange("lessons", nil); err != nil {
		t.Fatal(err)
	}
	teacher.Rows()[0].Press()
	teacher.Desk.Options["roc.trials"] = 0
	c.send(teacher, workbench.Change(func() {}))
	c.sees(teacher, "2/2 following · 0 done")
	c.press(doer, "!")
	c.sees(teacher, "1/2 following · 1 done")
	c.press(doer, "f")
	c.press(teacher, "!")
	c.sees(teacher, "2/2 following · 1 done")
	c.press(teacher, "]")
	c.sees(teacher, "0 done")
	if c.press(watcher, "F"); len(watcher.Desk.Finished) != 0 {
		t.Errorf("a student who only watched has finished %v", watcher.Desk.Finished)
	}
}

func TestTheTeacherLeavesAndReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var room Room
		student, teacher := room.enter(false), room.enter(true)
		room.present(workbench.Scene{Enlarged: true}, "1.1")
		<-student.news
		room.leave(teacher)
		<-student.news
		if room.presented() != nil {
			t.Error("the scene stays after its teacher")
		}
		teacher = room.enter(true)
		<-teacher.news
		room.leave(student)
		if <-teacher.news; room.count() != (tally{}) {
			t.Errorf("an empty room counts %+v", room.count())
		}
	})
}

func TestATeachersArrivalLeavesWorkAlone(t *testing.T) {
	c := &class{t: t}
	student := c.add(false, true, 80, 24)
	c.press(student, "p right")
	work := student.Desk.Scenario
	if c.press(c.add(true, false, 80, 24), "left"); student.Desk.Scenario != work || student.Desk.Pinned == nil {
		t.Error("the student's work was replaced")
	}
	c.sees(student, "on your own", "f follow")
}
