package command

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"clutterlab/model/number"
	"clutterlab/model/report"
	"clutterlab/tui/canvas"
	"clutterlab/tui/console"
	"clutterlab/tui/plot"
)

type rocCommand struct {
	scenarioFlags
	pinFlags
	figureFlags
	Mu     []float64 `placeholder:"A,B" help:"Thresholds at which to give the rates. By default, the scenario's."`
	PFC    []float64 `name:"pfc" placeholder:"P,Q" help:"Give the rates too at the thresholds where the formula has these P_FC."`
	Trials int       `default:"${trials}" placeholder:"N" help:"Draws of clutter for the real detector (${default}). 0 is the formula alone."`
	Tail   bool      `help:"Estimate P_FC by a rare-event method, down to 1e-9."`
	Seed   uint64    `placeholder:"S" help:"One seed gives one result, on any number of cores."`
	Axes   string    `enum:"auto,linear,log,det" default:"auto" placeholder:"AXES" help:"The figure's axes: linear, log or det. By default linear, or log with --tail."`
	JSON   bool      `help:"Print JSON."`
}

// Help is the long text of --help.
func (*rocCommand) Help() string {
	return `The formula is exact only as clutter vanishes, so the real detector is simulated beside it.

Examples:

  clutterlab roc --mu=-4,0,4
  clutterlab roc tank.toml --set clutter.true.sigma=0.5 --pfc 0.01 --json
  clutterlab roc builtin:norms --axes log --out norms.pdf
  clutterlab roc --pfc 1e-8 --tail`
}

const mostThresholds = 10_000

// Validate refuses flags that make no sense.
func (cmd *rocCommand) Validate() error {
	switch {
	case slices.ContainsFunc(cmd.Mu, func(mu float64) bool { return math.IsNaN(mu) || math.IsInf(mu, 0) }):
		return errors.New("--mu must be finite numbers")
	case slices.ContainsFunc(cmd.PFC, func(p float64) bool { return !(0 < p && p < 1) }):
		return errors.New("--pfc must be between 0 and 1")
	case len(cmd.Mu)+len(cmd.PFC) > mostThresholds:
		return fmt.Errorf("--mu and --pfc take at most %d thresholds", mostThresholds)
	case cmd.Tail && cmd.Trials == 0:
		return errors.New("--tail needs --trials above 0")
	case cmd.JSON && cmd.Print != "":
		return errors.New("--json and --print both write to standard output; keep one")
	}
	return nil
}

// Run gives the rates, and writes the figure.
func (cmd *rocCommand) Run(c *console.Console) error {
	if err := cmd.check(c); err != nil {
		return err
	}
	r, err := cmd.build(c)
	if err != nil {
		return err
	}
	const markers = 24
	if err := cmd.write(c, r.Figure(cmd.axes(), markers)); err != nil || cmd.Print != "" {
		return err
	}
	thresholds := slices.Clone(cmd.Mu)
	for _, pfc := range cmd.PFC {
		thresholds = append(thresholds, r.Own().Analysis.Formula.Threshold(pfc))
	}
	if thresholds == nil {
		thresholds = []float64{r.Scenario.Threshold}
	}
	if cmd.JSON {
		return c.JSON(r.Summary(thresholds))
	}
	cmd.print(c, r, r.Summary(thresholds))
	return nil
}

func (cmd *rocCommand) build(c *console.Console) (report.ROC, error) {
	s, _, err := cmd.analyse(c)
	if err != nil {
		return report.ROC{}, err
	}
	drawn := cmd.wanted() || !cmd.JSON && c.Width > 0
	request := report.Request{Scenario: s, Trials: cmd.Trials, Seed: cmd.Seed, Tail: cmd.Tail, Alone: !drawn}
	if pinned, err := cmd.pinned(c, s); err != nil {
		return report.ROC{}, err
	} else if pinned != nil {
		request.Pinned = *pinned
	}
	progress := c.Progress()
	defer progress.Clear()
	return report.Build(c.Context, c.Lab, request, func(r report.ROC) { progress.Report(r.Stage, r.Done, r.Total, "") })
}

func (cmd *rocCommand) axes() report.Axes {
	if cmd.Axes == "auto" && cmd.Tail {
		return report.Log
	}
	return report.Axes(max(slices.IndexFunc(report.AxesNames, func(name string) bool { return strings.EqualFold(name, cmd.Axes) }), 0))
}

func (cmd *rocCommand) print(c *console.Console, r report.ROC, summary report.Summary) {
	look, a := c.Look(), r.Own().Analysis
	line := func(format string, args ...any) {
		c.Printf("%s\n", look.Spell(strings.TrimRight(fmt.Sprintf(format, args...), " ")))
	}
	if c.Width > 0 {
		const mostColumns, rows, markers = 78, 16, 16
		page := canvas.New(min(c.Width, mostColumns), rows, look)
		plot.Draw(page, r.Figure(cmd.axes(), markers))
		c.Printf("%s\n\n", page)
	}
	for h, index := range []string{"₀", "₁"} {
		line("β%s %s   γ%[1]s %[3]s   nearest wrong pose %s",
			index, number.Short(a.Beta[h]), number.Short(a.Gamma[h]), report.PoseText(a.Nearest[h]))
	}
	const layout = "%10s  %-10s  %-25s  %s"
	line("\n"+layout, "threshold", "", "P_FC", "P_CC")
	for _, p := range summary.Points {
		line(layout, number.Short(p.Mu), "formula", number.Probability(p.PFC), number.Probability(p.PCC))
		for i, rates := range []*report.Rates{p.Simulated, p.Gaussian, p.Observed} {
			if rates != nil {
				pfc, pcc := rates.Text()
				line(layout, "", []string{"simulated", "Gaussian", "observed"}[i], pfc, pcc)
			}
		}
	}
	evidence := r.Evidence()
	if evidence == nil {
		line("\nAUC %s. This is the formula alone, which can be far from the real detector.", number.Probability(summary.AUC))
		return
	}
	drawnOn := "trials"
	switch {
	case r.Own().Observed != nil:
		drawnOn = "observed chips"
	case r.Gaussian != nil:
		drawnOn = "real patches"
	}
	line("\nAUC %s by the formula, %s on %s %s. Intervals are 95%%.", number.Probability(summary.AUC),
		number.Probability(evidence.Area.P), number.Count(max(evidence.Len(0), evidence.Len(1))), drawnOn)
	line("%s", r.Trust().Lines()[0])
}
