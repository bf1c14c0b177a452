package report

import (
	"clutterlab/compute/roc"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

// Sample is scores of the real detector, with what is drawn of them.
type Sample struct {
	*roc.Empirical
	Points []roc.Point
	Area   roc.Rate
	Error  float64 // The largest difference of a rate from the formula's.
}

func newSample(scores *roc.Empirical, formula roc.Formula) *Sample {
	if scores == nil || scores.Len(0)+scores.Len(1) == 0 {
		return nil
	}
	return &Sample{scores, scores.Curve(curvePoints), scores.AUC(), scores.Gap(formula)}
}

// running is a simulation, and where its scores go in the report.
type running struct {
	*study.Simulation
	formula roc.Formula
	sample  **Sample
}

func (b *builder) takeUp() error {
	start := func(t Trace, gaussian bool, sample **Sample) error {
		simulation, err := t.Analysis.Simulation(b.ctx, study.Draws{Seed: b.Seed, Gaussian: gaussian})
		b.running = append(b.running, running{simulation, t.Analysis.Formula, sample})
		return err
	}
	for i, t := range b.Traces {
		if t.measured {
			if err := start(t, false, &b.Traces[i].Simulated); err != nil {
				return err
			}
		}
	}
	if b.Own().Analysis.Clutter.Real != nil {
		if err := start(b.Own(), true, &b.Gaussian); err != nil {
			return err
		}
	}
	for h := range b.Chips {
		b.Chips[h] = b.running[0].Chip(h, 0)
	}
	b.collect()
	return nil
}

func (b *builder) collect() {
	b.Stage, b.Done, b.Total = "Simulating", 0, 0
	for _, r := range b.running {
		scores := r.Scores(b.Trials)
		if old := *r.sample; old == nil || old.Empirical != scores {
			*r.sample = newSample(scores, r.formula)
		}
		b.Done, b.Total = b.Done+scores.Len(0), b.Total+min(b.Trials, r.Limit())
	}
}

// simulate grows every simulation in turn, so that their points sharpen together.
func (b *builder) simulate() error {
	if b.Trials == 0 {
		return nil
	}
	if b.Live && b.Done < b.Total {
		Linger(b.ctx)
	}
	for finished := false; !finished; {
		finished = true
		for _, r := range b.running {
			done, err := r.Grow(b.ctx, b.Trials)
			if err != nil {
				return err
			}
			finished = finished && done
		}
		// Sorting millions of scores is not worth doing several times a second.
		const watchedTrials = 1_000_000
		if !finished && b.due() {
			if b.Done = b.done(); b.Done < watchedTrials {
				b.collect()
			}
			b.show()
		}
	}
	b.collect()
	return b.withoutSearch()
}

// withoutSearch simulates the detector at one known pose, where that can tell the search's part in the formula's
// error from the signatures'.
func (b *builder) withoutSearch() error {
	const trials = 4000
	s := b.Scenario
	if s.Pose.Rotations == 1 && s.Pose.Shift == 0 || !b.Own().hasSignatures() || b.Trust().Level < Rough {
		return nil
	}
	s.Pose, s.Chip = scenario.Pose{Rotations: 1}, b.Own().Analysis.Chip
	analysis, err := b.lab.Analyse(b.ctx, s)
	if err != nil {
		return b.ctx.Err() // The causes are then only less sure.
	}
	scores, err := analysis.Simulate(b.ctx, study.Draws{Seed: b.Seed, Gaussian: b.Gaussian != nil}, min(trials, b.Trials))
	b.unsearched = newSample(scores, analysis.Formula)
	return err
}

func (b *builder) done() (trials int) {
	for _, r := range b.running {
		trials += min(r.Done(), b.Trials)
	}
	return trials
}
