package sweep

import (
	"math"
	"slices"

	"clutterlab/compute/roc"
)

// Sheet is one measure at every point of a plan, as far as it is known.
type Sheet struct {
	Plan
	Measure Measure
	// Wanted is the value that was solved for, or 0. Solutions are by Source, and then by value of the second axis.
	Wanted    float64
	Solutions [2][]Solution

	values [2][]roc.Rate // By Source, and then by point.
}

// NewSheet returns a sheet on which nothing is known.
func NewSheet(plan Plan, m Measure) *Sheet {
	s := &Sheet{Plan: plan, Measure: m}
	for _, source := range s.Sources() {
		s.values[source] = slices.Repeat([]roc.Rate{unknown}, plan.Len())
	}
	return s
}

// Sources returns those that give the sheet's measure.
func (s *Sheet) Sources() []Source { return s.Plan.Sources(s.Measure) }

// Sources returns those that give a measure. The last is the one to believe.
func (p Plan) Sources(m Measure) []Source {
	if p.Trials == 0 || m == Beta {
		return []Source{Formula}
	}
	return []Source{Formula, Real}
}

// SourceName returns the word for a source in a legend.
func (p Plan) SourceName(source Source) string {
	if source == Formula {
		return "formula"
	}
	return p.Evidence()
}

// Put enters rows.
func (s *Sheet) Put(rows ...Row) {
	for _, source := range s.Sources() {
		for _, row := range rows {
			s.values[source][row.Index] = row.Value(s.Measure, source)
		}
	}
}

// sample is the measure at a value of the first axis.
type sample struct {
	x float64
	roc.Rate
}

// line returns what is known along the first axis, at the jth value of the second.
func (s *Sheet) line(source Source, j int) []sample {
	var samples []sample
	for i := range s.Axes[0].N {
		if rate := s.values[source][i*s.Axes[1].Len()+j]; !math.IsNaN(rate.P) {
			samples = append(samples, sample{s.Axes[0].Value(i), rate})
		}
	}
	return samples
}

// comparison is how the formula stands to the real detector, at its worst over the points that have both.
type comparison struct {
	points int
	gap    float64 // The difference of their rates.
	beyond float64 // As much of it as lies outside the interval, which chance does not explain.
	chance float64 // Half the width of the interval.
}

func (s *Sheet) compare() (c comparison) {
	for i, measured := range s.values[Real] {
		if formula := s.values[Formula][i].P; !math.IsNaN(formula - measured.P) {
			c = comparison{
				points: c.points + 1, gap: max(c.gap, math.Abs(formula-measured.P)),
				beyond: max(c.beyond, formula-measured.Hi, measured.Lo-formula), chance: max(c.chance, (measured.Hi-measured.Lo)/2),
			}
		}
	}
	return c
}
