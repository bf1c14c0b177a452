package lesson

import (
	"fmt"
	"regexp"
	"strings"

	"clutterlab/model/number"
)

// Condition compares something on the screen with a value, as in "p_fc < 0.01" or "roc.axes = log".
type Condition struct {
	Name, Operator, Value string
}

var conditionSyntax = regexp.MustCompile(`^\s*([\w.]+)\s*(<=|>=|!=|<|>|=)\s*(\S.*?)\s*$`)

// UnmarshalText reads a condition.
func (c *Condition) UnmarshalText(text []byte) error {
	parts := conditionSyntax.FindStringSubmatch(string(text))
	if parts == nil {
		return fmt.Errorf("the check %q must be NAME, one of < <= = != >= >, and a value", text)
	}
	*c = Condition{strings.ToLower(parts[1]), parts[2], parts[3]}
	if _, err := number.Parse(c.Value); err != nil && strings.ContainsAny(c.Operator, "<>") {
		return fmt.Errorf("in the check %q, the value %w", text, err)
	}
	return nil
}

// Holds reports whether the condition is true of a value. Numbers are compared as numbers, and words in any case.
func (c Condition) Holds(value string) bool {
	got, notNumber := number.Parse(value)
	want, notNumeric := number.Parse(c.Value)
	if notNumber != nil || notNumeric != nil {
		same := strings.EqualFold(value, c.Value)
		return c.Operator == "=" && same || c.Operator == "!=" && !same
	}
	switch {
	case c.Operator == "!=":
		return got != want
	case got == want:
		return strings.Contains(c.Operator, "=")
	case got < want:
		return c.Operator[0] == '<'
	default:
		return c.Operator[0] == '>'
	}
}
