package scenario_test

import (
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"clutterlab/model/files"
	"clutterlab/model/scenario"
)

func standard(t rapid.TB) scenario.Scenario {
	t.Helper()
	s, err := scenario.Open(files.Disk, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func with(t rapid.TB, s scenario.Scenario, assignments ...string) scenario.Scenario {
	t.Helper()
	s, err := s.With(assignments...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAFileOfVersion1OpensWhole(t *testing.T) {
	got, err := scenario.Open(files.Disk, filepath.Join("testdata", "version1.toml"), nil)
	want := scenario.Scenario{
		Threshold: -2.5, Compare: "rigid", Components: 3, Strength: 1.5,
		H: [2]scenario.Hypothesis{
			{
				Template: "builtin:truck", Signatures: "builtin:scene", Observed: filepath.Join("testdata", "held out", "trucks"),
				Background: scenario.Background{Border: true}, Contrast: 0.5,
			},
			{Template: filepath.Join("testdata", "tank.png"), Basis: "basis.npy", Background: scenario.Background{Level: 7000}, Contrast: 1},
		},
		Pose: scenario.Pose{Rotations: 12, Shift: 3, True: scenario.TruePose{Degrees: 30, DY: 1, DX: -2}},
		True: scenario.Clutter{
			Model: "power-law", Sigma: 0.25, Length: 5, Exponent: 2.5, Anisotropy: 2, Angle: 30, Floor: 0.001, Gains: [8]float64{1: -6},
		},
		Assumed: scenario.Clutter{
			Model: "frames", Path: filepath.Join("testdata", "frames"), Length: 3, Exponent: 2, Anisotropy: 1, Floor: 0.01, Gains: [8]float64{7: 4},
		},
		Chip: scenario.Size{H: 40, W: 80}, Scene: scenario.Scene{Trees: 0.5, Noise: 0.1, Elevation: 45},
	}
	if err != nil || got != want {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"\n[clutter.true]\nsigma = -1":        "a.toml:3: clutter.true.sigma must be above 0, got -1",
		"[pose]\nrotation = 4":                `a.toml:2: unknown setting "pose.rotation"; did you mean pose.rotations?`,
		"[clutter]\nsigma = 4":                "did you mean clutter.true.sigma?",
		"pose = {shift = 1.5}":                "a.toml:1: pose.shift must be a whole number, got 1.5",
		"signature.components = 33":           "must be from 0 to 32, got 33",
		"threshold =\u00a01":                  "no-break space",
		"# A\rthreshold = 1\r":                "end in CR alone",
		"[clutter.assumed]\nlength = 2":       "a.toml:2: clutter.assumed.length has no effect on white clutter",
		"h1.template = “a.png”":               "curly quotes",
		`h1.template = "C:\Users\a.png"`:      "'single quotes'",
		"threshold = nan":                     "threshold must be a number",
		"threshold = 1,5":                     "a.toml:1: not valid TOML",
		"pose.true = [1, 2]":                  "pose.true must be",
		"clutter.true.model = 'pink'":         "must be one of white, exponential",
		"threshold = 1\nThreshold = 2":        "a.toml:2: threshold is already set on line 1",
		"novelty = 1\nversion = 2":            "a.toml:2: scenario format version 2",
		"h1.template = \"chips\\tank.png\"":   "'single quotes'",
		"[[h1]]\ntemplate='a'\n[[h1]]\nx = 1": "a.toml:3:",
	} {
		if _, err := scenario.Parse(text, "a.toml", "."); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestAnAssumedTableStartsFromThePlainDefaults(t *testing.T) {
	s, err := scenario.Parse("[clutter.true]\nmodel = 'gaussian'\nsigma = 3\n[clutter.assumed]\n", "a.toml", ".")
	if err != nil || s.Assumed != scenario.Plain().True {
		t.Errorf("got %+v, %v", s.Assumed, err)
	}
}

func TestMismatchIsOneChange(t *testing.T) {
	base := with(t, standard(t), "clutter.true.band3=6")
	want := base.True
	want.Length = 9
	if s := with(t, base, "clutter.assumed.length=9"); s.Assumed != want {
		t.Errorf("one edit gives %+v, want the true clutter but for it", s.Assumed)
	}
	white := with(t, base, "clutter.assumed.model=white")
	if white.Assumed.Gains != [8]float64{} {
		t.Errorf("the Euclidean norm has gains %v", white.Assumed.Gains)
	}
	if s := with(t, white, "clutter.assumed.model=matched"); s != base {
		t.Errorf("matching again gives %+v", s.Assumed)
	}
}

func TestMeasuredClutterKeepsItsLevelUnlessOneIsStated(t *testing.T) {
	if s := with(t, standard(t), "clutter.true.path=f", "clutter.true.model=frames"); s.True.Sigma != 0 || s.True.Path != "f" {
		t.Errorf("got %+v, want the level as measured", s.True)
	}
	if s := with(t, standard(t), "clutter.true.sigma=2", "clutter.true.model=frames"); s.True.Sigma != 2 {
		t.Errorf("got sigma %v, want 2", s.True.Sigma)
	}
}

// edited draws a scenario by moving sliders and typing values at random.
func edited(t *rapid.T) scenario.Scenario {
	s := standard(t)
	typed := []string{
		"h1.signatures=my chips", "h0.template=it's.png", "h1.template=builtin:jeep", "pose.true=[12.5, -1, 2]", "h1.class=7",
		"clutter.true.model=frames clutter.true.path=a", "clutter.assumed.model=file clutter.assumed.path=b.npy",
		"chip.size=17x23", "h0.background=-3e-7", "clutter.true.sigma=auto",
	}
	for range rapid.IntRange(0, 12).Draw(t, "edits") {
		if rapid.IntRange(0, 3).Draw(t, "kind") == 0 {
			s = with(t, s, strings.Split(strings.ReplaceAll(rapid.SampledFrom(typed).Draw(t, "typed"), " clutter", "\nclutter"), "\n")...)
		} else {
			setting := scenario.Settings[rapid.IntRange(0, len(scenario.Settings)-1).Draw(t, "setting")]
			s = setting.Nudge(s, rapid.IntRange(-6, 6).Draw(t, "steps"))
		}
	}
	return s
}

func TestSavedScenariosReadBackTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := edited(t)
		if got, err := scenario.Parse(s.TOML("elsewhere"), "a.toml", "elsewhere"); err != nil || got != s {
			t.Fatalf("%v\n%s\nreads as %+v\nwant %+v", err, s.TOML("elsewhere"), got, s)
		}
	})
}

func TestAssignmentsReproduceAnyScenarioFromAnother(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from, to := edited(t), edited(t)
		if got := with(t, from, to.Since(from)...); got != to {
			t.Fatalf("%q gives %+v\nwant %+v", to.Since(from), got, to)
		}
	})
}

func TestASliderStepsBackToWhereItWas(t *testing.T) {
	for _, setting := range scenario.Settings {
		s := setting.Nudge(standard(t), 1)
		if there := setting.Nudge(s, 1); there != s && setting.Text(setting.Nudge(there, -1)) != setting.Text(s) {
			t.Errorf("%s goes %s, %s, %s", setting.Key, setting.Text(s), setting.Text(there), setting.Text(setting.Nudge(there, -1)))
		}
	}
}

func TestArgumentsStayTextInAShell(t *testing.T) {
	base := standard(t)
	got := with(t, base, "h1.template=$(x) it's.png").Arguments("-a b.toml", base)
	if want := `'./-a b.toml' --set 'h1.template=$(x) it'"'"'s.png'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEveryHelpFitsTheBottomLine(t *testing.T) {
	for _, setting := range scenario.Settings {
		if n := len([]rune(setting.Help)); n == 0 || n > 79 {
			t.Errorf("the help of %s has %d characters", setting.Key, n)
		}
	}
}
