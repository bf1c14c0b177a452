package command

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"clutterlab/model/files"
	"clutterlab/model/number"
	"clutterlab/model/scenario"
	"clutterlab/model/sweep"
	"clutterlab/tui/console"
)

type sweepCommand struct {
	scenarioFlags
	Vary    []string `sep:"none" required:"" placeholder:"KEY=FROM:TO:N" help:"A setting and its N evenly spaced values, ends included. Add :log for even ratios. Give it once or twice."`
	Trials  int      `default:"2000" placeholder:"N" help:"Draws of clutter for the real detector at each point (${default}). 0 is the formula alone."`
	PFC     float64  `name:"pfc" default:"0.01" placeholder:"P" help:"The fixed P_FC at which P_CC is given (${default})."`
	Seed    uint64   `placeholder:"S" help:"One seed gives one result, on any number of cores."`
	Shard   string   `default:"1/1" placeholder:"I/N" help:"Do only the Ith of N parts, counting from 1."`
	Measure string   `enum:"pcc,auc,hits,alarms,beta" default:"pcc" placeholder:"NAME" help:"What to draw and solve for: pcc (P_CC at --pfc, the default), auc, hits or alarms (P_CC or P_FC at the threshold), or beta."`
	Solve   *float64 `placeholder:"VALUE" help:"Find where the first setting brings the measure to this value."`
	Out     string   `placeholder:"FILE" help:"Write a row a point to a .csv as they finish, or the figure to a .png, .svg or .pdf."`
	Figure  string   `placeholder:"FILE" help:"Write the figure too: .png, .svg or .pdf."`
	Print   string   `placeholder:"FORMAT" enum:",png,svg,pdf,csv" default:"" help:"Write the rows (csv) or the figure (png, svg, pdf) to standard output, and nothing else."`
	JSON    bool     `help:"Print the solutions of --solve as JSON."`
}

// Help is the long text of --help.
func (*sweepCommand) Help() string {
	return `The formula is exact only as clutter vanishes, so the real detector is simulated at every point too.

Examples:

  clutterlab sweep --vary clutter.true.sigma=0.2:2:10 --out sigma.csv
  clutterlab sweep --vary clutter.true.sigma=0.2:2:10 --solve 0.9 --figure sigma.pdf
  clutterlab sweep --vary clutter.true.sigma=0.2:2:10 --vary pose.shift=0:4:5 --shard 1/4 --out part1.csv`
}

// Validate refuses flags that make no sense.
func (cmd *sweepCommand) Validate() error {
	switch {
	case len(cmd.Vary) > 2:
		return errors.New("--vary can be given once or twice; for a third setting, run a sweep for each value with --set")
	case cmd.JSON && cmd.Solve == nil:
		return errors.New("--json prints the solutions of --solve; for the rows, use --print csv")
	case cmd.JSON && cmd.Print != "":
		return errors.New("--json and --print both write to standard output; keep one")
	case isCSV(cmd.Figure):
		return errors.New("--figure takes .png, .svg or .pdf; the rows go to --out FILE.csv")
	case cmd.Solve != nil:
		return files.Named("--solve", cmd.measure().CheckWanted(*cmd.Solve))
	}
	return nil
}

func isCSV(path string) bool { return strings.EqualFold(filepath.Ext(path), ".csv") }

func (cmd *sweepCommand) measure() sweep.Measure {
	return sweep.Measure(slices.Index(sweep.MeasureNames, cmd.Measure))
}

// figures returns the places where the figure goes.
func (cmd *sweepCommand) figures() []figureFlags {
	places := []figureFlags{{Out: cmd.Figure}}
	if !isCSV(cmd.Out) {
		places = append(places, figureFlags{Out: cmd.Out})
	}
	if cmd.Print != "csv" {
		places = append(places, figureFlags{Print: cmd.Print})
	}
	return slices.DeleteFunc(places, func(f figureFlags) bool { return !f.wanted() })
}

// Run sweeps, writes the rows and the figure, and solves.
func (cmd *sweepCommand) Run(c *console.Console) error {
	plan, err := cmd.plan(c)
	if err != nil {
		return err
	}
	from, to, err := cmd.shard(plan)
	if err != nil {
		return err
	}
	if c.Remote && cmd.Figure != "" {
		return errors.New("--figure cannot write files over SSH; use --print FORMAT > FILE")
	}
	for _, place := range append(cmd.figures(), figureFlags{Out: cmd.Out}) {
		if err := place.check(c); err != nil {
			return err
		}
	}
	progress := c.Progress()
	defer progress.Clear()
	lab := c.Lab.Aside().Watched(func(stage string, done, total int) { progress.Report(stage, done, total, "") })
	s, err := sweep.Prepare(c.Context, lab, plan)
	if err != nil {
		return err
	}
	sheet := sweep.NewSheet(plan, cmd.measure())
	if err := cmd.sweep(c, progress, s, from, to, sheet); err != nil {
		return err
	}
	if err := cmd.solve(c, progress, s, sheet); err != nil {
		return err
	}
	progress.Clear()
	for _, place := range cmd.figures() {
		if err := place.write(c, sheet.Figure()); err != nil {
			return err
		}
	}
	return cmd.conclude(c, sheet, to-from)
}

func (cmd *sweepCommand) plan(c *console.Console) (plan sweep.Plan, err error) {
	plan = sweep.Plan{PFC: cmd.PFC, Trials: cmd.Trials, Seed: cmd.Seed}
	if plan.Scenario, err = scenario.Open(c.Files, cmd.Scenario, cmd.Set); err != nil {
		return plan, err
	}
	for i, text := range cmd.Vary {
		if plan.Axes[i], err = sweep.ParseAxis(text); err != nil {
			return plan, files.Named("--vary", err)
		}
	}
	if err := plan.Check(); err != nil || !c.Remote {
		return plan, err
	}
	return plan, plan.CheckShared(c.Lab)
}

func (cmd *sweepCommand) shard(plan sweep.Plan) (from, to int, err error) {
	first, second, _ := strings.Cut(cmd.Shard, "/")
	i, _ := strconv.Atoi(strings.TrimSpace(first)) // Zero, and so refused, if it is no number.
	n, _ := strconv.Atoi(strings.TrimSpace(second))
	switch {
	case i < 1 || i > n || n > sweep.MaxPoints:
		return 0, 0, fmt.Errorf("--shard must be I/N, with I from 1 to N and N at most %s, such as 2/8; got %.64q", number.Count(sweep.MaxPoints), cmd.Shard)
	case n > 1 && (cmd.Solve != nil || len(cmd.figures()) > 0):
		return 0, 0, errors.New("a figure or --solve needs the whole sweep; leave out --shard, or write only rows")
	}
	from, to = plan.Shard(i, n)
	return from, to, nil
}

// sweep computes the rows, and sends each to the sheet and to wherever else it is wanted.
func (cmd *sweepCommand) sweep(c *console.Console, progress *console.Progress, s *sweep.Sweep, from, to int, sheet *sweep.Sheet) error {
	var rows, trials atomic.Int64
	report := func() {
		remark := ""
		if s.Trials > 0 {
			remark = number.Count(int(trials.Load())) + " trials"
		}
		progress.Report("Sweeping", int(rows.Load()), to-from, remark)
	}
	s.Progress = func(more int) {
		trials.Add(int64(more))
		report()
	}
	header, line := cmd.printed(c, sheet)
	progress.Clear()
	c.Printf("%s", header)
	file := sweep.File{Plan: s.Plan, Path: cmd.Out}
	err := s.Run(c.Context, from, to, func(row sweep.Row) error {
		if isCSV(cmd.Out) {
			if err := file.Add(row); err != nil {
				return err
			}
		}
		if line != nil {
			if c.Width > 0 {
				progress.Clear()
			}
			c.Printf("%s", line(row))
		}
		sheet.Put(row)
		rows.Add(1)
		report()
		return nil
	})
	if !isCSV(cmd.Out) {
		return err
	}
	if done := int(rows.Load()); err != nil && done > 0 {
		progress.Clear()
		_, _ = fmt.Fprintf(c.Err, "%s holds %s of the %s rows.\n", files.Printable(cmd.Out), number.Count(done), number.Count(to-from))
	}
	return cmp.Or(file.Close(err == nil), err)
}

func (cmd *sweepCommand) solve(c *console.Console, progress *console.Progress, s *sweep.Sweep, sheet *sweep.Sheet) (err error) {
	if cmd.Solve == nil {
		return nil
	}
	sheet.Wanted = *cmd.Solve
	// How many points it takes is not known beforehand, so the bar is that of a usual number.
	const usualSteps = 4
	var trials atomic.Int64
	s.Progress = func(more int) {
		progress.Report("Solving", int(trials.Add(int64(more)))/s.Trials, usualSteps*s.Axes[1].Len(), "")
	}
	for _, source := range sheet.Sources() {
		if sheet.Solutions[source], err = s.Solve(c.Context, sheet, source); err != nil {
			return err
		}
	}
	return nil
}
