package scenario

import (
	"cmp"
	"math"
	"slices"

	"clutterlab/model/number"
)

// Nudge returns s with the setting moved by so many steps of its slider, stopping at either end.
func (t *Setting) Nudge(s Scenario, steps int) Scenario {
	direction := cmp.Compare(steps, 0)
	for range steps * direction {
		if moved, err := t.Set(s, t.next(s, direction)); err == nil {
			s = moved
		}
	}
	return s
}

// next returns the text of the value one step on.
func (t *Setting) next(s Scenario, direction int) string {
	switch v := t.field(t.inForce(s)).(type) {
	case *string:
		return t.nextChoice(s, *v, direction)
	case *TruePose:
		return v.next(s.Pose.Rotations, direction).String()
	case *Size:
		const usual = 32
		return number.Exact(nextStop(t.Stops, float64(cmp.Or(v.H, usual)), direction))
	case *Background:
		return Background{Border: direction < 0, Level: v.Level}.String()
	}
	v, _ := t.Number(s)
	switch {
	case t.Ratio:
		v = cmp.Or(v, 1)
		v = nextStop(ratioStopsAround(v), v, direction)
	case t.Stops != nil:
		v = nextStop(t.Stops, v, direction)
	default:
		v = number.StepFrom(v, t.Step, direction)
	}
	return number.Exact(min(max(v, t.Min), t.Max))
}

func (t *Setting) nextChoice(s Scenario, current string, direction int) string {
	// Models that read a path are on offer only once there is one.
	choices := slices.DeleteFunc(slices.Clone(t.Choices), func(choice string) bool {
		chosen, err := t.Set(s, choice)
		return choice != current && (err != nil || chosen.Check() != nil)
	})
	if len(choices) == 0 {
		return current
	}
	return choices[min(max(slices.Index(choices, current)+direction, 0), len(choices)-1)]
}

// next turns the pose to a neighbouring searched angle. "random" lies one step below zero.
func (p TruePose) next(rotations, direction int) TruePose {
	if p.Random {
		return TruePose{Random: direction < 0}
	}
	switch degrees := number.StepFrom(p.Degrees, 360/float64(rotations), direction); {
	case degrees < 0:
		return TruePose{Random: true}
	case degrees < 360:
		p.Degrees = degrees
	}
	return p
}

func nextStop(stops []float64, v float64, direction int) float64 {
	i, found := slices.BinarySearch(stops, v)
	if found || direction < 0 {
		i += direction
	}
	if i < 0 || i == len(stops) {
		return v
	}
	return stops[i]
}

// Position returns where the value in s lies along its slider, from 0 to 1, and whether it has a slider.
func (t *Setting) Position(s Scenario) (float64, bool) {
	v, numeric := t.Number(s)
	low, high := t.Min, t.Max
	switch {
	case !numeric:
		return 0, false
	case t.Ratio:
		v, low, high = math.Log(cmp.Or(v, 1)), math.Log(max(low, 1/t.Span)), math.Log(t.Span)
	case t.Stops != nil:
		i, _ := slices.BinarySearch(t.Stops, v)
		v, low, high = float64(i), 0, float64(len(t.Stops)-1)
	case t.Span > 0:
		low, high = max(low, -t.Span), t.Span
	}
	return min(max((v-low)/(high-low), 0), 1), true
}

// ratioStops are the values in a decade that a Ratio setting steps through.
var ratioStops = []float64{1, 1.1, 1.2, 1.35, 1.5, 1.65, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.3, 3.6, 4, 4.5, 5, 5.5, 6, 7, 8, 9}

func ratioStopsAround(v float64) []float64 {
	var stops []float64
	for decade := range 3 {
		for _, stop := range ratioStops {
			stops = append(stops, number.Round(stop*math.Pow10(int(math.Floor(math.Log10(v)))+decade-1), 3))
		}
	}
	return stops
}
