// Package rocscreen is the first screen: the ROC by formula and by simulation, the densities of Λ, and the rates
// at the threshold.
package rocscreen

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"clutterlab/model/number"
	"clutterlab/model/report"
	"clutterlab/model/study"
	"clutterlab/tui/desk"
)

// Screen is the ROC screen.
type Screen struct {
	desk   *desk.Desk
	report desk.Job[view]
}

// New returns the screen.
func New(d *desk.Desk) *Screen { return &Screen{desk: d} }

// Title returns the label of the screen's tab.
func (*Screen) Title() string { return "ROC" }

var (
	axes = desk.Option{
		Key: "roc.axes", Label: "axes", Choices: report.AxesNames,
		Help: "Log axes show rare false alarms. On DET axes, Gaussian scores give a line.",
	}
	tail = desk.Option{
		Key: "roc.tail", Label: "far tail", Choices: []string{"off", "on"},
		Help: "Estimate P_FC down to 1e-9 by a rare-event method, for log or DET axes.",
	}
)

func (s *Screen) trials() desk.Option {
	const most = 1_000_000 // More would not show.
	return desk.Option{
		Key: "roc.trials", Label: "trials", Default: study.DefaultTrials, Step: study.DefaultTrials,
		Max:  float64(min(s.desk.Lab.Limits().Trials, most)),
		Help: "Draws of clutter on which the real detector runs. 0 is the formula alone.",
	}
}

// Update keeps the report in step with the scenario.
func (s *Screen) Update(front bool) {
	d := s.desk
	if !front {
		s.report.Suspend(d)
		return
	}
	request := report.Request{Scenario: d.Scenario, Trials: d.Index(s.trials()), Live: true}
	request.Scenario.Threshold = 0
	request.Tail = d.Index(tail) == 1 && request.Trials > 0
	if d.Pinned != nil {
		request.Pinned = *d.Pinned
	}
	s.report.Want(d, request, func(ctx context.Context, publish func(view)) error {
		var last view
		show := func(r report.ROC) {
			last = last.with(r)
			publish(last)
		}
		whole, err := report.Build(ctx, d.Lab, request, show)
		if err == nil {
			show(whole)
		}
		return err
	})
}

// Rows returns the settings that move the ROC most.
func (s *Screen) Rows() []desk.Row {
	d := s.desk
	model := d.Settings("clutter.true.model", "clutter.assumed.model")
	model[0].Label, model[1].Label = "true", "assumed"
	trials := d.Option(s.trials())
	trials.Slider, trials.Value = false, number.Count(d.Index(s.trials()))
	return slices.Concat(
		[]desk.Row{desk.Heading("Clutter")}, d.Settings("clutter.true.sigma"), model[:1],
		d.Settings("clutter.true.length", "clutter.true.exponent"), model[1:],
		[]desk.Row{desk.Heading("Detector")}, d.Settings("threshold"), []desk.Row{s.wantedRate()},
		d.Settings("signature.components", "pose.rotations", "pose.shift"),
		[]desk.Row{desk.Heading("Targets")},
		d.Settings("h0.template", "h1.template", "pose.true", "signature.strength", "scene.trees", "scene.noise"),
		[]desk.Row{desk.Heading("Plot"), d.Option(axes)}, d.Settings("compare"), []desk.Row{trials, d.Option(tail)},
	)
}

// wantedRate is the row that sets the threshold by the false-alarm rate that it gives.
func (s *Screen) wantedRate() desk.Row {
	d := s.desk
	row := desk.Row{Key: "roc.pfc", Label: "at P_FC", Value: "…", Help: "Sets the threshold at which the formula gives this P_FC."}
	if !d.Analysis.Fresh() {
		return row
	}
	formula := d.Analysis.Value.Formula
	now := formula.PFC(d.Scenario.Threshold)
	row.Value, row.Text = number.Probability(now), number.Exact(number.Round(now, 3))
	row.Nudge = func(steps int) {
		// Three steps a decade: 1, 2, 5.
		position := number.StepFrom(math.Round(30*math.Log10(max(now, 1e-15)))/10, 1, steps)
		s.aim(number.Round(math.Pow(10, min(position, -1)/3), 1))
	}
	row.Enter = func(text string) error {
		wanted, err := number.Parse(text)
		if err != nil || wanted <= 0 || wanted >= 1 {
			return errors.New("P_FC must be a number between 0 and 1, got " + strconv.Quote(text))
		}
		s.aim(wanted)
		return nil
	}
	return row
}

func (s *Screen) aim(pfc float64) {
	if d := s.desk; d.Analysis.Fresh() {
		d.SetThreshold(number.Round(d.Analysis.Value.Formula.Threshold(pfc), 6))
	}
}

// Actions returns the screen's keys.
func (s *Screen) Actions() []desk.Action {
	d := s.desk
	return []desk.Action{
		{Keys: []string{"a"}, Hint: "axes", Help: "Linear, log or DET axes", Do: func() { d.Cycle(axes) }},
		{Keys: []string{"p"}, Hint: "pin", Help: "Pin this curve, or unpin", Do: s.pin},
		{Keys: []string{"t"}, Hint: "more trials", Help: "Twice the trials", Do: func() {
			d.Put(s.trials(), max(2*d.Get(s.trials()), study.DefaultTrials))
		}},
		{Keys: []string{"T"}, Help: "Far tail, on or off", Do: func() {
			if d.Cycle(tail); d.Index(tail) == 1 && report.Axes(d.Index(axes)) == report.Linear {
				d.Put(axes, float64(report.Log))
			}
		}},
	}
}

func (s *Screen) pin() {
	d := s.desk
	if pinned := d.Scenario.Question(); d.Pinned == nil || *d.Pinned != pinned {
		d.Pinned = &pinned
		d.Say("Pinned. Change something to compare; p twice unpins.")
	} else {
		d.Pinned = nil
		d.Say("Unpinned.")
	}
}

// Command returns the roc command that draws this plot.
func (s *Screen) Command(scenario string) (words []string, file string) {
	d := s.desk
	words = []string{"roc", scenario, d.PinArguments()}
	if trials := d.Index(s.trials()); trials != study.DefaultTrials {
		words = append(words, fmt.Sprintf("--trials %d", trials))
	}
	if d.Index(axes) != int(report.Linear) {
		words = append(words, "--axes "+[]string{"linear", "log", "det"}[d.Index(axes)])
	}
	if d.Index(tail) == 1 {
		words = append(words, "--tail")
	}
	return words, "roc.pdf"
}
