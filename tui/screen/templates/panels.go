package templates

import (
	"fmt"
	"strings"

	"clutterlab/model/figure"
	"clutterlab/model/number"
	"clutterlab/model/report"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
	"clutterlab/tui/picture"
)

var names = []string{"H₀", "H₁"}

// Panels puts the way from the targets to the residual on top, the components below it, and the plots of β last.
func (s *Screen) Panels(area canvas.Rect) []desk.Panel {
	v, h := s.view.Value, s.desk.Index(truth)
	if v.Analysis == nil || s.view.Err != nil {
		return desk.Waiting(area, "Nearest wrong pose", s.view.Err)
	}
	settings, right := area.CutLeft(desk.SettingsWidth(area))
	side := min((right.W-2)/len(v.steps[h])-1, 2*(right.H*2/5-3))
	steps, rest := right.CutTop((side*v.Chip.H/v.Chip.W+1)/2 + 3)
	const leastPlot = 8
	plots, components := rest.CutBottom(max(rest.H/2, leastPlot))
	byAngle, byComponents := plots.Column(0, 2), plots.Column(1, 2)
	if components.H < 5 {
		// Beside a lesson, the components take the place of one plot.
		components, byComponents = rest.Column(0, 2), rest.Column(1, 2)
		if byAngle = (canvas.Rect{}); s.desk.Scenario.Components == 0 {
			byAngle, components = components, byAngle
		}
	}
	stale := !s.view.Fresh()
	return []desk.Panel{
		{
			Rect: steps, Title: "Nearest wrong pose", Stale: stale, Draw: func(c canvas.Canvas) { v.drawSteps(c, h) },
			Remark: fmt.Sprintf("%s  β%s %s", report.PoseText(v.Nearest[h]), []string{"₀", "₁"}[h], number.Short(v.Beta[h])),
		},
		{
			Rect: components, Title: "Components of " + names[1-h], Remark: v.explained(1 - h), Stale: stale,
			Draw:   func(c canvas.Canvas) { v.drawComponents(c, 1-h) },
			Figure: &figure.Figure{Tiles: append([]figure.Tile{report.Template(v.Targets[1-h])}, v.components[1-h]...)},
		},
		{Rect: byAngle, Title: v.ByAngle.Title, Figure: &v.ByAngle, Stale: stale},
		{Rect: byComponents, Title: v.ByComponents.Title, Figure: &v.ByComponents, Stale: stale},
		desk.SettingsPanel(settings),
	}
}

func (v view) drawSteps(c canvas.Canvas, h int) {
	captions := [][]string{
		{names[h] + ", the truth", names[h] + " true"},
		{names[1-h] + " template", names[1-h]},
		{names[1-h] + " posed and fitted", names[1-h] + " fitted"},
		{"residual"},
		{"residual, whitened", "whitened"},
	}
	for i, cell := range picture.Tile(c.Bounds(), v.steps[h][0].Image, len(captions), 0) {
		style := canvas.Style{}
		if i < 3 {
			style.Ink = canvas.Series(report.HypothesisColours[(h+min(i, 1))%2])
		}
		v.steps[h][i].Captioned(c.Sub(cell), c.Sub(cell).Fitting(captions[i]...), style)
	}
}

// explained returns the share of the signatures' variance that the fitted components hold.
func (v view) explained(h int) string {
	shares, total := v.Targets[h].Shares, 0.0
	if shares == nil {
		return ""
	}
	fitted := min(v.Scenario().Components, len(shares))
	for _, share := range shares[:fitted] {
		total += share
	}
	return fmt.Sprintf("%d fitted, %.0f%% of variance", fitted, 100*total)
}

func (v view) drawComponents(c canvas.Canvas, h int) {
	pictures := v.components[h]
	if len(pictures) == 0 {
		c.Notice(names[h]+" is rigid: it has no signatures or basis.", canvas.Ink(canvas.Muted))
		return
	}
	for i, cell := range picture.Tile(c.Bounds(), pictures[0].Image, len(pictures), min(2*(c.H-1), max(c.W/6-1, 10), 20)) {
		caption, style := pictures[i].Caption, canvas.Ink(canvas.Muted)
		caption = c.Sub(cell).Fitting(caption, caption[strings.LastIndex(caption, " ")+1:])
		if i < v.Scenario().Components {
			style = canvas.Bold(canvas.Series(report.HypothesisColours[h]))
		}
		picture.Of(pictures[i]).Captioned(c.Sub(cell), caption, style)
	}
}
