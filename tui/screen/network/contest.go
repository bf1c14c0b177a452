package network

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"clutterlab/compute/roc"
	"clutterlab/compute/scene"
	"clutterlab/model/figure"
	"clutterlab/model/gallery"
	"clutterlab/model/number"
	"clutterlab/model/report"
	"clutterlab/model/scenario"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
	"clutterlab/tui/picture"
)

// The colours of the two detectors.
const glrtColour, networkColour = 0, 1

var axes = desk.Option{Key: "tcrnet.axes", Label: "axes", Choices: report.AxesNames, Help: "Log axes show rare false alarms."}

func (s *Screen) trials() desk.Option {
	const usual, most = 500, 20_000
	return desk.Option{
		Key: "tcrnet.trials", Label: "trials", Min: 1, Max: float64(min(s.desk.Lab.Limits().Trials, most)), Default: usual, Step: usual,
		Help: "Draws of clutter. Both detectors score each, with and without the target.",
	}
}

func (s *Screen) wantContest(wanted bool) {
	d, m := s.desk, s.model.Value.Model
	if s.competing = wanted; !wanted {
		s.contest.Suspend(d)
		return
	}
	question, trials := gallery.Detection(d.Scenario), d.Index(s.trials())
	s.contest.Want(d, [3]any{question, m, trials}, func(ctx context.Context, publish func(gallery.Contest)) error {
		return gallery.Compete(ctx, d.Lab, question, m, trials, publish)
	})
}

func (s *Screen) measureContest(set func(string, float64)) {
	if c := s.contest.Value; s.competing && s.contest.Fresh() && c.Done == c.Total {
		set("auc", c.Network.Area.P)
		set("glrt_auc", c.GLRT.Area.P)
	}
}

func (s *Screen) contestRows() []desk.Row {
	d := s.desk
	trials := d.Option(s.trials())
	trials.Slider, trials.Value = false, number.Count(d.Index(s.trials()))
	return slices.Concat(
		d.Settings("clutter.true.sigma", "clutter.true.model", "h1.template", "scene.elevation", "pose.rotations"),
		[]desk.Row{d.Option(axes), trials},
	)
}

func (s *Screen) contestActions() []desk.Action {
	return []desk.Action{{Keys: []string{"a"}, Hint: "axes", Help: "Linear, log or DET axes", Do: func() { s.desk.Cycle(axes) }}}
}

// contestPanels puts the two ROCs over the terms of the contest, and the chips under the settings.
func (s *Screen) contestPanels(area canvas.Rect) []desk.Panel {
	const title = "Detection ROC"
	status, settings, chips, rest := s.frame(area, 5)
	c, stale := s.contest.Value, !s.competing || !s.contest.Fresh()
	switch {
	case s.trainer.job.Running():
		return []desk.Panel{noticePanel(rest, title, whileTraining, canvas.Muted), settings}
	case c.Done == 0 || s.contest.Err != nil:
		return desk.Waiting(area, title, s.contest.Err)
	}
	terms := s.terms()
	height := len(canvas.Canvas{W: rest.W - 4, Look: s.desk.Look}.Wrap(terms)) + 2
	if height > rest.H*2/5 {
		terms = s.shortTerms()
		height = len(canvas.Canvas{W: rest.W - 4, Look: s.desk.Look}.Wrap(terms)) + 2
	}
	notes, plot := rest.CutBottom(height)
	f := contestFigure(c, report.Axes(s.desk.Index(axes)))
	return []desk.Panel{
		{Rect: plot, Title: title, Remark: "H₁ or not, in 40×80 chips", Figure: &f, Stale: stale},
		{Rect: notes, Title: "What is compared", Draw: func(c canvas.Canvas) { c.Sub(c.Bounds().Inset(1, 0)).Paragraph(0, terms, canvas.Style{}) }},
		settings,
		{Rect: chips, Title: "In clutter", Lazy: true, Stale: stale, Draw: s.drawChips},
		{Rect: status, Bare: true, Stale: stale, Draw: s.drawAreas},
	}
}

func contestFigure(c gallery.Contest, axes report.Axes) figure.Figure {
	f := axes.Empty(min(1/float64(c.Total), 0.1))
	f.Title, f.X.Label, f.Y.Label = "Detection ROC", "P_FA", strings.Replace(f.Y.Label, "P_CC", "P_D", 1)
	for colour, e := range []gallery.Entrant{glrtColour: c.GLRT, networkColour: c.Network} {
		curve := figure.Series{Name: []string{"GLRT", "network"}[colour], Colour: colour}
		for _, p := range e.Points {
			curve.Points = append(curve.Points, axes.Point(roc.Rate{P: p.PFC}, roc.Rate{P: p.PCC}))
		}
		f.Series = append(f.Series, curve)
	}
	return f
}

// terms says what each detector knows, since the contest is not an even one.
func (s *Screen) terms() string {
	sc, m := s.desk.Scenario, s.model.Value
	spectrum := "the clutter's spectrum"
	if sc.Mismatched() {
		spectrum = "an assumed spectrum"
	}
	scale := "The template is taken to be at the network's scale"
	if _, builtin := scenario.Builtin(sc.H[1].Template); builtin {
		scale = fmt.Sprintf("It sees each chip at %.2f×, to reach its reference range. The elevation is %g° here, and %d° in rendered frames",
			s.contest.Value.Zoom, sc.Scene.Elevation, scene.FrameElevation)
	}
	return fmt.Sprintf("H₁ against clutter alone. The GLRT is given the template and %s. The network is given neither: "+
		"it learned %q in other clutter. %s. Both search near the middle of the chip.",
		spectrum, cmp.Or(strings.Join(m.Classes, ", "), "targets"), scale)
}

func (*Screen) shortTerms() string {
	return "The GLRT is given the template and a spectrum. The network is not, and learned in other clutter."
}

func (s *Screen) drawChips(c canvas.Canvas) {
	for h, p := range picture.Alike(s.contest.Value.Chips[:]...) {
		cell := c.Bounds().Column(h, 2).Inset(1, 0)
		if 4*c.H > c.W+16 {
			cell = c.Bounds().Row(h, 2)
		}
		p.Captioned(c.Sub(cell), []string{"alone", "with H₁"}[h], canvas.Bold(canvas.Series(report.HypothesisColours[h])))
	}
}

func (s *Screen) drawAreas(c canvas.Canvas) {
	v := s.contest.Value
	progress := number.Count(v.Done) + " trials"
	if v.Done < v.Total {
		progress = fmt.Sprintf("Scoring %d%%", 100*v.Done/v.Total)
	}
	c.Right(0, progress, canvas.Ink(canvas.Muted))
	x := c.Text(0, 0, "AUC ", canvas.Style{})
	for colour, e := range []gallery.Entrant{glrtColour: v.GLRT, networkColour: v.Network} {
		x = c.Text(x, 0, []string{" GLRT ", " network "}[colour]+number.Probability(e.Area.P), canvas.Bold(canvas.Series(colour)))
		x = c.Text(x, 0, " ("+report.IntervalText(e.Area)+")", canvas.Ink(canvas.Muted))
	}
}
