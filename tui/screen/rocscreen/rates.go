package rocscreen

import (
	"fmt"

	"clutterlab/compute/roc"
	"clutterlab/model/number"
	"clutterlab/model/report"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
)

// outcome is a line of the table of rates.
type outcome struct {
	short, long string
	colour      canvas.Colour
	formula     float64
	real        *roc.Rate // Nil until there are scores.
}

func (s *Screen) outcomes() []outcome {
	v, mu := s.report.Value, s.desk.Scenario.Threshold
	formula, evidence := v.Own().Analysis.Formula, v.Evidence()
	h0, h1 := canvas.Series(report.HypothesisColours[0]), canvas.Series(report.HypothesisColours[1])
	outcomes := []outcome{
		{short: "P_CC", long: "hit, P_CC", colour: h1, formula: formula.PCC(mu)},
		{short: "miss", long: "miss", colour: h1, formula: 1 - formula.PCC(mu)},
		{short: "P_FC", long: "false alarm, P_FC", colour: h0, formula: formula.PFC(mu)},
		{short: "reject", long: "correct rejection", colour: h0, formula: 1 - formula.PFC(mu)},
		{short: "AUC", long: "AUC", formula: v.Own().AUC},
	}
	if evidence == nil {
		return outcomes
	}
	for i, rate := range []roc.Rate{evidence.PCC(mu), evidence.PFC(mu)} {
		if evidence.Len(1-i) > 0 {
			outcomes[2*i].real, outcomes[2*i+1].real = &rate, &roc.Rate{P: 1 - rate.P, Lo: 1 - rate.Hi, Hi: 1 - rate.Lo}
		}
	}
	if evidence.Len(0) > 0 && evidence.Len(1) > 0 {
		outcomes[4].real = &evidence.Area
	}
	if v.Far != nil && v.Gaussian == nil && v.Own().Observed == nil {
		far := v.Far.PFC(mu)
		outcomes[2].real = &far
	}
	return outcomes
}

// Measures returns the real detector's results, once they are whole.
func (s *Screen) Measures() map[string]float64 {
	v, mu := s.report.Value, s.desk.Scenario.Threshold
	if !s.report.Fresh() || v.Stage != "" || v.Evidence() == nil {
		return nil
	}
	scores := v.Evidence()
	return map[string]float64{
		"real.p_fc": scores.PFC(mu).P, "real.p_cc": scores.PCC(mu).P, "real.auc": scores.Area.P, "formula_error": scores.Error,
	}
}

func (s *Screen) rates(r canvas.Rect, stale bool) desk.Panel {
	outcomes := s.outcomes()
	remark := "μ " + number.Exact(number.Round(s.desk.Scenario.Threshold, 4))
	if r.H < len(outcomes)+3 { // The last line has no room inside.
		auc := outcomes[len(outcomes)-1]
		if remark = fmt.Sprintf("AUC %.3f", auc.formula); auc.real != nil {
			remark += fmt.Sprintf(" %.3f", auc.real.P)
		}
	}
	how := "simulated"
	if s.report.Value.Own().Observed != nil {
		how = "observed"
	}
	return desk.Panel{Rect: r, Title: "Rates", Remark: remark, Stale: stale, Draw: func(c canvas.Canvas) { drawRates(c, outcomes, how) }}
}

func drawRates(c canvas.Canvas, outcomes []outcome, how string) {
	const column, intervalWidth, longLabels = 10, 16, 16
	if c.H > len(outcomes)+2 {
		c = c.Sub(c.Bounds().Centred(min(c.W-2, 58), len(outcomes)+1))
	}
	labels := 5
	if c.W >= longLabels+2*column && (c.W < labels+2*column+intervalWidth || c.W >= longLabels+2*column+intervalWidth) {
		labels = longLabels
	}
	intervals := c.W >= labels+2*column+intervalWidth
	end := c.W
	if intervals {
		end -= intervalWidth
	}
	upTo := func(x int) canvas.Canvas { return c.Sub(canvas.Rect{W: x, H: c.H}) }
	formula, measured, muted := upTo(end-column), upTo(end), canvas.Ink(canvas.Muted)
	formula.Right(0, "formula", muted)
	measured.Right(0, how, muted)
	if intervals {
		c.Right(0, "95% interval", muted)
	}
	for i, o := range outcomes {
		label := o.short
		if labels == longLabels {
			label = o.long
		}
		c.Text(0, i+1, label, canvas.Ink(o.colour))
		formula.Right(i+1, number.Probability(o.formula), canvas.Style{})
		if o.real == nil {
			measured.Right(i+1, "–", muted)
			continue
		}
		measured.Right(i+1, report.RateText(*o.real), canvas.Bold(canvas.Plain))
		if intervals {
			c.Right(i+1, report.IntervalText(*o.real), muted)
		}
	}
}
