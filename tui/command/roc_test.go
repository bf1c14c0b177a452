package command

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"clutterlab/model/files"
	"clutterlab/model/report"
	"clutterlab/model/sharedtest"
	"clutterlab/model/study"
	"clutterlab/tui/console"
)

func summaryOf(t *testing.T, args ...string) (summary report.Summary) {
	t.Helper()
	var out, complaint bytes.Buffer
	c := &console.Console{Context: t.Context(), Out: &out, Err: &complaint, Files: files.Disk, Lab: study.New(files.Disk, study.Local)}
	if status := run(&root{}, append([]string{"roc", "--json"}, args...), c); status != 0 {
		t.Fatalf("status %d: %s", status, &complaint)
	}
	if err := json.Unmarshal(out.Bytes(), &summary); err != nil {
		t.Fatal(err)
	}
	return summary
}

// oracle is a reference case's answers. A pose is nil where several tie.
type oracle struct {
	report.Summary
	G01, G10 *report.Pose `json:"-"`
}

func readOracle(t *testing.T, folder string) (want oracle) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	var poses struct{ G01, G10 *report.Pose }
	for _, into := range []any{&want.Summary, &poses} {
		if err == nil {
			err = json.Unmarshal(data, into)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	want.G01, want.G10 = poses.G01, poses.G10
	return want
}

func TestReferenceCases(t *testing.T) {
	const trials = 20_000
	folders, _ := filepath.Glob(filepath.Join(sharedtest.Path(t, "reference/cases"), "*"))
	if len(folders) == 0 {
		t.Fatal("no cases")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			want, tail := readOracle(t, folder), strings.HasPrefix(filepath.Base(folder), "tail-")
			args := []string{filepath.Join(folder, "scenario.toml"), fmt.Sprint("--trials=", trials), fmt.Sprint("--tail=", tail)}
			for _, p := range want.Points {
				args = append(args, fmt.Sprint("--mu=", p.Mu))
			}
			got := summaryOf(t, args...)
			near := func(name string, got, want, tolerance float64) {
				if !(math.Abs(got-want) <= tolerance) {
					t.Errorf("%s is %g, want %g ± %g", name, got, want, tolerance)
				}
			}
			near("β₀", got.Beta0, want.Beta0, 1e-6)
			near("β₁", got.Beta1, want.Beta1, 1e-6)
			near("γ₀", got.Gamma0, want.Gamma0, 1e-6)
			near("γ₁", got.Gamma1, want.Gamma1, 1e-6)
			if want.G01 != nil && got.G01 != *want.G01 || want.G10 != nil && got.G10 != *want.G10 {
				t.Errorf("the poses are %v and %v, want %v and %v", got.G01, got.G10, want.G01, want.G10)
			}
			sampled := func(name string, got, p float64) {
				near(name, got, p, 4*math.Sqrt(p*(1-p)*(1.0/trials+1/float64(want.Trials)))+2.0/trials)
			}
			for i, p := range want.Points {
				near("P_FC", got.Points[i].PFC, p.PFC, 1e-3*p.PFC)
				near("P_CC", got.Points[i].PCC, p.PCC, 1e-3*p.PCC)
				sampled("simulated P_CC", *got.Points[i].Simulated.PCC, *p.Simulated.PCC)
				if pfc := *got.Points[i].Simulated.PFC; tail {
					near("log₂ of the tail's P_FC", math.Log2(pfc), math.Log2(*p.Simulated.PFC), 1)
				} else {
					sampled("simulated P_FC", pfc, *p.Simulated.PFC)
				}
			}
		})
	}
}

func TestALevelThatIsSetApartScalesGamma(t *testing.T) {
	// λ^W = cλ gives γ = √c·β.
	matched := summaryOf(t, "--trials=0", "--set", "clutter.true.sigma=1")
	got := summaryOf(t, "--trials=0", "--set", "clutter.true.sigma=3", "--set", "clutter.assumed.sigma=1")
	if math.Abs(got.Beta0-matched.Beta0) > 1e-9 || math.Abs(got.Gamma0-3*matched.Beta0) > 1e-9 || got.Points[0].Simulated != nil {
		t.Errorf("got %+v, want β₀ %g and three times that γ₀", got, matched.Beta0)
	}
}

func TestEqualTargetsGiveAStep(t *testing.T) {
	got := summaryOf(t, "--trials=100", "--mu=-1,1", "--set", "h0.template=builtin:tanker")
	if got.Beta0 != 0 || got.Points[0].PFC != 1 || got.Points[1].PFC != 0 || got.AUC != 0.5 || *got.SimulatedAUC != 0.5 {
		t.Errorf("got %+v", got)
	}
}
