// Package spectrum is the Clutter screen: the true and assumed spectra, an equaliser for each, and what a mismatch
// between them costs.
package spectrum

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"clutterlab/model/report"
	"clutterlab/model/scenario"
	"clutterlab/tui/desk"
	"clutterlab/tui/picture"
)

// Screen is the Clutter screen.
type Screen struct {
	desk *desk.Desk
	view desk.Job[view]
}

type view struct {
	*report.Clutter
	fields []picture.Picture
}

// New returns the screen.
func New(d *desk.Desk) *Screen { return &Screen{desk: d} }

// Title returns the label of the screen's tab.
func (*Screen) Title() string { return "Clutter" }

var side = desk.Option{
	Key: "clutter.side", Label: "edit", Choices: []string{"true", "assumed"},
	Help: "Edit the clutter that is really there, or the one that the detector assumes.",
}

func (s *Screen) prefix() string { return "clutter." + side.Choices[s.desk.Index(side)] + "." }

// Update keeps the spectra in step with the scenario.
func (s *Screen) Update(front bool) {
	d, question := s.desk, s.desk.Scenario.Question()
	if !front {
		s.view.Suspend(d)
		return
	}
	s.view.Want(d, question, func(ctx context.Context, publish func(view)) error {
		clutter, err := report.Spectra(ctx, d.Lab, question)
		if err == nil {
			publish(view{clutter, []picture.Picture{picture.New(clutter.Fields[0]), picture.New(clutter.Fields[1])}})
		}
		return err
	})
}

// Rows returns the model and the band gains of the side that is being edited.
func (s *Screen) Rows() []desk.Row {
	var shape, bands []string
	for _, setting := range scenario.Settings {
		switch {
		case strings.HasPrefix(setting.Key, s.prefix()+"band"):
			bands = append(bands, setting.Key)
		case strings.HasPrefix(setting.Key, s.prefix()):
			shape = append(shape, setting.Key)
		}
	}
	return slices.Concat(
		[]desk.Row{s.desk.Option(side), desk.Heading("Spectrum")}, s.desk.Settings(shape...),
		[]desk.Row{desk.Heading("Equaliser")}, s.desk.Settings(bands...),
	)
}

// Actions returns the screen's keys.
func (s *Screen) Actions() []desk.Action {
	d := s.desk
	return []desk.Action{
		{Keys: []string{"a"}, Hint: "true/assumed", Help: "Edit true or assumed", Do: func() {
			row := strings.TrimPrefix(d.Selected[d.Screen], s.prefix())
			d.Cycle(side)
			d.Selected[d.Screen] = s.prefix() + row
		}},
		{Keys: []string{"="}, Hint: "match", Help: "Assume the true clutter", Do: func() { d.Edit(d.Scenario.WithMatchedNorm()) }},
		{Keys: []string{"0"}, Hint: "flatten", Help: "Flatten the equaliser", Do: s.flatten},
	}
}

func (s *Screen) bandKey(band int) string { return fmt.Sprintf("%sband%d", s.prefix(), band+1) }

func (s *Screen) gains() []float64 {
	gains := s.desk.Scenario.True.Gains
	if s.desk.Index(side) == 1 {
		gains = s.desk.Scenario.Norm().Gains
	}
	return gains[:]
}

func (s *Screen) flatten() {
	var assignments []string
	for band, gain := range s.gains() {
		if gain != 0 {
			assignments = append(assignments, s.bandKey(band)+"=0")
		}
	}
	s.desk.Fail(s.desk.Assign(assignments...))
}

// Command returns the roc command that draws the spectra.
func (*Screen) Command(scenario string) (words []string, file string) {
	return []string{"roc", scenario, "--trials 0 --plot spectra"}, "spectra.pdf"
}
