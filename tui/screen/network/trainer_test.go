package network_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/adrg/xdg"

	"clutterlab/model/files"
	"clutterlab/model/recovery"
	"clutterlab/model/weights"
	"clutterlab/tui/workbench"
	"clutterlab/tui/workbench/benchtest"
)

// keptSteps gives the test a state folder, and returns a function that lists the steps of each model in it.
func keptSteps(t *testing.T) func() []int {
	t.Cleanup(xdg.Reload)
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	xdg.Reload()
	return func() (steps []int) {
		entries, _ := os.ReadDir(string(recovery.UserFolder()))
		for _, entry := range entries {
			m, err := weights.Load(files.Disk, filepath.Join(string(recovery.UserFolder()), entry.Name()))
			if err != nil {
				t.Fatal(err)
			}
			steps = append(steps, m.Recipe.Steps)
		}
		return steps
	}
}

// trainAWhile presses t, and returns when the first steps have been shown.
func (b bench) trainAWhile() {
	b.Settle()
	b.Update(benchtest.Key("t"))
	for steps := "0"; steps == "0"; steps, _ = b.Read("tcrnet.steps") {
		b.Update(workbench.Change(b.Desk.Next()))
	}
}

func TestATrainedModelIsKeptAndCanBeSaved(t *testing.T) {
	kept := keptSteps(t)
	b := open(t, "images="+labelledFolder(t), "view=training", "steps=40")
	b.Press("t")
	b.shows("The model is kept as")
	b.Press("esc")
	b.shows("Step 40 of 40")
	if steps := kept(); len(steps) != 1 || steps[0] != 40 || b.read("ratio_gain") < 3 {
		t.Errorf("kept models of %v steps, and the ratio rose by %g dB", steps, b.read("ratio_gain"))
	}
	path := filepath.Join(t.TempDir(), "mine.safetensors")
	b.Press("S")
	b.Type(path)
	if m, err := weights.Load(files.Disk, path); err != nil || len(m.Eigenvalues) != 32 || b.Desk.Paths["tcrnet.model"] != path {
		t.Errorf("the model in use is %s, and the saved one gives %v", b.Desk.Paths["tcrnet.model"], err)
	}
}

func TestStoppingChangingTheModelAndQuittingLoseNothing(t *testing.T) {
	kept := keptSteps(t)
	b := open(t, "images="+labelledFolder(t), "view=training", "steps=1000000")
	b.trainAWhile()
	b.Update(benchtest.Key("t"))
	b.trainAWhile()
	b.set("model=builtin:synthetic")
	b.trainAWhile()
	notes, err := b.Leave()
	if err != nil || len(notes) != 3 || len(kept()) != 3 {
		t.Errorf("three runs left %v, with the notes %q: %v", kept(), notes, err)
	}
}

func TestARemoteClassFollowsAShortRunAndWritesNothing(t *testing.T) {
	kept := keptSteps(t)
	teacher, student := open(t), open(t)
	teacher.Desk.Remote, student.Desk.Remote = "ssh host", "ssh host"
	teacher.set("view=training", "steps=30", "train=on")
	for _, row := range []string{"tcrnet.recipe=best", "tcrnet.steps=401"} {
		if teacher.Arrange("", []string{row}) == nil {
			t.Errorf("a remote user may set %s", row)
		}
	}
	student.Adopt(teacher.Scene())
	if gain := teacher.read("ratio_gain"); gain < 3 || student.read("ratio_gain") != gain || student.read("score") != teacher.read("score") {
		t.Errorf("the ratio rose by %g dB for the teacher, and %g for the student", gain, student.read("ratio_gain"))
	}
	teacher.Press("S")
	teacher.shows("trained here", "cannot be written over SSH")
	if notes, _ := teacher.Leave(); notes != nil || kept() != nil {
		t.Errorf("wrote %v", notes)
	}
	clear(student.Desk.Options) // As the step of a lesson does.
	if student.read("steps") != 0 || student.read("score") != open(t).read("score") {
		t.Errorf("the run is not forgotten:\n%s", student.Text())
	}
}
