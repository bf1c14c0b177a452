package report

import (
	"clutterlab/compute/roc"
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
	for h := range 2 {
		explanation, err := b.Own().Analysis.Explain(b.ctx, h)
		if err != nil {
			return err
		}
		b.Rivals = max(b.Rivals, explanation.Rivals)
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
	return nil
}

func (b *builder) done() (trials int) {
	for _, r := range b.running {
		trials += min(r.Done(), b.Trials)
	}
	return trials
}
