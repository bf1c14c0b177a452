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
	// The pictures take one row, or two where there is height for them, and no more of it than they fill.
	shape, room := v.steps[h][0].Image, canvas.Rect{W: right.W - 2, H: right.H*2/5 - 2}
	height := 2
	if cells := picture.Tile(room, shape, len(v.steps[h]), 0); cells != nil {
		height += cells[len(cells)-1].Y + cells[0].H - cells[0].Y
	}
	steps, rest := right.CutTop(height)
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
			Figure: &figure.Figure{Tiles: append([]figure.Tile{report.Template(v.Targets[1-h])}, v.tiles[1-h]...)},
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
	shape := pictures[0].Image
	for i, cell := range picture.Tile(c.Bounds(), shape, len(pictures), min(2*(c.H-1)*shape.W/shape.H, max(c.W/6-1, 11), 24)) {
		caption, style := v.tiles[h][i].Caption, canvas.Ink(canvas.Muted)
		caption = c.Sub(cell).Fitting(caption, caption[strings.LastIndex(caption, " ")+1:])
		if i < v.Scenario().Components {
			style = canvas.Bold(canvas.Series(report.HypothesisColours[h]))
		}
		pictures[i].Captioned(c.Sub(cell), caption, style)
	}
}
