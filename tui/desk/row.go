package desk

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"clutterlab/model/number"
	"clutterlab/model/scenario"
)

// Row is a line among a screen's settings. One with no Key is a heading.
type Row struct {
	Key, Label, Value, Help string
	Dim                     bool // The value follows from another, or has no effect just now.

	// Position is where the value lies along its slider, from 0 to 1, if it has one.
	Slider   bool
	Position float64
	Nudge    func(steps int)

	// Enter takes a typed value, which starts as Text. Press is what the enter key does for a row with no Enter.
	Text  string
	Enter func(text string) error
	Press func()
}

// Heading returns a row that names those below it.
func Heading(label string) Row { return Row{Label: label} }

// Settings returns the rows of those of the scenario's settings that have an effect on it.
func (d *Desk) Settings(keys ...string) []Row {
	var rows []Row
	for _, key := range keys {
		if setting := scenario.Must(key); setting.Applies(d.Scenario) {
			rows = append(rows, d.Setting(setting))
		}
	}
	return rows
}

// Setting returns the row of one of the scenario's settings.
func (d *Desk) Setting(setting *scenario.Setting) Row {
	row := Row{
		Key: setting.Key, Label: setting.Label, Help: setting.Help, Text: setting.Text(d.Scenario),
		Dim:   !d.Scenario.Mismatched() && strings.HasPrefix(setting.Key, "clutter.assumed.") && setting.Choices == nil,
		Nudge: func(steps int) { d.Edit(setting.Nudge(d.Scenario, steps)) },
		Enter: func(text string) error { return d.Assign(setting.Key + "=" + text) },
	}
	row.Position, row.Slider = setting.Position(d.Scenario)
	row.Value = cmp.Or(row.Text, "–")
	switch v, numeric := setting.Number(d.Scenario); {
	case numeric && v != 0:
		row.Value = number.Exact(number.Round(v, 4))
	case setting.IsPath:
		row.Value = filepath.Base(strings.TrimPrefix(row.Value, scenario.BuiltinPrefix))
	}
	row.Value += map[string]string{"dB": " dB", "degrees": "°"}[setting.Unit]
	if setting.Key == "threshold" {
		d.scaleThreshold(&row)
	}
	return row
}

// scaleThreshold fits the threshold's slider to the values that Λ takes.
func (d *Desk) scaleThreshold(row *Row) {
	if d.Analysis.Value == nil {
		return
	}
	low, high := d.Analysis.Value.Formula.Span()
	if !(low < high) {
		return
	}
	const stepsAcross = 60
	row.Position = min(max((d.Scenario.Threshold-low)/(high-low), 0), 1)
	row.Nudge = func(steps int) {
		d.SetThreshold(number.StepFrom(d.Scenario.Threshold, number.RoundStep((high-low)/stepsAcross), steps))
	}
}

// SetThreshold moves the threshold.
func (d *Desk) SetThreshold(mu float64) {
	if s := d.Scenario; !math.IsNaN(mu) && !math.IsInf(mu, 0) {
		s.Threshold = mu
		d.Edit(s)
	}
}

// Assign edits the scenario by assignments of the form KEY=VALUE. If they choose a model that reads a path,
// it asks for that too.
func (d *Desk) Assign(assignments ...string) error {
	s, err := d.Scenario.With(assignments...)
	if err != nil {
		return err
	}
	for side, c := range map[string]scenario.Clutter{"true": s.True, "assumed": s.Assumed} {
		if key := fmt.Sprintf("clutter.%s.path", side); c.Measured() && c.Path == "" {
			d.Ask(key, "", func(path string) error { return d.Assign(append(assignments, key+"="+path)...) })
			return nil
		}
	}
	if err := s.Check(); err != nil {
		return err
	}
	d.Edit(s)
	return nil
}
