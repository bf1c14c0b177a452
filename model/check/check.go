// Package check gives a verdict on a template: whether the simulated detector tells it from clutter, and from each
// of some other targets, as often as is wanted. Each of these questions is a scenario with the template as H₁.
package check

import (
	"cmp"
	"context"
	"math"
	"slices"

	"clutterlab/compute/glrt"
	"clutterlab/compute/grid"
	"clutterlab/compute/roc"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

// Request says what to check.
type Request struct {
	Template string   // An image, a crop, a built-in, example chips, or labelled frames.
	Class    string   // Of the boxes, for labelled frames.
	Against  []string // Templates, folders of them, or AllBuiltins.
	Clutter  string   // Frames, or empty.
	Set      []string // Assignments to settings, which have the last word.
	Contrast float64  // A factor on every target.
	PD, PFA  float64
	Trials   int // 0 for as many as PFA calls for.
	Seed     uint64
}

// Case is the template against one other hypothesis.
type Case struct {
	Name     string // Empty for clutter alone.
	Scenario scenario.Scenario
	Other    grid.Grid
	Beta     float64   // From the template to the nearest image of the other.
	Pose     glrt.Pose // That of the other, there.
	PD       roc.Rate  // At the wanted P_FA.
	Pass     bool
	// Copy says that the other is the template itself, turned. Then Beta is 0, and PD is P_FA: chance.
	Copy bool

	origin study.Origin
}

// Result is a verdict and its grounds.
type Result struct {
	Request
	Pass      bool
	Target    *study.Target
	InClutter grid.Grid // One trial.
	Alone     Case
	Confusers []Case // Nearest first.
	// Hardest is the case that needs the most contrast. Needed is the factor on all the targets at which it just
	// passes, and Euclidean that for a detector that takes the clutter for white. Either is +Inf if there is none.
	Hardest           Case
	Needed, Euclidean float64

	Chip      scenario.Size
	Deviation float64 // Of the clutter's pixels.
	Real      bool    // The trials are real patches.
	Run       int     // The trials of each case.
	Warnings  []Warning
}

// A rate is judged by at least fewestEvents, and by default by usualEvents.
const fewestEvents, usualEvents, usualTrials, mostTrials = 5, 10, 2000, 1_000_000

// TrialsNeeded returns the fewest trials that can judge the wanted rates.
func (r Request) TrialsNeeded() int { return r.trialsFor(fewestEvents) }

func (r Request) trialsFor(events float64) int {
	return int(math.Ceil(min(events/min(r.PFA, 1-r.PD), math.MaxInt32) - 1e-6))
}

// Enough reports whether there were trials enough to judge the wanted rates.
func (r *Result) Enough() bool { return r.Run >= r.TrialsNeeded() }

type checker struct {
	Request
	ctx      context.Context
	lab      *study.Lab
	progress func(stage string, done, total int)
}

// Run checks a template. Errors name the file or setting at fault.
func Run(ctx context.Context, lab *study.Lab, request Request, progress func(stage string, done, total int)) (*Result, error) {
	c := checker{request, ctx, lab.Watched(progress), progress}
	c.Trials = cmp.Or(c.Trials, min(max(c.trialsFor(usualEvents), usualTrials), mostTrials, lab.Limits().Trials))
	if err := lab.CheckTrials(c.Trials); err != nil {
		return nil, err
	}
	cases, err := c.cases()
	if err != nil {
		return nil, err
	}
	alone, simulation, err := c.simulation(cases[0].Scenario)
	if err != nil {
		return nil, err
	}
	r := &Result{
		Request: c.Request, Pass: true, Target: alone.Targets[1], InClutter: simulation.Chip(1, 0), Chip: alone.Chip,
		Deviation: math.Sqrt(alone.Clutter.True.Variance()), Real: alone.Clutter.Real != nil,
	}
	if r.Real {
		c.Trials = min(c.Trials, alone.Clutter.Real.Patches())
	}
	r.Run = c.Trials
	for i := range cases {
		if err := c.judge(&cases[i], i, len(cases)); err != nil {
			return nil, err
		}
		r.Pass = r.Pass && cases[i].Pass
	}
	r.Alone, r.Confusers = cases[0], cases[1:]
	slices.SortStableFunc(r.Confusers, nearer)
	if err := c.findContrast(r, cases); err != nil {
		return nil, err
	}
	return r, lab.Turn(ctx, func() error {
		r.Warnings = c.warnings(r)
		return nil
	})
}

func nearer(a, b Case) int { return cmp.Compare(a.Beta, b.Beta) }

// judge simulates a case, the ith of n, at the contrast that it has.
func (c checker) judge(k *Case, i, n int) error {
	a, simulation, err := c.simulation(k.Scenario)
	if err != nil {
		return err
	}
	for finished := false; !finished; {
		c.progress("Simulating", i*c.Trials+simulation.Done(), n*c.Trials)
		if finished, err = simulation.Grow(c.ctx, c.Trials); err != nil {
			return err
		}
	}
	scores := simulation.Scores(c.Trials)
	k.Other, k.origin, k.Beta, k.Pose = a.Targets[0].Template, a.Targets[0].Origin, a.Beta[1], a.Nearest[1]
	k.Pose.Degrees = math.Mod(math.Mod(k.Pose.Degrees-a.True[1].Degrees, 360)+360, 360)
	k.PD = scores.PCCAt(c.PFA)
	k.Scenario.Threshold = scores.Threshold(c.PFA)
	err = c.lab.Turn(c.ctx, func() error {
		if pose, is := copied(a.Targets, k.Scenario.Pose); is {
			k.Pose, k.Copy, k.Beta, k.PD = pose, true, 0, roc.Rate{P: c.PFA, Lo: c.PFA, Hi: c.PFA}
		}
		return nil
	})
	k.Pass = k.PD.P >= c.PD
	return err
}

func (c checker) simulation(s scenario.Scenario) (*study.Analysis, *study.Simulation, error) {
	a, err := c.lab.Analyse(c.ctx, s)
	if err != nil {
		return nil, nil, err
	}
	simulation, err := a.Simulation(c.ctx, study.Draws{Seed: c.Seed})
	return a, simulation, err
}
