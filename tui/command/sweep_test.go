package command

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"clutterlab/model/files"
	"clutterlab/model/report"
	"clutterlab/model/study"
	"clutterlab/model/sweep"
	"clutterlab/tui/console"
)

func runSweep(ctx context.Context, remote bool, line string) (status int, out, errors string) {
	var stdout, stderr bytes.Buffer
	status = run(&root{}, strings.Fields(line), &console.Console{
		Context: ctx, Out: &stdout, Err: &stderr, Files: files.Disk, Lab: study.New(files.Disk, study.Local), Remote: remote,
	})
	return status, stdout.String(), stderr.String()
}

func TestSweepRowsAreThoseOfROC(t *testing.T) {
	_, out, errors := runSweep(t.Context(), true, "sweep --vary clutter.true.sigma=0.4:0.6:2 --vary signature.components=2:2:1 --seed 3 --print csv")
	table, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	if err != nil || len(table) != 3 {
		t.Fatalf("%v %s\n%s", err, errors, out)
	}
	_, out, _ = runSweep(t.Context(), false, "roc --set clutter.true.sigma=0.6 --set signature.components=2 --seed 3 --trials 2000 --json")
	var want report.Summary
	if err := json.Unmarshal([]byte(out), &want); err != nil {
		t.Fatal(err)
	}
	for column, v := range map[string]float64{
		"clutter.true.sigma": 0.6, "signature.components": 2, "beta0": want.Beta0, "gamma1": want.Gamma1,
		"fixed_p_fc": sweep.DefaultPFC, "trials": sweep.DefaultTrials, "formula_auc": want.AUC, "formula_p_fc": want.Points[0].PFC,
		"simulated_auc": *want.SimulatedAUC, "simulated_p_cc": *want.Points[0].Simulated.PCC,
		"simulated_p_fc_high": want.Points[0].Simulated.PFCInterval[1],
	} {
		if cell := table[2][slices.Index(table[0], column)]; cell != strconv.FormatFloat(v, 'f', -1, 64) {
			t.Errorf("%s is %s, want %v", column, cell, v)
		}
	}
}

func TestSweepRefusesBadArgumentsAndKeepsTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	const kept, good = "earlier results\n", "--vary clutter.true.sigma=1:2:3 "
	if err := os.WriteFile("rows.csv", []byte(kept), 0o600); err != nil {
		t.Fatal(err)
	}
	for arguments, want := range map[string]string{
		"--vary clutter.true.sigma=1:2":                         "KEY=FROM:TO:N",
		"--vary clutter.true.sgima=1:2:3":                       "did you mean clutter.true.sigma",
		"--vary clutter.true.sigma=2:0:3":                       "must be above 0",
		"--vary clutter.true.sigma=0,5:2:3":                     "not a comma",
		"--vary clutter.true.sigma=1:nan:3":                     "TO must be a number",
		"--vary clutter.true.sigma=1:2:0":                       "from 1 to 1,000,000",
		"--vary clutter.true.sigma=1:2:99999999999":             "from 1 to 1,000,000",
		"--vary clutter.true.sigma=1:2:1":                       "both ends",
		"--vary clutter.true.model=1:2:2":                       "not a number",
		"--vary clutter.true.exponent=1:2:2":                    "has no effect",
		"--vary pose.shift=0:2.5:2":                             "whole number",
		"--vary pose.shift=0:2:4":                               "only 3",
		"--vary threshold=0:2:4:log":                            "above 0",
		"--vary threshold=0:1:2000 --vary h1.contrast=1:2:2000": "past the limit",
		"--vary chip.size=32:1024:2 --set pose.rotations=720":   "at chip.size=1024",
		good + good:                      "varied twice",
		good + good + good:               "once or twice",
		good + "--shard 0/2":             "I from 1 to N",
		good + "--shard 3/2":             "I from 1 to N",
		good + "--shard 1/2 --solve 0.9": "whole sweep",
		good + "--solve 90":              "between 0 and 1",
		good + "--pfc 0":                 "between 0 and 1",
		good + "--trials=-1":             "trials must be",
		good + "--figure missing/a.png":  "does not exist",
		good + "--figure a.gif":          ".png",
	} {
		status, _, errors := runSweep(t.Context(), false, "sweep --out rows.csv "+arguments)
		if data, _ := os.ReadFile("rows.csv"); status != statusBadInput || !strings.Contains(errors, want) || string(data) != kept {
			t.Errorf("%s: status %d, %q, want %q; the file holds %q", arguments, status, errors, want, data)
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	stop()
	status, _, _ := runSweep(ctx, false, "sweep --out rows.csv "+good)
	if data, _ := os.ReadFile("rows.csv"); status != statusInterrupted || string(data) != kept {
		t.Errorf("interrupted before the first row: status %d; the file holds %q", status, data)
	}
}

func TestSweepWritesRowsAndFigures(t *testing.T) {
	t.Chdir(t.TempDir())
	const line = "sweep --vary clutter.true.sigma=1:2:2 --trials 0 "
	for _, flags := range []string{"--out rows.csv --figure a.svg", "--out b.svg", "--shard 1/3 --out empty.csv"} {
		if status, _, errors := runSweep(t.Context(), false, line+flags); status != 0 {
			t.Fatal(errors)
		}
	}
	_, rows, _ := runSweep(t.Context(), true, line+"--print csv")
	_, svg, _ := runSweep(t.Context(), true, line+"--print svg")
	for path, want := range map[string]string{"rows.csv": rows, "a.svg": svg, "b.svg": svg, "empty.csv": strings.SplitAfter(rows, "\n")[0]} {
		if got, _ := os.ReadFile(path); len(got) == 0 || string(got) != want {
			t.Errorf("%s holds %.200q, want %.200q", path, got, want)
		}
	}
	for _, flags := range []string{"--out c.csv", "--out c.svg", "--figure c.svg", "--vary threshold=0:1:2000", "--vary threshold=0:1:50 --trials 50000000"} {
		if status, _, _ := runSweep(t.Context(), true, line+flags); status != statusBadInput {
			t.Errorf("over SSH, %s gives status %d", flags, status)
		}
	}
	if written, _ := os.ReadDir("."); len(written) != 4 {
		t.Errorf("the folder holds %v", written)
	}
}

func TestSweepSolves(t *testing.T) {
	const line = "sweep --vary clutter.true.sigma=1:2:2 --measure beta "
	_, out, _ := runSweep(t.Context(), false, "roc --set clutter.true.sigma=1 --trials 0 --json")
	var unit report.Summary
	var got struct{ Solutions []solutionJSON }
	if err := json.Unmarshal([]byte(out), &unit); err != nil {
		t.Fatal(err)
	}
	// β falls as 1/σ.
	_, out, _ = runSweep(t.Context(), false, line+"--json --solve "+strconv.FormatFloat(unit.Beta0/1.25, 'f', -1, 64))
	if err := json.Unmarshal([]byte(out), &got); err != nil || math.Abs(*got.Solutions[0].Value-1.25) > 1e-6 {
		t.Errorf("%v: want σ 1.25 in\n%s", err, out)
	}
	if _, out, _ = runSweep(t.Context(), false, line+"--solve 500"); !strings.Contains(out, "never reached") {
		t.Errorf("an unreachable β gives\n%s", out)
	}
}
