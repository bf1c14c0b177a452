package gallery

import (
	"context"
	"math"
	"slices"
	"time"

	"clutterlab/compute/scene"
	"clutterlab/compute/tcrnet"
	"clutterlab/model/detector"
	"clutterlab/model/figure"
	"clutterlab/model/study"
	"clutterlab/model/synth"
)

// Quick names the paper's recipe cut down to a few seconds: a third of the filters, each half the area.
const Quick = "quick"

// Recipes names what NewRecipe takes, cheapest first.
var Recipes = []string{Quick, tcrnet.Paper, tcrnet.Best}

// NewRecipe returns one of Recipes.
func NewRecipe(name string) tcrnet.Recipe {
	if name != Quick {
		r, _ := tcrnet.NewRecipe(name) // It is one of Recipes.
		return r
	}
	r := NewRecipe(tcrnet.Paper)
	r.TargetFilters, r.ClutterFilters, r.FilterHeight, r.FilterWidth = 22, 10, 14, 28
	r.Steps, r.Batch = 400, 16
	return r
}

// Course is a model to train.
type Course struct {
	Recipe tcrnet.Recipe
	Album  *Album // It gives a Folder of labelled frames. If it is nil, scenes are rendered.
	// Shared has a lab's users share one run of a short course, and keeps every stage of it for them.
	Shared bool
}

// Training is how far a course has come.
type Training struct {
	// Until there is a Model, Done of Total frames are ready. After that they count steps.
	Model       *tcrnet.Model
	Done, Total int
	Left        time.Duration // At the pace so far.
	// Loss and Ratio, the target-to-clutter ratio in dB, are means over runs of steps.
	Loss, Ratio []figure.Point
}

// Train runs a course, and reports how far it has come: now and then, and at the end.
// Reports may come from any goroutine.
func Train(ctx context.Context, lab *study.Lab, c Course, report func(Training)) error {
	start := func() (*learner, error) {
		training, err := c.start(ctx, lab, func(done, total int) {
			if done%max(total/10, 1) == 0 || done == total {
				report(Training{Done: done, Total: total})
			}
		})
		return &learner{training: training, lab: lab, Training: Training{Total: c.Recipe.Steps}}, err
	}
	if c.Shared {
		return replay(ctx, lab, c, start, report)
	}
	l, err := start()
	if err != nil {
		return err
	}
	for began, reported := time.Now(), (time.Time{}); l.Done < l.Total; {
		if err := l.step(ctx); err != nil {
			return err
		}
		if time.Since(reported) > reportEvery || l.Done == l.Total {
			l.Left, reported = time.Since(began)/time.Duration(l.Done)*time.Duration(l.Total-l.Done), time.Now()
			report(l.snapshot())
		}
	}
	return nil
}

// replay reports a run that all who ask for it share. Those who come late see it unfold at about its real pace.
func replay(ctx context.Context, lab *study.Lab, c Course, start func() (*learner, error), report func(Training)) error {
	const stride, pace = 10, 100 * time.Millisecond
	type run struct {
		*learner // It is guarded by the series.
		*series[Training]
	}
	total := (c.Recipe.Steps + stride - 1) / stride
	r, err := study.Shared(ctx, lab, c, func() (run, int64, error) {
		l, err := start()
		const bytesPerModel = 500_000 // Of the quick recipe, ready to run.
		return run{l, newSeries[Training]()}, bytesPerModel * int64(total), err
	})
	for n := 1; n <= total && err == nil; n++ {
		due := time.After(pace)
		var snapshots []Training
		snapshots, err = r.grow(ctx, n, func(int) ([]Training, error) {
			for r.Done < min(n*stride, r.Total) {
				if err := r.step(ctx); err != nil {
					return nil, err
				}
			}
			return []Training{r.snapshot()}, nil
		})
		if err == nil {
			report(snapshots[n-1])
			<-due
		}
	}
	return err
}

// learner is a training with its record.
type learner struct {
	Training
	training    *tcrnet.Training
	lab         *study.Lab
	loss, ratio mean
}

func (l *learner) step(ctx context.Context) error {
	return l.lab.Turn(ctx, func() error {
		p, err := l.training.Step(ctx)
		if err != nil {
			return err
		}
		l.loss.add(p.Loss)
		l.ratio.add(10 * math.Log10(p.Ratio))
		const mostPoints, fewestSteps = 200, 10
		if l.Done++; l.Done == 1 || l.Done%max(l.Total/mostPoints, fewestSteps) == 0 || l.Done == l.Total {
			l.Loss, l.Ratio = l.loss.flush(l.Loss, l.Done), l.ratio.flush(l.Ratio, l.Done)
		}
		return nil
	})
}

func (l *learner) snapshot() Training {
	t := l.Training
	t.Model = l.training.Model()
	t.Model.Recipe.Steps = t.Done // A model that is stopped here must not claim the whole course.
	return t
}

// mean is that of the finite values since it was last flushed.
type mean struct{ sum, count float64 }

func (m *mean) add(v float64) {
	if figure.Finite(v) {
		m.sum, m.count = m.sum+v, m.count+1
	}
}

func (m *mean) flush(points []figure.Point, step int) []figure.Point {
	if m.count > 0 {
		points = append(slices.Clip(points), figure.Point{X: float64(step), Y: m.sum / m.count})
	}
	*m = mean{}
	return points
}

func (c Course) start(ctx context.Context, lab *study.Lab, progress func(done, total int)) (training *tcrnet.Training, err error) {
	if a := c.Album; a != nil {
		job := detector.Job{Dir: a.Folder, Provenance: tcrnet.Provenance{Classes: a.Classes, Ignore: a.Ignore, Recipe: c.Recipe}}
		run, err := detector.Start(ctx, lab.Files, job, progress)
		if err != nil {
			return nil, err
		}
		return run.Training, nil
	}
	p := c.Recipe.Preprocessing(scene.ReferenceRange, nil)
	const fewestFrames, mostFrames, stepsPerFrame = 50, 500, 8
	examples, err := renderExamples(ctx, lab, p, min(max(c.Recipe.Steps/stepsPerFrame, fewestFrames), mostFrames), progress)
	if err != nil {
		return nil, err
	}
	err = lab.Turn(ctx, func() (err error) {
		training, err = tcrnet.NewTraining(ctx, examples, p, tcrnet.Provenance{Classes: []string{synth.Class}, Recipe: c.Recipe})
		return err
	})
	return training, err
}

func renderExamples(ctx context.Context, lab *study.Lab, p tcrnet.Preprocessing, count int, progress func(done, total int)) (examples []tcrnet.Example, err error) {
	type key struct {
		tcrnet.Preprocessing
		count int
	}
	frames := scenes(128, 192, 4, trainingSeed)
	rendered, err := study.Shared(ctx, lab, key{p, count}, func() (*series[tcrnet.Example], int64, error) {
		return newSeries[tcrnet.Example](), int64(4 * count * frames.Height * frames.Width), nil
	})
	if err != nil {
		return nil, err
	}
	err = rendered.follow(ctx, count, func(i int) ([]tcrnet.Example, error) {
		one := make([]tcrnet.Example, 1)
		progress(i, count)
		return one, lab.Turn(ctx, func() (err error) {
			frame := frames.Render(i)
			one[0], err = p.Example(frame.Image, frame.Range, truthOf(frame))
			return err
		})
	}, func(done []tcrnet.Example) { examples = done })
	return examples, err
}
