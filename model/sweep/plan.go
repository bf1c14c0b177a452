// Package sweep varies one or two settings of a scenario, and gives the rates at each point by the formula and by
// the real detector. It writes them as CSV, draws them, and solves for the value at which a wanted rate is reached.
package sweep

import (
	"fmt"
	"strings"

	"clutterlab/model/number"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

const (
	// MaxPoints is the most points of one sweep.
	MaxPoints = 1_000_000
	// SharedValues is the most values along each of two axes, on a screen or a server.
	SharedValues = 50
	// DefaultTrials gives each point's rates to about ±0.02.
	DefaultTrials = 2000
	// DefaultPFC is the false-alarm rate at which P_CC is given.
	DefaultPFC = 0.01
)

// Plan says what to sweep. It can be compared, to tell whether results are still the ones wanted.
// Its points count from 0, and the last axis changes fastest.
type Plan struct {
	Scenario scenario.Scenario
	Axes     [2]Axis // The second may be zero.
	PFC      float64
	Trials   int // At each point; 0 for the formula alone.
	Seed     uint64
}

// Varied returns the axes that are in use.
func (p Plan) Varied() []Axis {
	if p.Axes[1].Setting == nil {
		return p.Axes[:1]
	}
	return p.Axes[:]
}

// Len returns the number of points.
func (p Plan) Len() int { return p.Axes[0].Len() * p.Axes[1].Len() }

// Point returns the value of each axis at the ith point.
func (p Plan) Point(i int) [2]float64 {
	return [2]float64{p.Axes[0].Value(i / p.Axes[1].Len()), p.Axes[1].Value(i % p.Axes[1].Len())}
}

// Shard returns the points of the ith of n parts, counting from 1. In order, the parts make up the whole sweep.
func (p Plan) Shard(i, n int) (from, to int) { return p.Len() * (i - 1) / n, p.Len() * i / n }

// At returns the scenario at a point, as --set would make it.
func (p Plan) At(point [2]float64) (scenario.Scenario, error) {
	return p.Scenario.With(p.assignments(point)...)
}

func (p Plan) assignments(point [2]float64) []string {
	var assignments []string
	for i, a := range p.Varied() {
		assignments = append(assignments, a.Setting.Key+"="+number.Exact(point[i]))
	}
	return assignments
}

// about names the point at which something went wrong.
func (p Plan) about(point [2]float64, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("at %s: %w", strings.Join(p.assignments(point), ", "), err)
}

// Check refuses a plan with a value that its setting cannot take, or with too many points. It computes nothing.
func (p Plan) Check() error {
	for _, a := range p.Varied() {
		if err := a.check(p.Scenario); err != nil {
			return err
		}
	}
	switch {
	case p.Axes[0].Setting == p.Axes[1].Setting:
		return fmt.Errorf("%s is varied twice; choose another second setting", p.Axes[0].Setting.Key)
	case p.Len() > MaxPoints:
		return fmt.Errorf("%s points are past the limit of %s; ask for fewer values", number.Count(p.Len()), number.Count(MaxPoints))
	case !(0 < p.PFC && p.PFC < 1):
		return fmt.Errorf("the fixed P_FC must be between 0 and 1, got %v", p.PFC)
	}
	return nil
}

// CheckShared refuses a plan that would take more than its share of a lab that serves others too.
func (p Plan) CheckShared(lab *study.Lab) error {
	if most := SharedValues * SharedValues; p.Len() > most {
		return fmt.Errorf("this server sweeps at most %s points; ask for fewer values", number.Count(most))
	}
	if most := SharedValues * lab.Limits().Trials; p.Trials > most/p.Len() {
		return fmt.Errorf("this server runs at most %s trials in a sweep; ask for fewer values or trials", number.Count(most))
	}
	return nil
}

// observes reports whether the rows have rates on observed chips.
func (p Plan) observes() bool {
	return p.Trials > 0 && p.Scenario.H[0].Observed != "" && p.Scenario.H[1].Observed != ""
}

// Evidence names what the real detector's rates are drawn from, as the ROC's legend does.
func (p Plan) Evidence() string {
	switch {
	case p.observes():
		return "observed"
	case p.Scenario.True.Model == scenario.Frames:
		return "real patches"
	default:
		return "simulated"
	}
}
