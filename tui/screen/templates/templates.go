// Package templates is the Templates screen: both targets, the nearest wrong pose and what it leaves unexplained,
// and the components of their signatures.
package templates

import (
	"context"
	"slices"

	"clutterlab/model/figure"
	"clutterlab/model/report"
	"clutterlab/tui/desk"
	"clutterlab/tui/picture"
)

// Screen is the Templates screen.
type Screen struct {
	desk *desk.Desk
	view desk.Job[view]
}

type view struct {
	report.Templates
	// By hypothesis: the truth, the other target, its nearest pose, the residual, and that whitened.
	steps      [2][]picture.Picture
	components [2][]picture.Picture
	tiles      [2][]figure.Tile
}

// New returns the screen.
func New(d *desk.Desk) *Screen { return &Screen{desk: d} }

// Title returns the label of the screen's tab.
func (*Screen) Title() string { return "Templates" }

var truth = desk.Option{
	Key: "templates.truth", Label: "truth", Choices: []string{"H0", "H1"},
	Help: "The target that is really there. The other is posed and fitted to mimic it.",
}

// Update keeps the pictures in step with the scenario.
func (s *Screen) Update(front bool) {
	d, question := s.desk, s.desk.Scenario.Question()
	if !front {
		s.view.Suspend(d)
		return
	}
	s.view.Want(d, question, func(ctx context.Context, publish func(view)) error {
		var v view
		show := func(t report.Templates) {
			v = v.with(t)
			publish(v)
		}
		whole, err := report.Compare(ctx, d.Lab, question, show)
		if err == nil {
			show(whole)
		}
		return err
	})
}

func (v view) with(t report.Templates) view {
	if v.Templates = t; v.steps[0] != nil {
		return v
	}
	for h, e := range t.Explanations {
		v.steps[h] = picture.Alike(e.Truth, t.Targets[1-h].Template, e.Fitted)
		v.steps[h] = picture.Trim(append(v.steps[h], picture.Signed(e.Residual), picture.Signed(e.Whitened)), len(v.steps[h]))
		v.tiles[h] = report.Components(t.Targets[h])
		for _, tile := range v.tiles[h] {
			v.components[h] = append(v.components[h], picture.Of(tile))
		}
		v.components[h] = picture.Trim(v.components[h], len(v.components[h]))
	}
	return v
}

// Rows returns the settings of the targets and the search.
func (s *Screen) Rows() []desk.Row {
	d := s.desk
	return slices.Concat(
		[]desk.Row{desk.Heading("Targets")}, d.Settings("h0.template", "h1.template"), []desk.Row{d.Option(truth)},
		d.Settings("pose.true"),
		[]desk.Row{desk.Heading("Detector")}, d.Settings("signature.components", "pose.rotations", "pose.shift"),
		[]desk.Row{desk.Heading("Images")},
		d.Settings("h0.contrast", "h1.contrast", "h0.signatures", "h0.class", "h1.signatures", "h1.class",
			"scene.trees", "scene.elevation", "chip.size"),
	)
}

// Actions returns the screen's keys.
func (s *Screen) Actions() []desk.Action {
	return []desk.Action{
		{Keys: []string{"a"}, Hint: "other truth", Help: "Take the other as true", Do: func() { s.desk.Cycle(truth) }},
	}
}

// Command returns the roc command that draws β against angle.
func (*Screen) Command(scenario string) (words []string, file string) {
	return []string{"roc", scenario, "--trials 0 --plot angle"}, "angle.pdf"
}
