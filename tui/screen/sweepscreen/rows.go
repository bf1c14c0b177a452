package sweepscreen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"clutterlab/model/number"
	"clutterlab/model/scenario"
	"clutterlab/model/sweep"
	"clutterlab/tui/desk"
)

var (
	measure = desk.Option{
		Key: "sweep.measure", Label: "measure", Choices: sweep.MeasureNames,
		Help: "P_CC at a fixed P_FC, the AUC, either rate at the threshold μ, or β₀.",
	}
	pfc = desk.Option{
		Key: "sweep.pfc", Label: "at P_FC", Min: 1e-15, Max: 0.5, Default: sweep.DefaultPFC,
		Help: "The false-alarm rate at which P_CC is read. Each point sets its own threshold.",
	}
)

func (s *Screen) measure() sweep.Measure { return sweep.Measure(s.desk.Index(measure)) }

func (s *Screen) trials() desk.Option {
	const most = 1_000_000
	return desk.Option{
		Key: "sweep.trials", Label: "trials", Default: sweep.DefaultTrials, Step: sweep.DefaultTrials / 2,
		Max:  float64(min(s.desk.Lab.Limits().Trials, most)),
		Help: "Draws of clutter for the real detector at each point. 0 is the formula alone.",
	}
}

// wanted is the option of the value to solve for. Measures of different sizes each keep their own.
func (s *Screen) wanted() desk.Option {
	o := desk.Option{
		Key: "sweep.wanted", Label: "wanted", Min: 1e-15, Max: 1 - 1e-9, Default: 0.9,
		Help: "The value to solve for. a adopts the setting that reaches it.",
	}
	switch s.measure() {
	case sweep.Beta:
		o.Key, o.Min, o.Max, o.Step, o.Default = "sweep.wanted_beta", 0.25, 1000, 0.25, 5
	case sweep.Alarms:
		o.Key, o.Default = "sweep.wanted_alarms", 0.05
	}
	return o
}

// Rows returns the ranges, the measure, and where the scenario now stands.
func (s *Screen) Rows() []desk.Row {
	d := s.desk
	var rows, now []desk.Row
	for axis, heading := range []string{"Vary", "And vary"} {
		rows = append(rows, desk.Heading(heading), s.settingRow(axis))
		if setting := s.setting(axis); setting != nil {
			o := s.options(axis)
			rows = append(rows, s.endRow(setting, o.from), s.endRow(setting, o.to), s.pointsRow(o.points), d.Option(o.spacing))
			now = append(now, s.nowRow(setting))
		}
	}
	chosen, trials, wanted := d.Option(measure), d.Option(s.trials()), s.rateRow(s.wanted())
	chosen.Value = s.measure().Name()
	trials.Slider, trials.Value, trials.Dim = false, number.Count(d.Index(s.trials())), s.measure() == sweep.Beta
	rows = append(rows, desk.Heading("Plot"), chosen)
	switch s.measure() {
	case sweep.PCC:
		rows = append(rows, s.rateRow(pfc))
	case sweep.Beta:
		wanted = d.Option(s.wanted())
		wanted.Slider = false
	case sweep.Hits, sweep.Alarms:
		if !slices.ContainsFunc(now, func(r desk.Row) bool { return r.Key == "threshold" }) {
			now = append(now, d.Settings("threshold")...)
		}
	}
	now = slices.CompactFunc(now, func(a, b desk.Row) bool { return a.Key == b.Key })
	return slices.Concat(rows, []desk.Row{wanted, trials, desk.Heading("Now")}, now)
}

// settingRow chooses what an axis varies. The arrows pass over what has no effect, or is on the other axis.
func (s *Screen) settingRow(axis int) desk.Row {
	d, o := s.desk, choice(axis)
	row := desk.Row{Key: o.Key, Label: "setting", Value: scenario.None, Text: scenario.None, Help: "A second setting to vary, for a heat map or several curves."}
	if setting := s.setting(axis); setting != nil {
		row.Value, row.Text, row.Help = sweep.Name(setting), setting.Key, "Varies "+setting.Key+". Enter names another setting."
	}
	row.Nudge = func(steps int) {
		direction := cmp.Compare(steps, 0)
		for i := d.Index(o) + direction; steps != 0 && i >= int(o.Min) && i < len(numeric); i += direction {
			if i == none || numeric[i].Applies(d.Scenario) && numeric[i] != s.setting(1-axis) {
				s.choose(axis, i)
				steps -= direction
			}
		}
	}
	row.Enter = func(text string) error {
		if text = strings.TrimSpace(text); axis == 1 && (text == "" || strings.EqualFold(text, scenario.None)) {
			s.choose(axis, none)
			return nil
		}
		setting, err := scenario.Find(text)
		if err != nil {
			return err
		}
		if !slices.Contains(numeric, setting) {
			return fmt.Errorf("%s is not a plain number, so it cannot be varied here", setting.Key)
		}
		s.choose(axis, slices.Index(numeric, setting))
		return nil
	}
	return row
}

// endRow is an end of a range. It steps and is checked as its setting is.
func (s *Screen) endRow(setting *scenario.Setting, o desk.Option) desk.Row {
	d := s.desk
	row := d.Option(o)
	put := func(at scenario.Scenario) {
		s.holdRanges()
		d.Options[o.Key], _ = setting.Number(at)
	}
	at, _ := setting.SetNumber(d.Scenario, d.Get(o)) // The option has the setting's own limits.
	row.Position, row.Slider = setting.Position(at)
	row.Slider = row.Slider && setting.Key != "threshold"
	row.Nudge = func(steps int) { put(setting.Nudge(at, steps)) }
	row.Enter = func(text string) error {
		v, err := number.Parse(text)
		if err != nil {
			return fmt.Errorf("%s %w, got %q", o.Key, err, text)
		}
		typed, err := setting.SetNumber(d.Scenario, v)
		if err == nil {
			put(typed)
		}
		return err
	}
	return row
}

// pointsRow keeps a typed number even if it is the default, which changes when a second setting is chosen.
func (s *Screen) pointsRow(o desk.Option) desk.Row {
	row := s.desk.Option(o)
	enter := row.Enter
	row.Enter = func(text string) error {
		err := enter(text)
		s.desk.Options[o.Key] = float64(s.desk.Index(o))
		return err
	}
	return row
}

// nowRow is the scenario's own value of a varied setting. It moves the mark, and leaves the sweep as it is.
func (s *Screen) nowRow(setting *scenario.Setting) desk.Row {
	row := s.desk.Setting(setting)
	nudge, enter := row.Nudge, row.Enter
	row.Nudge = func(steps int) {
		s.holdRanges()
		nudge(steps)
	}
	row.Enter = func(text string) error {
		s.holdRanges()
		return enter(text)
	}
	return row
}

// rateRow is a probability, which steps through the values that people ask for.
func (s *Screen) rateRow(o desk.Option) desk.Row {
	stops := []float64{1e-9, 1e-6, 1e-5, 1e-4, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 0.999}
	d := s.desk
	row := d.Option(o)
	row.Slider, row.Value = false, row.Text
	row.Nudge = func(steps int) {
		i, found := slices.BinarySearch(stops, d.Get(o))
		if !found && steps > 0 {
			i--
		}
		d.Put(o, stops[min(max(i+steps, 0), len(stops)-1)])
	}
	return row
}
