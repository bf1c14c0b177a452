package lessons_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"clutterlab/model/lesson"
	"clutterlab/tui/desk"
	"clutterlab/tui/workbench/benchtest"
)

func start(t *testing.T, number int) *benchtest.Bench {
	t.Helper()
	b := benchtest.New(t, 80, 24)
	b.Desk.Look.ASCII = true // Spelled out, the text is at its longest.
	b.Desk.Screen = "lessons"
	b.Press(strings.Repeat("down ", number) + "enter")
	return b
}

// shows reports whether the whole of a text is on the screen, however it is wrapped.
func shows(b *benchtest.Bench, text string) bool {
	squeeze := strings.NewReplacer(" ", "", "\n", "", "|", "")
	return strings.Contains(squeeze.Replace(b.Text()), squeeze.Replace(b.Desk.Look.Spell(text)))
}

func TestEveryCheckStartsUnmetAndCanBeMet(t *testing.T) {
	if len(lesson.Builtin()) < 8 {
		t.Errorf("there are %d lessons, want at least 8", len(lesson.Builtin()))
	}
	for i, l := range lesson.Builtin() {
		t.Run(l.Title, func(t *testing.T) {
			t.Parallel()
			b := start(t, i)
			for j, step := range l.Steps {
				id := fmt.Sprintf("%d.%d", i+1, j+1)
				if b.Desk.Step != id || b.Desk.Finished[id] || b.Desk.Message != (desk.Message{}) {
					t.Errorf("step %s does not start cleanly and unmet:\n%s", id, b.Text())
				}
				if !shows(b, step.Text) || !shows(b, step.Try) || !strings.Contains(b.Text(), "|> ") {
					t.Errorf("step %s does not fit 80×24 with its row chosen:\n%s", id, b.Text())
				}
				b.Press("!")
				if !b.Desk.Finished[id] || !shows(b, step.Answer) {
					t.Errorf("the solution of step %s does not bring up its whole answer:\n%s", id, b.Text())
				}
				b.Press("]")
			}
			if b.Desk.Screen != "lessons" || b.Desk.Step != "" {
				t.Errorf("after the last step the screen is %q, at step %q", b.Desk.Screen, b.Desk.Step)
			}
		})
	}
}

func TestEveryStepChoosesARowThatExists(t *testing.T) {
	for _, l := range lesson.Builtin() {
		for _, step := range l.Steps {
			b := benchtest.New(t, 80, 24)
			b.Desk.Scenario = step.Start
			if err := b.Arrange(step.Screen, step.View); err != nil {
				t.Fatal(err)
			}
			if !slices.ContainsFunc(b.Rows(), func(r desk.Row) bool { return r.Key == step.Row }) {
				t.Errorf("%s: the screen %s has no row %q", l.Title, step.Screen, step.Row)
			}
		}
	}
}

func TestAStepIsDoneByKeysAndCanBeStartedAgain(t *testing.T) {
	b := start(t, 0)
	for presses := 0; !b.Desk.Finished["1.1"]; presses++ {
		if presses > 30 {
			t.Fatalf("still not done:\n%s", b.Text())
		}
		b.Press("right")
	}
	if pfc := b.Desk.Analysis.Value.Formula.PFC(b.Desk.Scenario.Threshold); pfc >= 0.01 || pfc < 0.005 {
		t.Errorf("done at P_FC %g, want just under 0.01", pfc)
	}
	b.Press("r")
	if b.Desk.Finished["1.1"] || b.Desk.Scenario.Threshold != 0 {
		t.Errorf("r left the step done or the threshold at %g", b.Desk.Scenario.Threshold)
	}
}

func TestLeavingALessonBringsTheWorkBack(t *testing.T) {
	b := benchtest.New(t, 80, 24)
	b.Press("p right")
	work, pinned := b.Desk.Scenario, b.Desk.Pinned
	if b.Press("6 enter right X"); b.Desk.Scenario != work || b.Desk.Pinned != pinned || b.Desk.Step != "" {
		t.Errorf("after the lesson the scenario is %+v", b.Desk.Scenario)
	}
}
