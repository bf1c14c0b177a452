package scenario

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"clutterlab/model/number"
)

// Setting is one row of the table.
type Setting struct {
	Key, Label, Unit, Help string

	// A number lies from Min to Max. A slider moves it by Step, by about a tenth if Ratio, or through Stops.
	// Span, where the range is too wide to draw, is how far the slider shows: from zero, or as a factor from one.
	Min, Max, Step, Span float64
	Ratio                bool
	Stops                []float64

	// Choices are the words allowed or, for a path, those that a slider offers.
	Choices []string
	IsPath  bool

	field   func(*Scenario) any     // A pointer to the value.
	applies func(Scenario) bool     // Whether it has any effect; nil for always.
	prepare func(*Scenario, string) // What an edit to this value implies for the others.
	view    func(Scenario) Scenario // The scenario in which the value in force can be read.
}

// Find returns the setting with a key, in any letter case, or an error that suggests the nearest.
func Find(key string) (*Setting, error) {
	typed := strings.ToLower(strings.TrimSpace(key))
	if i := slices.IndexFunc(Settings, func(s *Setting) bool { return s.Key == typed }); i >= 0 {
		return Settings[i], nil
	}
	typed = typed[:min(len(typed), 64)]
	distance := func(s *Setting) int {
		last := func(key string) string { return key[strings.LastIndex(key, ".")+1:] }
		return levenshtein.ComputeDistance(typed, s.Key) + 4*levenshtein.ComputeDistance(last(typed), last(s.Key))
	}
	nearest := slices.MinFunc(Settings, func(a, b *Setting) int { return distance(a) - distance(b) })
	return nil, fmt.Errorf("unknown setting %.64q; did you mean %s?", key, nearest.Key)
}

// Must returns the setting with a key that is written in the program.
func Must(key string) *Setting {
	setting, err := Find(key)
	if err != nil {
		panic(err)
	}
	return setting
}

func (t *Setting) inForce(s Scenario) *Scenario {
	if t.view != nil {
		s = t.view(s)
	}
	return &s
}

// Applies reports whether the setting has any effect on s.
func (t *Setting) Applies(s Scenario) bool { return t.applies == nil || t.applies(*t.inForce(s)) }

// Number returns the value in s, and whether the setting is numeric.
func (t *Setting) Number(s Scenario) (float64, bool) {
	switch v := t.field(t.inForce(s)).(type) {
	case *float64:
		return *v, true
	case *Level:
		return float64(*v), true
	case *int:
		return float64(*v), true
	default:
		return 0, false
	}
}

// Whole reports whether the setting takes only whole numbers.
func (t *Setting) Whole() bool {
	_, whole := t.field(&Scenario{}).(*int)
	return whole
}

// Values says in words what the setting takes.
func (t *Setting) Values() string {
	_, numeric := t.Number(Scenario{})
	var values string
	switch {
	case t.IsPath:
		values = "a path"
	case t.Choices != nil:
		values = strings.Join(t.Choices, ", ")
	case !numeric:
		values = "text"
	case t.Min < -t.Max/2 && t.Max > 1e9:
		values = "a number"
	case t.Whole():
		values = fmt.Sprintf("whole, %s to %s", number.Exact(t.Min), number.Exact(t.Max))
	default:
		values = number.Exact(t.Min) + " to " + number.Exact(t.Max)
	}
	if numeric && t.Unit != "" {
		values += " " + t.Unit
	}
	return values
}

// Text returns the value in s, as it would be typed.
func (t *Setting) Text(s Scenario) string {
	switch v := t.field(t.inForce(s)).(type) {
	case *string:
		return *v
	case fmt.Stringer:
		return v.String()
	case *Level:
		if *v == 0 {
			return auto
		}
	}
	v, _ := t.Number(s)
	return number.Exact(v)
}

// Set returns s with the setting changed to a typed value.
func (t *Setting) Set(s Scenario, text string) (Scenario, error) {
	return s.apply([]assignment{{t, text}})
}

// SetNumber returns s with a numeric setting changed.
func (t *Setting) SetNumber(s Scenario, v float64) (Scenario, error) {
	return t.Set(s, number.Exact(v))
}

// tidy returns a typed value without its surrounding space and, for the program's own words, in lower case.
func (t *Setting) tidy(text string) string {
	text = strings.TrimSpace(text)
	lower := strings.ToLower(text)
	if _, builtin := Builtin(lower); builtin || slices.Contains(t.Choices, lower) {
		return lower
	}
	return text
}

// store writes a typed value into s, and nothing else.
func (t *Setting) store(s *Scenario, text string) (err error) {
	text = t.tidy(text)
	var parsed float64
	switch v := t.field(s).(type) {
	case *string:
		*v, err = text, t.checkWord(text)
	case *float64:
		*v, err = t.parseInRange(text)
	case *int:
		parsed, err = t.parseInRange(text)
		*v = int(parsed)
	case *Level:
		if !strings.EqualFold(text, auto) {
			parsed, err = t.parseInRange(text)
		}
		*v = Level(parsed)
	case *Background:
		*v, err = parseBackground(text)
	case *TruePose:
		*v, err = parseTruePose(text)
	case *Size:
		*v, err = parseSize(text)
	}
	if err == nil {
		return nil
	}
	if _, notNumber := number.Parse(text); notNumber != nil {
		text = fmt.Sprintf("%.64q", text)
	}
	return fmt.Errorf("%s %w, got %s", t.Key, err, text)
}

func (t *Setting) checkWord(text string) error {
	if !t.IsPath && t.Choices != nil && !slices.Contains(t.Choices, text) {
		return errors.New("must be one of " + strings.Join(t.Choices, ", "))
	}
	return nil
}

func (t *Setting) parseInRange(text string) (float64, error) {
	v, err := number.Parse(text)
	switch {
	case err != nil:
		return 0, err
	case t.Ratio && v <= 0:
		return 0, errors.New("must be above 0")
	case v < t.Min || v > t.Max:
		return 0, fmt.Errorf("must be from %s to %s", number.Exact(t.Min), number.Exact(t.Max))
	case t.Whole() && v != math.Trunc(v):
		return 0, errors.New("must be a whole number")
	}
	return v, nil
}
