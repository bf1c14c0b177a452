// Package sweepscreen is the screen that varies one or two settings, draws a measure over them by the formula and
// by the real detector, and finds the value at which a wanted rate is reached.
package sweepscreen

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"clutterlab/model/number"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
	"clutterlab/model/sweep"
	"clutterlab/tui/desk"
)

// Screen is the Sweep screen.
type Screen struct {
	desk *desk.Desk
	lab  *study.Lab // Nil while the screen is out of sight, so that its cache is freed.

	// The jobs are by sweep.Source. The formula's rows come first, at once, and the real detector's follow.
	rows   [2]desk.Job[rows]
	solved [2]desk.Job[solved]

	attempt int
	stopped goal // What was in hand when the user stopped it. Any change starts the work again.
}

// New returns the screen.
func New(d *desk.Desk) *Screen { return &Screen{desk: d} }

// Title returns the label of the screen's tab.
func (*Screen) Title() string { return "Sweep" }

// question is all that the rows of one source depend on. The scenario is there as its first and last points,
// so that moving a varied setting changes nothing.
type question struct {
	plan    sweep.Plan
	last    scenario.Scenario
	attempt int
}

// goal is all that a solution depends on.
type goal struct {
	question
	measure sweep.Measure
	wanted  float64
}

// rows is the first so many rows of a plan.
type rows struct {
	question
	done []sweep.Row
}

type solved struct {
	goal
	solutions []sweep.Solution
}

func (s *Screen) goal(source sweep.Source) goal {
	plan := s.plan()
	plan.Trials *= int(source)
	// If either end is refused, so is the plan, and its job says why.
	last, _ := plan.At(plan.Point(plan.Len() - 1))
	plan.Scenario, _ = plan.At(plan.Point(0))
	return goal{question{plan, last, s.attempt}, s.measure(), s.desk.Get(s.wanted())}
}

// sources returns those that the chosen measure is shown by.
func (s *Screen) sources() []sweep.Source { return s.plan().Sources(s.measure()) }

// done returns the rows of a source that belong to the screen as it is now.
func (s *Screen) done(source sweep.Source) []sweep.Row {
	if r := s.rows[source].Value; r.question == s.goal(source).question {
		return r.done
	}
	return nil
}

func (s *Screen) solutions(source sweep.Source) []sweep.Solution {
	if v := s.solved[source].Value; v.goal == s.goal(source) {
		return v.solutions
	}
	return nil
}

// Update takes the next step that the screen's choices call for, and suspends every other.
func (s *Screen) Update(front bool) {
	d := s.desk
	switch {
	case !front:
		s.lab = nil
	case s.lab == nil && d.Analysis.Fresh(): // By then the scenario's own slow stages are there to take along.
		s.lab = d.Lab.Aside()
	}
	if front && !s.isStopped() {
		s.stopped = goal{}
	}
	working := s.lab != nil && !s.isStopped()
	for _, source := range []sweep.Source{sweep.Formula, sweep.Real} {
		if working = working && slices.Contains(s.sources(), source); working {
			s.sweep(source)
		} else {
			s.rows[source].Suspend(d)
		}
		if working = working && len(s.done(source)) == s.plan().Len(); working {
			s.solve(source)
		} else {
			s.solved[source].Suspend(d)
		}
	}
}

func (s *Screen) isStopped() bool { return s.stopped == s.goal(sweep.Real) }

func (s *Screen) prepare(source sweep.Source) func(context.Context) (*sweep.Sweep, error) {
	plan, lab, remote := s.plan(), s.lab, s.desk.Remote != ""
	plan.Trials *= int(source)
	return func(ctx context.Context) (*sweep.Sweep, error) {
		if err := plan.CheckShared(lab); err != nil && remote {
			return nil, err
		}
		return sweep.Prepare(ctx, lab, plan)
	}
}

// sweep computes the rows of a source, carrying on from those that it has.
func (s *Screen) sweep(source sweep.Source) {
	const interval, delay = 140 * time.Millisecond, 80 * time.Millisecond
	r, prepare := rows{s.goal(source).question, slices.Clip(s.done(source))}, s.prepare(source)
	s.rows[source].Want(s.desk, r.question, func(ctx context.Context, publish func(rows)) error {
		shown := time.Now()
		if source == sweep.Real {
			publish(r)
			select { // A held key starts nothing that the next would cancel.
			case <-ctx.Done():
			case <-time.After(delay):
			}
		}
		prepared, err := prepare(ctx)
		if err != nil {
			return err
		}
		err = prepared.Run(ctx, len(r.done), prepared.Len(), func(row sweep.Row) error {
			if row.Index == len(r.done) { // Those after a gap are of no use for carrying on.
				r.done = append(r.done, row)
			}
			if time.Since(shown) >= interval {
				publish(r)
				shown = time.Now()
			}
			return nil
		})
		publish(r)
		return err
	})
}

func (s *Screen) solve(source sweep.Source) {
	g, done, prepare := s.goal(source), s.done(source), s.prepare(source)
	s.solved[source].Want(s.desk, g, func(ctx context.Context, publish func(solved)) error {
		prepared, err := prepare(ctx)
		if err != nil {
			return err
		}
		sheet := sweep.NewSheet(prepared.Plan, g.measure)
		sheet.Wanted = g.wanted
		sheet.Put(done...)
		solutions, err := prepared.Solve(ctx, sheet, source)
		if err == nil {
			publish(solved{g, solutions})
		}
		return err
	})
}

// err returns why the work in hand has failed, if it has.
func (s *Screen) err() error {
	if s.stale() && s.isStopped() {
		return errors.New("stopped before the first point; x resumes")
	}
	for _, source := range s.sources() {
		if len(s.done(source)) < s.plan().Len() {
			return s.rows[source].Err
		}
		if s.solutions(source) == nil {
			return s.solved[source].Err
		}
	}
	return nil
}

// Actions returns the screen's keys.
func (s *Screen) Actions() []desk.Action {
	d, stop := s.desk, "stop"
	if s.isStopped() {
		stop = "resume"
	}
	return []desk.Action{
		{Keys: []string{"a"}, Hint: "adopt", Help: "Adopt the solved value", Do: s.adopt},
		{Keys: []string{"v"}, Hint: "measure", Help: "Next measure", Do: func() { d.Cycle(measure) }},
		{Keys: []string{"x"}, Hint: stop, Help: "Stop the sweep, or resume", Do: s.stop},
		{Keys: []string{"g"}, Help: "Start the sweep again", Do: func() { s.attempt++ }},
		{Keys: []string{"t"}, Hint: "more trials", Help: "Twice the trials", Do: func() {
			d.Put(s.trials(), max(2*d.Get(s.trials()), sweep.DefaultTrials))
		}},
	}
}

func (s *Screen) stop() {
	switch {
	case s.isStopped():
		s.stopped = goal{}
	case s.solutions(s.believed()) == nil:
		s.stopped = s.goal(sweep.Real)
	default:
		s.desk.Message = desk.Message{Text: "The sweep is finished; g starts it again."}
	}
}

// believed returns the source whose solution counts.
func (s *Screen) believed() sweep.Source { return slices.Max(s.sources()) }

// solution returns that of a source at the value of the second setting that is nearest to the scenario's.
func (s *Screen) solution(source sweep.Source) (sweep.Solution, bool) {
	solutions := s.solutions(source)
	if solutions == nil {
		return sweep.Solution{}, false
	}
	return solutions[s.nearest(1)], true
}

func (s *Screen) adopt() {
	d, plan := s.desk, s.plan()
	switch solution, known := s.solution(s.believed()); {
	case !known:
		d.Fail(errors.New("there is no value to adopt until the sweep is finished"))
	case !solution.Found():
		d.Fail(errors.New("the wanted value is not crossed in this range; move its ends, or want another"))
	default:
		x := number.Round(solution.Point[0], 4)
		s.moveTo([2]float64{x, solution.Point[1]})
		d.Say(fmt.Sprintf("Adopted %s (%s). u undoes it.", plan.Axes[0].Text(x), plan.SourceName(s.believed())))
	}
}

// moveTo brings the scenario to a point.
func (s *Screen) moveTo(point [2]float64) {
	s.holdRanges()
	moved, err := s.plan().At(point)
	if s.desk.Fail(err); err == nil {
		s.desk.Edit(moved)
	}
}

// Measures returns the solved values, once they are found.
func (s *Screen) Measures() map[string]float64 {
	measures := map[string]float64{}
	for _, source := range s.sources() {
		if solution, _ := s.solution(source); solution.Found() {
			measures[[]string{"sweep.formula", "sweep.real"}[source]] = solution.Point[0]
		}
	}
	return measures
}

// Command returns the sweep command that draws this plot.
func (s *Screen) Command(scenario string) (words []string, file string) {
	plan := s.plan()
	words = []string{"sweep", scenario}
	for _, a := range plan.Varied() {
		words = append(words, "--vary "+a.String())
	}
	if s.measure() != sweep.PCC {
		words = append(words, "--measure "+sweep.MeasureNames[s.measure()])
	}
	if plan.PFC != sweep.DefaultPFC {
		words = append(words, "--pfc "+number.Exact(plan.PFC))
	}
	if trials := plan.Trials * int(s.believed()); trials != sweep.DefaultTrials {
		words = append(words, fmt.Sprintf("--trials %d", trials))
	}
	return append(words, "--solve "+number.Exact(s.desk.Get(s.wanted()))), "sweep.pdf"
}
