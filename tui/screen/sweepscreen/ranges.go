package sweepscreen

import (
	"cmp"
	"math"
	"slices"

	"clutterlab/model/figure"
	"clutterlab/model/number"
	"clutterlab/model/scenario"
	"clutterlab/model/sweep"
	"clutterlab/tui/desk"
)

// numeric is the settings that can be varied here.
var numeric = slices.DeleteFunc(slices.Clone(scenario.Settings), func(setting *scenario.Setting) bool {
	_, is := setting.Number(scenario.Plain())
	return !is
})

var prefixes = [2]string{"sweep.x", "sweep.y"}

const none = -1

// choice is the option that holds an axis's setting, as an index into numeric.
func choice(axis int) desk.Option {
	o := desk.Option{Key: prefixes[axis], Min: none, Max: float64(len(numeric) - 1), Default: none}
	if axis == 0 {
		o.Min = 0
		o.Default = float64(slices.IndexFunc(numeric, func(t *scenario.Setting) bool { return t.Key == "clutter.true.sigma" }))
	}
	return o
}

// setting returns that of an axis, or nil.
func (s *Screen) setting(axis int) *scenario.Setting {
	if i := s.desk.Index(choice(axis)); i != none {
		return numeric[i]
	}
	return nil
}

// choose puts another setting on an axis, with its own default range.
func (s *Screen) choose(axis, i int) {
	if i != s.desk.Index(choice(axis)) {
		for _, part := range []string{".from", ".to", ".points", ".spacing"} {
			delete(s.desk.Options, prefixes[axis]+part)
		}
	}
	s.desk.Put(choice(axis), float64(i))
}

// current returns a setting's value in the scenario, and whether that is exact: a measured level is known only
// with its band gains.
func (s *Screen) current(setting *scenario.Setting) (v float64, exact bool) {
	d := s.desk
	if v, _ = setting.Number(d.Scenario); v != 0 || !setting.Ratio {
		return v, true
	}
	// The level is "auto".
	c, a := d.Scenario.True, d.Analysis.Value
	assumed := setting.Key == "clutter.assumed.sigma"
	if assumed {
		c = d.Scenario.Norm()
	}
	if !c.Measured() || a == nil {
		return 1, !c.Measured()
	}
	spectrum := a.Clutter.True
	if assumed {
		spectrum = a.Assumed
	}
	level := min(max(math.Sqrt(spectrum.Variance()), setting.Min), setting.Max)
	return level, d.Analysis.Fresh() && c.Gains == scenario.Plain().True.Gains
}

// around returns a range that holds the current value of an axis's setting and shows its effect.
func (s *Screen) around(axis int) (from, to float64) {
	setting := s.setting(axis)
	switch v, _ := s.current(setting); {
	case setting.Key == "threshold" && s.desk.Analysis.Value != nil:
		low, high := s.desk.Analysis.Value.Formula.Span()
		from, to = min(number.Round(low, 1), v), max(number.Round(high, 1), v)
	case setting.Key == "threshold":
		from, to = v-10, v+10
	case setting.Ratio:
		// With the usual numbers of points, one of them is the current value.
		to = 2 * number.Round(v, 2)
		from = number.Round(to/[]float64{10, 4}[axis], 4)
	case setting.Whole():
		from, to = setting.Min, max(2*v, 4)
	case setting.Span > 0:
		from, to = min(-setting.Span, v), max(setting.Span, v)
	default:
		from, to = setting.Min, setting.Max
	}
	return max(from, setting.Min), min(to, setting.Max)
}

// rangeOptions are those of an axis that has a setting.
type rangeOptions struct{ from, to, points, spacing desk.Option }

func (s *Screen) options(axis int) rangeOptions {
	setting, key := s.setting(axis), prefixes[axis]
	from, to := s.around(axis)
	end := func(name string, v float64, help string) desk.Option {
		return desk.Option{Key: key + "." + name, Label: name, Min: setting.Min, Max: setting.Max, Default: v, Help: help}
	}
	o := rangeOptions{
		from: end("from", from, "The first value of the sweep."), to: end("to", to, "The last value of the sweep."),
		points: desk.Option{
			Key: key + ".points", Label: "points", Min: 2, Max: sweep.SharedValues, Step: 1, Default: 19,
			Help: "How many values, ends included.",
		},
		spacing: desk.Option{
			Key: key + ".spacing", Label: "spacing", Choices: []string{figure.Linear: "linear", figure.Log: "log"},
			Help: "Even steps, or even ratios.",
		},
	}
	if s.setting(1) != nil {
		o.points.Default = []float64{10, 7}[axis]
	}
	if axis == 1 {
		o.points.Help += " Up to 4 give curves, and more a heat map."
	}
	if setting.Whole() {
		o.points.Max = min(o.points.Max, max(math.Abs(s.desk.Get(o.to)-s.desk.Get(o.from))+1, 2))
	}
	return o
}

func (s *Screen) plan() sweep.Plan {
	d := s.desk
	plan := sweep.Plan{Scenario: d.Scenario, PFC: d.Get(pfc), Trials: d.Index(s.trials())}
	plan.Scenario.Compare = scenario.None
	for axis := range plan.Axes {
		if setting := s.setting(axis); setting != nil {
			o := s.options(axis)
			plan.Axes[axis] = sweep.Axis{
				Setting: setting, From: d.Get(o.from), To: d.Get(o.to), N: d.Index(o.points), Scale: figure.Scale(d.Index(o.spacing)),
			}
		}
	}
	return plan
}

// holdRanges fixes the ends, which otherwise follow the scenario, so that it can move within a sweep that stays.
func (s *Screen) holdRanges() {
	for axis, a := range s.plan().Varied() {
		o := s.options(axis)
		s.desk.Options[o.from.Key], s.desk.Options[o.to.Key] = a.From, a.To
	}
}

// nearest returns which value of an axis is nearest to the scenario's.
func (s *Screen) nearest(axis int) int {
	a := s.plan().Axes[axis]
	if a.Setting == nil {
		return 0
	}
	v, _ := s.current(a.Setting)
	values := a.Values()
	return slices.Index(values, slices.MinFunc(values, func(a, b float64) int { return cmp.Compare(math.Abs(a-v), math.Abs(b-v)) }))
}
