package lesson_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"clutterlab/model/lesson"
)

const step = "[[step]]\ntry = 'it'\ncheck = ['p_fc < 0.01']\n"

func TestALessonReadsItsScenarioFromBesideItsFolder(t *testing.T) {
	lessons, err := lesson.Load(fstest.MapFS{
		"mine/a.TOML": {Data: []byte("\ufeffTitle = 'A'\r\nscenario = '../s.toml'\r\nset = ['pose.shift=3']\r\n" + step + "set = ['threshold=2']")},
		"s.toml":      {Data: []byte("h0.template = 'none'\nh1.template = 't.png'")},
	}, "mine")
	if err != nil {
		t.Fatal(err)
	}
	if s := lessons[0].Steps[0].Start; s.H[1].Template != "t.png" || s.Pose.Shift != 3 || s.Threshold != 2 {
		t.Errorf("the step starts from %+v", s)
	}
}

func TestErrorsNameTheFileAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"title = 'A'":                                 "mine/a.toml: a lesson needs a title and at least one [[step]]",
		"title = 'A'\n" + step + "anwser = 'x'":       `mine/a.toml:5: a lesson has no key "step.anwser"`,
		"title = 'A'\n" + step + "set = ['shift=1']":  "mine/a.toml: step 1: unknown setting",
		"title = 'A'\n[[step]]\ncheck = ['p_fc low']": `the check "p_fc low" must be`,
		"title = 'A'\n[[step]]\ncheck = ['p_fc < x']": "the value must be a number",
	} {
		if _, err := lesson.Load(fstest.MapFS{"mine/a.toml": {Data: []byte(text)}}, "mine"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestConditions(t *testing.T) {
	for text, want := range map[string]bool{
		"x < 2": false, "x <= 2": true, "x = 2.0": true, "x != 2": false, "x > 1e-3": true, "x >= 3": false, "x = log": false, "x != log": true,
	} {
		var c lesson.Condition
		if err := c.UnmarshalText([]byte(text)); err != nil || c.Holds("2") != want {
			t.Errorf("%s of 2 is %v, %v", text, c.Holds("2"), err)
		}
	}
}
