package sweep

import (
	"fmt"
	"math"

	"clutterlab/model/number"
	"clutterlab/model/report"
)

// Headings returns those of a table of the sheet, for a person to read.
func (s *Sheet) Headings() []string {
	var headings []string
	for _, a := range s.Varied() {
		headings = append(headings, Name(a.Setting))
	}
	if headings = append(headings, s.SourceName(Formula)); len(s.Sources()) > 1 {
		headings = append(headings, s.SourceName(Real), "95% interval")
	}
	return headings
}

// Cells returns the ith point's line of that table.
func (s *Sheet) Cells(i int) []string {
	var cells []string
	point := s.Point(i)
	for _, v := range point[:len(s.Varied())] {
		cells = append(cells, ValueText(v))
	}
	for _, source := range s.Sources() {
		switch rate := s.values[source][i]; {
		case math.IsNaN(rate.P):
			cells = append(cells, "–")
		case source == Formula:
			cells = append(cells, s.Measure.Text(rate.P))
		default:
			cells = append(cells, report.RateText(rate), report.IntervalText(rate))
		}
	}
	return cells
}

// Goal returns what is solved for, such as "AUC ≥ 0.9".
func (s *Sheet) Goal() string {
	switch wanted := number.Exact(s.Wanted); s.Measure {
	case PCC:
		return fmt.Sprintf("P_CC ≥ %s at P_FC %s", wanted, number.Exact(s.PFC))
	case Alarms:
		return s.Measure.Label(s.PFC) + " ≤ " + wanted
	default:
		return s.Measure.Label(s.PFC) + " ≥ " + wanted
	}
}

// Texts returns a solution in words, in several lengths, longest first.
func (s *Sheet) Texts(solution Solution) []string {
	switch value := s.Measure.Text(solution.Value); solution.Outcome {
	case Unknown:
		return []string{"too few trials to tell"}
	case Never:
		return []string{"never reached in this range: at best " + value, "never: at best " + value, "never"}
	case Always:
		return []string{"met over the whole range: at worst " + value, "always: at worst " + value, "always"}
	}
	relation := " ≥ "
	if solution.Below {
		relation = " ≤ "
	}
	short := Name(s.Axes[0].Setting) + relation + ValueText(solution.Point[0])
	long := short
	if low, high := number.Round(solution.Interval[0], 3), number.Round(solution.Interval[1], 3); solution.Interval[0] < solution.Interval[1] {
		long += fmt.Sprintf(" (%s to %s)", number.Exact(low), number.Exact(high))
	}
	if solution.Crossings > 1 {
		return []string{fmt.Sprintf("%s, the first of %d crossings", long, solution.Crossings), fmt.Sprintf("%s, 1st of %d", short, solution.Crossings)}
	}
	return []string{long, short}
}

// Verdict says in one line how far the formula is from the real detector over the sweep, and grades that as
// the ROC's is graded. The lines are of several lengths, longest first.
func (s *Sheet) Verdict() (lines []string, level report.TrustLevel) {
	c := s.compare()
	switch {
	case s.Measure == Beta:
		return []string{"β₀ is exact, but the rates that follow from it can be far from the real detector's.", "β₀ is exact; rates made from it may not be."}, report.Untested
	case s.Trials == 0:
		return []string{"This is the formula alone, which can be far from the real detector.", "The formula alone, untested."}, report.Rough
	case c.points == 0:
		return []string{fmt.Sprintf("Too few trials to count false alarms at P_FC %s: it takes %s or more.",
			number.Exact(s.PFC), number.Exact(math.Ceil(1/s.PFC))), "Too few trials for this P_FC."}, report.Rough
	case c.beyond > report.HoldsWithin && c.gap > report.RoughWithin:
		level = report.Misleads
	case c.beyond > report.HoldsWithin:
		level = report.Rough
	case max(c.gap, c.chance) <= report.RoughWithin:
		level = report.Holds
	}
	return report.Trust{Level: level, Error: c.gap}.Lines(), level
}
