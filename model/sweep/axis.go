package sweep

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"clutterlab/model/figure"
	"clutterlab/model/number"
	"clutterlab/model/scenario"
)

// Axis is a setting and the N values that it takes, ends included. The zero Axis varies nothing.
type Axis struct {
	Setting  *scenario.Setting
	From, To float64
	N        int
	Scale    figure.Scale // The values are evenly spaced on it: Linear or Log.
}

const chipSize = "chip.size"

// alsoNumbers are the settings that take a number among other things.
var alsoNumbers = []string{chipSize, "pose.true", "h0.background", "h1.background"}

// ParseAxis reads KEY=FROM:TO:N, or KEY=FROM:TO:N:log. Plan.Check judges the values.
func ParseAxis(text string) (a Axis, err error) {
	key, span, _ := strings.Cut(text, "=")
	parts := strings.Split(span, ":")
	if len(parts) == 4 && strings.EqualFold(strings.TrimSpace(parts[3]), "log") {
		parts, a.Scale = parts[:3], figure.Log
	}
	if len(parts) != 3 {
		return a, fmt.Errorf("%.80q must be KEY=FROM:TO:N, such as clutter.true.sigma=0.5:2:16", text)
	}
	if a.Setting, err = scenario.Find(key); err != nil {
		return a, err
	}
	if _, numeric := a.Setting.Number(scenario.Plain()); !numeric && !slices.Contains(alsoNumbers, a.Setting.Key) {
		return a, fmt.Errorf("%s is not a number, so it cannot be varied; run one sweep for each value", a.Setting.Key)
	}
	for i, end := range []*float64{&a.From, &a.To} {
		if *end, err = number.Parse(parts[i]); err != nil {
			return a, fmt.Errorf("%s: %s %w, got %.64q", a.Setting.Key, []string{"FROM", "TO"}[i], err, parts[i])
		}
	}
	if a.N, err = strconv.Atoi(strings.TrimSpace(parts[2])); err != nil || a.N < 1 || a.N > MaxPoints {
		return a, fmt.Errorf("%s: N counts the values, and must be a whole number from 1 to %s, got %.64q",
			a.Setting.Key, number.Count(MaxPoints), parts[2])
	}
	return a, nil
}

// String returns the axis as ParseAxis reads it.
func (a Axis) String() string {
	text := fmt.Sprintf("%s=%s:%s:%d", a.Setting.Key, number.Exact(a.From), number.Exact(a.To), a.N)
	if a.Scale == figure.Log {
		text += ":log"
	}
	return text
}

// Len returns the number of values, which for the zero Axis is 1.
func (a Axis) Len() int { return max(a.N, 1) }

func (a Axis) whole() bool { return a.Setting.Whole() || a.Setting.Key == chipSize }

// Value returns the ith value. A setting that takes whole numbers gets the nearest that leaves all N distinct.
func (a Axis) Value(i int) float64 {
	switch i {
	case 0:
		return a.From
	case a.N - 1:
		return a.To
	}
	v := a.between(a.From, a.To, float64(i)/float64(a.N-1))
	switch {
	case a.whole() && a.From < a.To:
		return max(math.Round(v), a.From+float64(i))
	case a.whole():
		return max(math.Round(v), a.To+float64(a.N-1-i))
	case a.From*a.To < 0 && math.Abs(v) < 1e-14*math.Abs(a.From):
		return 0
	}
	return number.Round(v, 13) // So that 0.3 is not 0.30000000000000004.
}

// between returns the value that lies a share of the way from one to another, on the axis's scale.
func (a Axis) between(from, to, share float64) float64 {
	return a.Scale.Inverse((1-share)*a.Scale.Forward(from) + share*a.Scale.Forward(to))
}

// Values returns every value in order.
func (a Axis) Values() []float64 {
	values := make([]float64, a.Len())
	for i := range values {
		values[i] = a.Value(i)
	}
	return values
}

// Holds reports whether v lies between the ends.
func (a Axis) Holds(v float64) bool { return min(a.From, a.To) <= v && v <= max(a.From, a.To) }

// check refuses an axis that s cannot take. Every setting allows one unbroken range, so the ends stand for the rest.
func (a Axis) check(s scenario.Scenario) error {
	key := a.Setting.Key
	for _, end := range []float64{a.From, a.To} {
		if _, err := a.Setting.SetNumber(s, end); err != nil {
			return err
		}
	}
	switch wholes := math.Abs(a.To-a.From) + 1; {
	case !a.Setting.Applies(s):
		return fmt.Errorf("%s has no effect in this scenario; choose a model that uses it, or vary another setting", key)
	case a.N == 1 && a.From != a.To:
		return fmt.Errorf("%s: one value cannot include both ends; ask for 2 or more", key)
	case a.N > 1 && a.From == a.To:
		return fmt.Errorf("%s: both ends are %s; move one, or ask for 1 value", key, number.Exact(a.From))
	case a.Scale == figure.Log && min(a.From, a.To) <= 0:
		return fmt.Errorf("%s: log spacing needs both ends above 0", key)
	case a.whole() && float64(a.N) > wholes:
		return fmt.Errorf("%s takes whole numbers, and from %s to %s there are only %.0f; ask for that many or fewer",
			key, number.Exact(a.From), number.Exact(a.To), wholes)
	}
	return nil
}

// Name returns a setting's label, with what tells it from its twin in the true clutter.
func Name(setting *scenario.Setting) string {
	if strings.HasPrefix(setting.Key, "clutter.assumed.") {
		return "assumed " + setting.Label
	}
	return setting.Label
}

// Text returns the setting's name and a value of it.
func (a Axis) Text(v float64) string { return Name(a.Setting) + " " + ValueText(v) }

// ValueText returns the value of a setting to four digits, as the workbench shows it.
func ValueText(v float64) string { return number.Exact(number.Round(v, 4)) }
