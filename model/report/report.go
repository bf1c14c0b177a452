// Package report gathers what the ROC screen and the roc command show: the formula, the real detector beside it,
// and the detectors to compare it with. It draws them as figures, and says how far the formula can be trusted.
package report

import (
	"context"
	"slices"
	"strings"
	"time"

	"clutterlab/compute/grid"
	"clutterlab/compute/parallel"
	"clutterlab/compute/roc"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

// Request says what to report. It can be compared, to tell whether a report is still the one wanted.
type Request struct {
	Scenario scenario.Scenario
	Pinned   scenario.Scenario // A baseline, or the zero value.
	Trials   int               // 0 for the formula alone.
	Seed     uint64
	Tail     bool
	// Alone leaves out the other detectors.
	Alone bool
	// Live is for a report that follows someone's keys: it lingers before simulating.
	Live bool
}

// Linger waits for longer than a held key takes to repeat, so that no work is started only for the next to cancel.
func Linger(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(80 * time.Millisecond):
	}
}

// ROC is a report, whole or in the making. A value that has been handed out never changes.
type ROC struct {
	Request
	// Traces starts with the scenario's own detector.
	Traces []Trace
	// Gaussian is the simulation on Gaussian fields, where that of Traces[0] is on real patches.
	Gaussian *Sample
	Far      *roc.Tail
	Chips    [2]grid.Grid // One draw of each hypothesis in its clutter.

	unsearched *Sample // The same detector at one known pose, if that was simulated.

	// Stage is the work under way, with Done of its Total parts; it is empty in a whole report.
	Stage       string
	Done, Total int
}

// Trace is one detector's results.
type Trace struct {
	Name                string
	Colour              int
	Analysis            *study.Analysis
	Curve               []roc.Point
	AUC                 float64
	Simulated, Observed *Sample // Nil where there are none.

	scenario scenario.Scenario
	measured bool // Whether it is simulated too.
}

// The colours of the traces, as indices into a figure's palette.
const (
	ownColour = iota
	euclideanColour
	matchedColour
	pinnedColour
	rigidColour
	gaussianColour
)

const curvePoints = 200

func (r Request) traces() []Trace {
	s := r.Scenario
	traces := []Trace{{Name: normName(s), Colour: ownColour, scenario: s, measured: true}}
	if r.Alone {
		return traces
	}
	add := func(name string, colour int, other scenario.Scenario, measured bool) {
		if !slices.ContainsFunc(traces, func(t Trace) bool { return t.Name == name }) {
			traces = append(traces, Trace{Name: name, Colour: colour, scenario: other, measured: measured})
		}
	}
	if s.Compare == scenario.Rigid && s.Components > 0 {
		traces[0].Name = "robust"
		add("rigid", rigidColour, s.WithRigidTemplates(), true)
	} else {
		add("matched", matchedColour, s.WithMatchedNorm(), s.Compare == scenario.Matched)
		if !s.True.Flat() { // Or it would be the matched one.
			add("Euclidean", euclideanColour, s.WithEuclideanNorm(), s.Compare == scenario.Euclidean)
		}
	}
	if r.Pinned != (scenario.Scenario{}) {
		add(pinnedName(s, r.Pinned), pinnedColour, r.Pinned, true)
	}
	return traces
}

// pinnedName says how a baseline differs, if that takes few words.
func pinnedName(s, pinned scenario.Scenario) string {
	const longest = 16
	if changes := pinned.Question().Since(s.Question()); len(changes) == 1 {
		key, value, _ := strings.Cut(changes[0], "=")
		if change := key[strings.LastIndex(key, ".")+1:] + "=" + value; len(change) <= longest && !strings.Contains(value, ",") {
			return "pinned " + change
		}
	}
	return "pinned"
}

func normName(s scenario.Scenario) string {
	switch {
	case !s.Mismatched():
		return "matched"
	case s.Assumed.Flat():
		return "Euclidean"
	default:
		return "assumed"
	}
}

// Build makes a report. It hands each stage on the way to watch, a few times a second.
func Build(ctx context.Context, lab *study.Lab, request Request, watch func(ROC)) (ROC, error) {
	b := builder{ROC: ROC{Request: request, Traces: request.traces()}, ctx: ctx, lab: lab, watch: watch}
	for _, stage := range []func() error{b.predict, b.observe, b.simulate, b.reachTail} {
		if err := stage(); err != nil {
			return ROC{}, err
		}
	}
	b.Stage, b.Done, b.Total = "", 0, 0
	return b.ROC, nil
}

type builder struct {
	ROC
	ctx     context.Context
	lab     *study.Lab
	watch   func(ROC)
	shown   time.Time
	running []running
}

// interval is the time between the stages that are handed out.
const interval = 140 * time.Millisecond

func (b *builder) due() bool { return time.Since(b.shown) >= interval }

func (b *builder) show() {
	snapshot := b.ROC
	snapshot.Traces = slices.Clone(b.Traces)
	b.watch(snapshot)
	b.shown = time.Now()
}

// predict finds each detector's formula, and takes up whatever has been simulated for it already.
func (b *builder) predict() error {
	if err := b.lab.CheckTrials(b.Trials); err != nil {
		return err
	}
	if err := b.analyse(); err != nil {
		return err
	}
	for i, t := range b.Traces {
		b.Traces[i].Curve, b.Traces[i].AUC = t.Analysis.Formula.Curve(curvePoints), t.Analysis.Formula.AUC()
	}
	if err := b.takeUp(); err != nil {
		return err
	}
	b.show()
	return nil
}

// analyse finds each trace's analysis. It drops a matched one that has none, as when the true spectrum has a zero.
func (b *builder) analyse() error {
	// The scenario's own comes first and alone, so that its β has every core.
	own, err := b.lab.Analyse(b.ctx, b.Own().scenario)
	if err != nil {
		return err
	}
	b.Traces[0].Analysis = own
	err = parallel.For(b.ctx, len(b.Traces)-1, func(_, i int) (err error) {
		t := &b.Traces[i+1]
		if t.Analysis, err = b.lab.Analyse(b.ctx, t.scenario); err != nil && t.Colour == matchedColour {
			t.Analysis, err = nil, b.ctx.Err()
		}
		return err
	})
	b.Traces = slices.DeleteFunc(b.Traces, func(t Trace) bool { return t.Analysis == nil })
	return err
}

func (b *builder) observe() error {
	for i, t := range b.Traces {
		if !t.measured {
			continue
		}
		observed, err := t.Analysis.Observed(b.ctx)
		if err != nil {
			return err
		}
		b.Traces[i].Observed = newSample(observed, t.Analysis.Formula)
	}
	return nil
}

func (b *builder) reachTail() (err error) {
	if !b.Tail {
		return nil
	}
	b.Stage, b.Done, b.Total = "Far tail", 0, 1
	b.show()
	b.Far, err = b.Own().Analysis.Tail(b.ctx, b.Seed, b.Trials, func(done, total int) {
		if b.Done, b.Total = done, total; b.due() {
			b.show()
		}
	})
	return err
}

// Baseline returns the trace of the pinned scenario, and whether there is one.
func (r ROC) Baseline() (Trace, bool) {
	last := r.Traces[len(r.Traces)-1]
	return last, last.Colour == pinnedColour
}

// Own returns the trace of the scenario's own detector.
func (r ROC) Own() Trace { return r.Traces[0] }
