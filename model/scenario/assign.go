package scenario

import (
	"fmt"
	"slices"
	"strings"
)

type assignment struct {
	setting *Setting
	text    string
}

// With returns s changed by assignments of the form KEY=VALUE, as --set takes them. A value may stand in quotes.
func (s Scenario) With(assignments ...string) (Scenario, error) {
	parsed := make([]assignment, len(assignments))
	for i, text := range assignments {
		key, value, found := strings.Cut(text, "=")
		if !found {
			return s, fmt.Errorf("%q must be KEY=VALUE, such as clutter.true.sigma=2", text)
		}
		setting, err := Find(key)
		if err != nil {
			return s, err
		}
		value = strings.TrimSpace(value)
		if n := len(value); n >= 2 && value[0] == value[n-1] && strings.ContainsAny(value[:1], `"'`) {
			value = value[1 : n-1]
		}
		parsed[i] = assignment{setting, value}
	}
	return s.apply(parsed)
}

// apply makes the changes as one edit, so that their order does not matter, and what one implies never undoes
// what another states. On an error it returns s as it was.
func (s Scenario) apply(changes []assignment) (Scenario, error) {
	slices.SortStableFunc(changes, func(a, b assignment) int {
		return slices.Index(Settings, a.setting) - slices.Index(Settings, b.setting)
	})
	changed := s
	for i, change := range changes {
		if change.setting.prepare != nil {
			change.setting.prepare(&changed, change.setting.tidy(change.text))
		}
		for _, stated := range changes[:i+1] {
			if err := stated.setting.store(&changed, stated.text); err != nil {
				return s, err
			}
		}
	}
	if !changed.Mismatched() {
		changed = changed.WithMatchedNorm()
	}
	return changed, nil
}

// Since returns the assignments that turn base into s.
func (s Scenario) Since(base Scenario) []string {
	// An assignment can imply another change, so the difference is taken again until none is left.
	var changes []assignment
	for reached := base; ; {
		i := slices.IndexFunc(Settings, func(t *Setting) bool {
			stated := slices.ContainsFunc(changes, func(a assignment) bool { return a.setting == t })
			return !stated && t.Text(reached) != t.Text(s)
		})
		if i < 0 {
			break
		}
		changes = append(changes, assignment{Settings[i], Settings[i].Text(s)})
		reached, _ = base.apply(changes) // The values come from a scenario, so they are valid.
	}
	texts := make([]string, len(changes))
	for i, change := range changes {
		texts[i] = change.setting.Key + "=" + change.text
	}
	return texts
}
