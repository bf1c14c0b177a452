package desk

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"clutterlab/model/number"
)

// Option is a choice of view that belongs to a screen and not to the scenario, such as the axes of a plot.
// It is one of Choices, by its index, or else a number from Min to Max.
type Option struct {
	Key, Label, Help        string
	Choices                 []string
	Min, Max, Step, Default float64
}

// Get returns an option's value.
func (d *Desk) Get(o Option) float64 {
	v, set := d.Options[o.Key]
	if !set {
		v = o.Default
	}
	return o.clamp(v)
}

// Index returns the value of an option that is a choice or a whole number.
func (d *Desk) Index(o Option) int { return int(math.Round(d.Get(o))) }

// Put sets an option to the nearest value that it can have.
func (d *Desk) Put(o Option, v float64) {
	if d.Options[o.Key] = o.clamp(v); d.Options[o.Key] == o.Default {
		delete(d.Options, o.Key)
	}
}

// Cycle moves an option to its next choice, and from the last to the first.
func (d *Desk) Cycle(o Option) { d.Put(o, float64((d.Index(o)+1)%len(o.Choices))) }

func (o Option) clamp(v float64) float64 {
	if o.Choices != nil {
		return min(max(v, 0), float64(len(o.Choices)-1))
	}
	return max(min(v, o.Max), o.Min)
}

// Option returns the row of an option.
func (d *Desk) Option(o Option) Row {
	row := Row{Key: o.Key, Label: o.Label, Help: o.Help}
	if o.Choices != nil {
		row.Value, row.Text = o.Choices[d.Index(o)], o.Choices[d.Index(o)]
		row.Nudge = func(steps int) { d.Put(o, d.Get(o)+float64(steps)) }
	} else {
		row.Value, row.Text = number.Exact(number.Round(d.Get(o), 4)), number.Exact(d.Get(o))
		row.Nudge = func(steps int) { d.Put(o, number.StepFrom(d.Get(o), o.Step, steps)) }
		if row.Slider = o.Min < o.Max; row.Slider {
			row.Position = (d.Get(o) - o.Min) / (o.Max - o.Min)
		}
	}
	row.Enter = func(text string) error {
		v, err := o.parse(text)
		if err != nil {
			return fmt.Errorf("%s %w, got %q", o.Key, err, text)
		}
		d.Put(o, v)
		return nil
	}
	return row
}

func (o Option) parse(text string) (float64, error) {
	if o.Choices != nil {
		i := slices.IndexFunc(o.Choices, func(c string) bool { return strings.EqualFold(c, strings.TrimSpace(text)) })
		if i < 0 {
			return 0, fmt.Errorf("must be one of %s", strings.Join(o.Choices, ", "))
		}
		return float64(i), nil
	}
	v, err := number.Parse(text)
	if err == nil && v != o.clamp(v) {
		err = fmt.Errorf("must be from %s to %s", number.Exact(o.Min), number.Exact(o.Max))
	}
	return v, err
}
