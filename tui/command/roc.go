package command

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"clutterlab/model/figure"
	"clutterlab/model/number"
	"clutterlab/model/report"
	"clutterlab/tui/console"
)

type rocCommand struct {
	scenarioFlags
	pinFlags
	figureFlags
	Mu     numbers `placeholder:"A,B" help:"Thresholds at which to give the rates. By default, the scenario's."`
	PFC    numbers `name:"pfc" placeholder:"P,Q" help:"Give the rates too at the thresholds where the formula has these P_FC."`
	Trials int     `default:"${trials}" placeholder:"N" help:"Draws of clutter for the real detector (${default}). 0 is the formula alone."`
	Tail   bool    `help:"Estimate P_FC by a rare-event method, down to 1e-9."`
	Seed   uint64  `placeholder:"S" help:"One seed gives one result, on any number of cores."`
	Axes   string  `enum:"auto,linear,log,det" default:"auto" placeholder:"AXES" help:"The figure's axes: linear, log or det. By default linear, or log with --tail."`
	Plot   string  `enum:"roc,densities,spectra,bands,angle,components" default:"roc" placeholder:"NAME" help:"The figure: roc (the default), densities, spectra, bands (of β₀²), or β against angle or components."`
	JSON   bool    `help:"Print JSON."`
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

// numbers is a flag's list of finite numbers. Unlike a plain slice, it may start with a minus sign.
type numbers []float64

// UnmarshalText adds the numbers between commas.
func (n *numbers) UnmarshalText(text []byte) error {
	for part := range strings.SplitSeq(string(text), ",") {
		v, err := number.Parse(part)
		if err != nil {
			return fmt.Errorf("%w, got %q", err, part)
		}
		*n = append(*n, v)
	}
	return nil
}

const mostThresholds = 10_000

// Validate refuses flags that make no sense.
func (cmd *rocCommand) Validate() error {
	switch {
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
	if cmd.wanted() {
		drawn, err := cmd.figure(c, r)
		if err == nil {
			err = cmd.write(c, drawn)
		}
		if err != nil || cmd.Print != "" {
			return err
		}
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
	request := report.Request{Scenario: s, Trials: cmd.Trials, Seed: cmd.Seed, Tail: cmd.Tail, Alone: !drawn && cmd.Pin == nil}
	if pinned, err := cmd.pinned(c, s); err != nil {
		return report.ROC{}, err
	} else if pinned != nil {
		request.Pinned = *pinned
	}
	progress := c.Progress()
	defer progress.Clear()
	return report.Build(c.Context, c.Lab, request, func(r report.ROC) { progress.Report(r.Stage, r.Done, r.Total, "") })
}

func (cmd *rocCommand) figure(c *console.Console, r report.ROC) (figure.Figure, error) {
	const markers, bins = 24, 60
	switch cmd.Plot {
	case "densities":
		return r.Densities(r.Scenario.Threshold, bins), nil
	case "spectra", "bands":
		clutter, err := report.Spectra(c.Context, c.Lab, r.Scenario)
		if err != nil {
			return figure.Figure{}, err
		}
		return map[string]figure.Figure{"spectra": clutter.Spectra, "bands": clutter.Bands}[cmd.Plot], nil
	case "angle", "components":
		templates, err := report.Compare(c.Context, c.Lab, r.Scenario, func(report.Templates) {})
		return map[string]figure.Figure{"angle": templates.ByAngle, "components": templates.ByComponents}[cmd.Plot], err
	}
	return r.Figure(cmd.axes(), markers), nil
}

func (cmd *rocCommand) axes() report.Axes {
	if cmd.Axes == "auto" && cmd.Tail {
		return report.Log
	}
	return report.Axes(max(slices.IndexFunc(report.AxesNames, func(name string) bool { return strings.EqualFold(name, cmd.Axes) }), 0))
}
