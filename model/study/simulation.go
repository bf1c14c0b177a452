package study

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/semaphore"

	"clutterlab/compute/glrt"
	"clutterlab/compute/roc"
	"clutterlab/model/number"
)

// DefaultTrials gives rates to about ±0.007.
const DefaultTrials = 20_000

// Draws says which clutter a simulation runs on.
type Draws struct {
	Seed uint64
	// Gaussian draws Gaussian fields of the fitted spectrum, where real patches would be used.
	Gaussian bool
}

// Simulation is the real detector's scores on a series of trials. It grows as more are asked for, and all who
// ask for the same one share them.
type Simulation struct {
	*glrt.Simulator
	lab    *Lab
	grower *semaphore.Weighted

	mutex  sync.Mutex
	scores [2][]float64
	sorted *roc.Empirical // Of the first so many scores.
}

// Simulation returns the simulation of the scenario, with whatever trials have been run already.
func (a *Analysis) Simulation(ctx context.Context, draws Draws) (*Simulation, error) {
	type key struct {
		*Analysis
		Draws
	}
	return memo(ctx, a.lab.cache, key{a, draws}, func() (*Simulation, int64, error) {
		clutter := a.Clutter
		if draws.Gaussian {
			clutter.Real = nil
		}
		simulator, err := a.detector.Simulator(a.truth, clutter, draws.Seed)
		const bytesPerTrial = 32 // Two scores, as drawn and sorted.
		s := &Simulation{Simulator: simulator, lab: a.lab, grower: semaphore.NewWeighted(1), sorted: new(roc.Empirical)}
		return s, a.truthsSize() + a.tableMemory() + bytesPerTrial*DefaultTrials, err
	})
}

// Done returns the number of trials that have been run.
func (s *Simulation) Done() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.scores[0])
}

// Grow runs one short step towards so many trials, and reports whether they, or all the real patches, are done.
func (s *Simulation) Grow(ctx context.Context, trials int) (finished bool, err error) {
	if err := s.lab.CheckTrials(trials); err != nil {
		return false, err
	}
	if err := s.grower.Acquire(ctx, 1); err != nil {
		return false, err
	}
	defer s.grower.Release(1)
	from, goal := s.Done(), min(trials, s.Limit())
	if from >= goal {
		return true, nil
	}
	err = s.lab.Turn(ctx, func() error {
		more, err := s.Run(ctx, from, min(from+s.Step(), goal))
		if err == nil {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			s.scores = [2][]float64{append(s.scores[0], more[0]...), append(s.scores[1], more[1]...)}
		}
		return err
	})
	return s.Done() >= goal, err
}

// CheckTrials refuses a number of trials that is past the limits.
func (l *Lab) CheckTrials(trials int) error {
	if trials < 0 || trials > l.limits.Trials {
		return fmt.Errorf("trials must be from 0 to %s%s, got %d", number.Count(l.limits.Trials), l.setBy("--max-trials"), trials)
	}
	return nil
}

// Scores returns the ROC of the first so many trials, or of as many as have been run.
func (s *Simulation) Scores(trials int) *roc.Empirical {
	s.mutex.Lock()
	scores, sorted := s.scores, s.sorted
	s.mutex.Unlock()
	n, from := min(trials, len(scores[0])), sorted.Len(0)
	switch {
	case n == from:
		return sorted
	case n < from:
		return roc.NewEmpirical(scores[0][:n], scores[1][:n])
	}
	sorted = sorted.With(scores[0][from:n], scores[1][from:n])
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.sorted = sorted
	return sorted
}

// Simulate runs so many trials, or as many as there are real patches, and returns their ROC.
func (a *Analysis) Simulate(ctx context.Context, draws Draws, trials int) (*roc.Empirical, error) {
	s, err := a.Simulation(ctx, draws)
	for finished := false; err == nil; finished, err = s.Grow(ctx, trials) {
		if finished {
			return s.Scores(trials), nil
		}
	}
	return nil, err
}

// Tail estimates P_FC far below what plain trials reach, on Gaussian clutter.
func (a *Analysis) Tail(ctx context.Context, seed uint64, trials int, progress func(done, total int)) (*roc.Tail, error) {
	type key struct {
		simulation *Simulation
		trials     int
	}
	if most := a.lab.limits.TailTrials; trials < 1 || trials > most {
		return nil, fmt.Errorf("trials must be from 1 to %s for the far tail%s, got %d", number.Count(most), a.lab.setBy("--max-trials"), trials)
	}
	s, err := a.Simulation(ctx, Draws{Seed: seed, Gaussian: a.Clutter.Real != nil})
	if err != nil {
		return nil, err
	}
	return memo(ctx, a.lab.cache, key{s, trials}, func() (tail *roc.Tail, size int64, err error) {
		if err := a.lab.long.Acquire(ctx, 1); err != nil {
			return nil, 0, err
		}
		defer a.lab.long.Release(1)
		const bytesPerTrial = 256 // A weighted score at each of its levels.
		tail, err = s.Tail(ctx, trials, func(done, total int) {
			if a.lab.sharing.giveWay(ctx) == nil && progress != nil {
				progress(done, total)
			}
		})
		return tail, bytesPerTrial * int64(trials), err
	})
}
