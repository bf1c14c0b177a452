package command

import (
	"fmt"
	"strings"

	"clutterlab/model/files"
	"clutterlab/model/number"
	"clutterlab/model/report"
	"clutterlab/tui/canvas"
	"clutterlab/tui/console"
	"clutterlab/tui/plot"
)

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
	if baseline, pinned := r.Baseline(); pinned {
		line("%s: β₀ %s, and AUC %s by the formula", files.Printable(baseline.Name), number.Short(baseline.Analysis.Beta[0]), number.Probability(baseline.AUC))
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
