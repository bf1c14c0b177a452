package sweep

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"clutterlab/compute/glrt"
	"clutterlab/compute/parallel"
	"clutterlab/compute/roc"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

// Sweep computes the points of a plan, in turns with the other users of its lab. It is safe for concurrent use.
type Sweep struct {
	Plan
	// Progress, if it is set, is told of the trials that each step of a simulation has run, from any goroutine.
	Progress func(trials int)

	lab    *study.Lab
	places *semaphore.Weighted // As many points as the lab's memory holds at once.
	last   atomic.Pointer[simulated]
}

// simulated is the newest simulation, which serves every point that differs only in its threshold.
type simulated struct {
	analysis *study.Analysis
	scores   *roc.Empirical
}

// Prepare checks a plan, and analyses its corners: what is wrong at any point, such as a search too large for the
// memory or more components than the chips give, is wrong at one of them.
// A lab that others use should first be set Aside.
func Prepare(ctx context.Context, lab *study.Lab, plan Plan) (*Sweep, error) {
	if err := cmp.Or(plan.Check(), lab.CheckTrials(plan.Trials)); err != nil {
		return nil, err
	}
	s, largest := &Sweep{Plan: plan, lab: lab}, int64(1)
	x, y := plan.Axes[0], plan.Axes[1]
	for _, corner := range [][2]float64{{x.To, y.To}, {x.From, y.To}, {x.To, y.From}, {x.From, y.From}} {
		at, a, err := s.analyse(ctx, corner)
		if err != nil {
			return nil, plan.about(corner, err)
		}
		largest = max(largest, glrt.Memory(a.Chip.H, a.Chip.W, at.Pose.Rotations, at.Pose.Shift, at.Components))
	}
	s.lab, s.places = lab.Watched(nil), semaphore.NewWeighted(max(lab.Limits().Memory/largest, 1))
	return s, nil
}

// Run computes the points numbered from up to, but not including, to. It hands the rows to take one at a time
// and in order, each as soon as those before it are done. If it is cancelled, or a point fails, it first hands over
// the finished rows that were still waiting. A row depends on the plan and its point alone.
func (s *Sweep) Run(ctx context.Context, from, to int, take func(Row) error) error {
	var (
		mutex   sync.Mutex
		waiting = map[int]Row{}
		next    = from
		refused error
	)
	handOver := func(i int) {
		refused = take(waiting[i])
		delete(waiting, i)
	}
	// Points under way stop when another fails.
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	err := parallel.For(ctx, to-from, func(_, i int) error {
		row, err := s.row(ctx, s.Point(from+i), s.Trials)
		mutex.Lock()
		defer mutex.Unlock()
		if row.Index = from + i; err == nil {
			waiting[row.Index] = row
		}
		for ; refused == nil && holds(waiting, next); next++ {
			handOver(next)
		}
		if err = cmp.Or(refused, err); err != nil {
			stop(err)
		}
		return err
	})
	for _, i := range slices.Sorted(maps.Keys(waiting)) {
		if refused == nil {
			handOver(i)
		}
	}
	return cmp.Or(refused, err)
}

func holds(rows map[int]Row, i int) bool {
	_, found := rows[i]
	return found
}

func (s *Sweep) analyse(ctx context.Context, point [2]float64) (at scenario.Scenario, a *study.Analysis, err error) {
	if at, err = s.At(point); err != nil {
		return at, nil, err
	}
	a, err = s.lab.Analyse(ctx, at)
	return at, a, err
}

// row computes any point, on the plan's grid or off it.
func (s *Sweep) row(ctx context.Context, point [2]float64, trials int) (row Row, err error) {
	defer func() { err = s.about(point, err) }()
	if err := s.places.Acquire(ctx, 1); err != nil {
		return row, err
	}
	defer s.places.Release(1)
	at, a, err := s.analyse(ctx, point)
	if err != nil {
		return row, err
	}
	// The analysis can be long, and has lanes of its own. This turn is where a run of quick points gives way.
	err = s.lab.Turn(ctx, func() error {
		row = predicted(a, s.PFC, at.Threshold)
		return nil
	})
	if row.Point = point; err != nil || trials == 0 {
		return row, err
	}
	scores, err := s.simulate(ctx, a)
	if err != nil {
		return row, err
	}
	if row.Simulated = count(scores, s.PFC, at.Threshold); !s.observes() {
		return row, nil
	}
	if scores, err = a.Observed(ctx); err == nil {
		row.Observed = count(scores, s.PFC, at.Threshold)
	}
	return row, err
}

// simulate runs the plan's trials in short turns. The scores are not left in the lab, where they would pile up.
func (s *Sweep) simulate(ctx context.Context, a *study.Analysis) (*roc.Empirical, error) {
	if last := s.last.Load(); last != nil && last.analysis == a {
		s.report(last.scores.Len(0))
		return last.scores, nil
	}
	simulation, err := a.Simulation(ctx, study.Draws{Seed: s.Seed})
	if err != nil {
		return nil, err
	}
	var all glrt.Scores
	// The other cores have points of their own, so a step is one core's share.
	goal, step := min(s.Trials, simulation.Limit()), simulation.Step()/min(s.Len(), parallel.Workers)
	for len(all[0]) < goal && err == nil {
		err = s.lab.Turn(ctx, func() error {
			more, err := simulation.Run(ctx, len(all[0]), min(len(all[0])+step, goal))
			all = glrt.Scores{append(all[0], more[0]...), append(all[1], more[1]...)}
			s.report(len(more[0]))
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	scores := roc.NewEmpirical(all[0], all[1])
	s.last.Store(&simulated{a, scores})
	return scores, nil
}

func (s *Sweep) report(trials int) {
	if s.Progress != nil {
		s.Progress(trials)
	}
}
