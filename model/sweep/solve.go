package sweep

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"clutterlab/compute/parallel"
)

// Outcome is how a search for a wanted value ended.
type Outcome string

// The outcomes. A rate of false alarms is met at or below the wanted value, and any other measure at or above it.
const (
	Reached Outcome = "reached" // It is met on one side of a value, and not on the other.
	Always  Outcome = "always"  // It is met at every point.
	Never   Outcome = "never"   // It is met at none.
	Unknown Outcome = "unknown" // The trials are too few to give the measure.
)

// Solution is where, along the first axis, a measure reaches a wanted value.
type Solution struct {
	Outcome Outcome
	// Point is on the first axis NaN unless the value is Reached. If that axis takes whole numbers, it is the one
	// beside the crossing that meets the value.
	Point [2]float64
	// Interval is the stretch of the first axis over which the 95% interval of the measure holds the wanted value.
	Interval [2]float64
	// Value is the measure there or, if it is not Reached, its nearest to the wanted value.
	Value float64
	// Below is whether the value is met below the crossing, and Crossings how many the points show.
	// The solution is the first of them.
	Below     bool
	Crossings int
}

// Found reports whether the solution has a point.
func (s Solution) Found() bool { return s.Outcome == Reached }

// CheckWanted refuses a value that the measure cannot cross.
func (m Measure) CheckWanted(wanted float64) error {
	switch {
	case m == Beta && !(wanted > 0 && wanted < math.Inf(1)):
		return fmt.Errorf("the wanted β must be above 0, got %v", wanted)
	case m != Beta && !(wanted > 0 && wanted < 1):
		return fmt.Errorf("the wanted rate must be between 0 and 1, got %v", wanted)
	}
	return nil
}

// Solve finds where one source reaches the sheet's wanted value, for each value of the second axis. The sheet must
// hold every row of the sweep. Between the two points that straddle the value, it computes new ones.
func (s *Sweep) Solve(ctx context.Context, sheet *Sheet, source Source) ([]Solution, error) {
	solutions := make([]Solution, s.Axes[1].Len())
	return solutions, parallel.For(ctx, len(solutions), func(_, j int) (err error) {
		y, trials := s.Axes[1].Value(j), int(source)*s.Trials
		search := search{axis: s.Axes[0], wanted: sheet.Wanted, atMost: sheet.Measure == Alarms, known: sheet.line(source, j)}
		search.measure = func(x float64) (sample, error) {
			row, err := s.row(ctx, [2]float64{x, y}, trials)
			return sample{x, row.Value(sheet.Measure, source)}, err
		}
		solutions[j], err = search.solve()
		solutions[j].Point[1] = y
		return err
	})
}

// search is the solving of one line.
type search struct {
	axis    Axis
	wanted  float64
	atMost  bool
	known   []sample
	measure func(x float64) (sample, error)
}

func (s *search) meets(at sample) bool { return at.P == s.wanted || at.P < s.wanted == s.atMost }

func (s *search) solve() (Solution, error) {
	solution := Solution{Outcome: Unknown, Point: [2]float64{math.NaN()}}
	if len(s.known) == 0 {
		return solution, nil
	}
	var good, bad sample
	for i := len(s.known) - 1; i > 0; i-- {
		if a, b := s.known[i-1], s.known[i]; s.meets(a) != s.meets(b) {
			if good, bad = a, b; s.meets(b) {
				good, bad = b, a
			}
			solution.Crossings++
		}
	}
	if solution.Crossings == 0 {
		nearest := slices.MinFunc(s.known, func(a, b sample) int { return cmp.Compare(math.Abs(a.P-s.wanted), math.Abs(b.P-s.wanted)) })
		if solution.Outcome, solution.Value = Never, nearest.P; s.meets(nearest) {
			solution.Outcome = Always
		}
		return solution, nil
	}
	found, err := s.refine(good, bad)
	solution.Outcome, solution.Below = Reached, good.x < bad.x
	solution.Point[0], solution.Value = found.x, found.P
	solution.Interval = [2]float64{s.edge(found, -1), s.edge(found, 1)}
	return solution, err
}

// refine narrows a bracket by the Illinois method or, for whole numbers, by halves. It stops once a measured rate
// is nearer to the wanted one than a small part of its own interval.
func (s *search) refine(good, bad sample) (sample, error) {
	const mostSteps, tolerance = 60, 1e-9
	near := func(at sample) bool { return math.Abs(at.P-s.wanted) <= max((at.Hi-at.Lo)/16, tolerance*s.wanted) }
	ends, misses := [2]sample{good, bad}, [2]float64{good.P - s.wanted, bad.P - s.wanted}
	for step, moved := 0, -1; step < mostSteps; step++ {
		x := s.axis.between(ends[0].x, ends[1].x, misses[0]/(misses[0]-misses[1]))
		if s.axis.whole() {
			x = math.Round((ends[0].x + ends[1].x) / 2)
		}
		if width := math.Abs(ends[0].x - ends[1].x); (x-ends[0].x)*(x-ends[1].x) >= 0 || width < tolerance*math.Abs(x) {
			break
		}
		at, err := s.measure(x)
		if s.known = append(s.known, at); err != nil || near(at) && !s.axis.whole() {
			return at, err
		}
		side := 1
		if s.meets(at) {
			side = 0
		}
		if ends[side], misses[side] = at, at.P-s.wanted; side == moved {
			misses[1-side] /= 2
		}
		moved = side
	}
	return ends[0], nil
}

// edge goes from a solution in one direction to where the measure's interval no longer holds the wanted value,
// or else to the end of the axis.
func (s *search) edge(from sample, direction float64) float64 {
	// How far inside its interval the wanted value lies.
	depth := func(at sample) float64 { return min(at.Hi-s.wanted, s.wanted-at.Lo) }
	slices.SortFunc(s.known, func(a, b sample) int { return cmp.Compare(direction*a.x, direction*b.x) })
	for _, next := range s.known {
		switch {
		case direction*next.x <= direction*from.x:
		case depth(next) > 0:
			from = next
		case depth(from) <= 0 || s.axis.whole():
			return from.x
		case next.Lo >= s.wanted:
			return s.axis.between(from.x, next.x, (s.wanted-from.Lo)/(next.Lo-from.Lo))
		default:
			return s.axis.between(from.x, next.x, (from.Hi-s.wanted)/(from.Hi-next.Hi))
		}
	}
	return from.x
}
