package rocscreen

import (
	"fmt"

	"clutterlab/compute/roc"
	"clutterlab/model/figure"
	"clutterlab/model/number"
	"clutterlab/model/report"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
	"clutterlab/tui/picture"
)

// view is a report, with its sample chips ready to draw.
type view struct {
	report.ROC
	pictures []picture.Picture
}

func (v view) with(r report.ROC) view {
	if v.ROC = r; v.pictures == nil {
		v.pictures = picture.Alike(r.Chips[:]...)
	}
	return v
}

// Panels puts the settings and chips on the left, and the ROC over the densities and rates on the right.
func (s *Screen) Panels(area canvas.Rect) []desk.Panel {
	v := s.report.Value
	if v.Traces == nil || s.report.Err != nil && !s.report.Fresh() {
		return desk.Waiting(area, "ROC", s.report.Err)
	}
	trust, area := area.CutBottom(1)
	side, right := area.CutLeft(desk.SettingsWidth(area))
	const ratesHeight, settingsHeight, shortScreen = 7, 27, 17
	lowerHeight, chipsHeight := max(ratesHeight, area.H*3/10), (side.W-3)/4+3
	switch {
	case area.H < shortScreen:
		chipsHeight = 0
	case area.H < 30:
		chipsHeight = lowerHeight
	case area.H-settingsHeight > 2*chipsHeight:
		chipsHeight = area.H - settingsHeight
	}
	chips, settings := side.CutBottom(chipsHeight)
	lower, curves := right.CutBottom(lowerHeight)
	rates, densities := lower.CutRight(min(max(lower.W*2/5, 29), 58))
	if area.H < shortScreen {
		// Beside a lesson there are too few rows to stack the plot on the rates.
		lower, curves = right.CutRight(27)
		rates, densities = lower.CutBottom(ratesHeight)
	}
	stale := !s.report.Fresh()
	return []desk.Panel{
		s.curves(curves, stale),
		s.densities(densities, stale),
		s.rates(rates, stale),
		desk.SettingsPanel(settings),
		{Rect: chips, Title: "In clutter", Lazy: true, Stale: stale, Draw: v.drawChips},
		{Rect: trust, Bare: true, Stale: stale, Draw: s.drawTrust},
	}
}

func (s *Screen) curves(r canvas.Rect, stale bool) desk.Panel {
	v, mu, chosen := s.report.Value, s.desk.Scenario.Threshold, report.Axes(s.desk.Index(axes))
	own := v.Own()
	f := v.Figure(chosen, min(max(r.H*2/3, 8), 26))
	at := chosen.Point(roc.Rate{P: own.Analysis.Formula.PFC(mu)}, roc.Rate{P: own.Analysis.Formula.PCC(mu)})
	f.Series = append(f.Series, figure.Series{Mark: figure.Dots, Colour: figure.Muted, Points: []figure.Point{at}})
	a := own.Analysis
	beta0, gamma0 := number.Short(a.Beta[0]), number.Short(a.Gamma[0])
	remark := canvas.New(r.W-len("| ROC -  |"), 0, s.desk.Look).Fitting(
		fmt.Sprintf("β₀ %s  β₁ %s  γ₀ %s  γ₁ %s", beta0, number.Short(a.Beta[1]), gamma0, number.Short(a.Gamma[1])),
		fmt.Sprintf("β %s, %s  γ %s, %s", beta0, number.Short(a.Beta[1]), gamma0, number.Short(a.Gamma[1])),
		"γ₀ "+gamma0,
	)
	return desk.Panel{
		Rect: r, Title: "ROC", Remark: remark, Figure: &f, Stale: stale,
		Pick: func(pfc, _ float64) { s.aim(pfc) },
	}
}

func (s *Screen) densities(r canvas.Rect, stale bool) desk.Panel {
	f := s.report.Value.Densities(s.desk.Scenario.Threshold, min(max(r.W, 24), 60))
	remark := ""
	if s.report.Value.Evidence() != nil {
		remark = "dashed: formula"
	}
	return desk.Panel{
		Rect: r, Title: f.Title, Remark: remark, Figure: &f, Stale: stale,
		Pick: func(mu, _ float64) { s.desk.SetThreshold(number.Round(min(max(mu, f.X.Min), f.X.Max), 3)) },
	}
}

func (v view) drawChips(c canvas.Canvas) {
	for h, name := range []string{"H₀", "H₁"} {
		column := c.Sub(c.Bounds().Column(h, 2))
		if 2*c.H > c.W {
			column = c.Sub(c.Bounds().Row(h, 2))
		}
		if style := canvas.Bold(canvas.Series(report.HypothesisColours[h])); c.H > 6 {
			v.pictures[h].Captioned(column, name, style)
		} else {
			label, rest := column.Bounds().CutLeft(2)
			column.Sub(label).Text(0, (c.H-1)/2, name, style)
			v.pictures[h].Draw(column.Sub(rest))
		}
	}
}

func (s *Screen) drawTrust(c canvas.Canvas) {
	v := s.report.Value
	_, rest := c.Bounds().CutLeft(1)
	line := c.Sub(rest)
	switch trust := v.Trust(); {
	case s.report.Err != nil:
		line.Text(0, 0, s.report.Err.Error(), canvas.Ink(canvas.Bad))
	case v.Evidence() == nil && v.Trials == 0:
		line.Text(0, 0, "The formula alone, untested: t runs the real detector.", canvas.Ink(canvas.Warn))
	case v.Evidence() == nil:
		line.Text(0, 0, "Running the real detector…", canvas.Ink(canvas.Muted))
	default:
		colours := map[report.TrustLevel]canvas.Colour{
			report.Untested: canvas.Muted, report.Holds: canvas.Good, report.Rough: canvas.Warn, report.Misleads: canvas.Bad,
		}
		status := number.Count(v.Evidence().Len(1)) + " trials "
		if v.Stage != "" {
			status = fmt.Sprintf("%s %d%% ", v.Stage, 100*v.Done/max(v.Total, 1))
		}
		room, _ := line.Bounds().CutLeft(line.Right(0, status, canvas.Ink(canvas.Muted)) - 1)
		line = line.Sub(room)
		line.Text(0, 0, line.Fitting(trust.Lines()...), canvas.Ink(colours[trust.Level]))
	}
}
