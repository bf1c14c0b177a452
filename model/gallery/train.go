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
	training, err := c.start(ctx, lab, func(done, total int) {
		if done%max(total/10, 1) == 0 || done == total {
			report(Training{Done: done, Total: total})
		}
	})
	if err != nil {
		return err
	}
	const mostPoints, fewestSteps = 200, 5
	t, run := Training{Total: c.Recipe.Steps}, max(c.Recipe.Steps/mostPoints, fewestSteps)
	var loss, ratio mean
	began := time.Now()
	for reported := (time.Time{}); t.Done < t.Total; {
		err := lab.Turn(ctx, func() error {
			p, err := training.Step(ctx)
			loss.add(p.Loss)
			ratio.add(10 * math.Log10(p.Ratio))
			return err
		})
		if err != nil {
			return err
		}
		if t.Done++; t.Done == 1 || t.Done%run == 0 || t.Done == t.Total {
			t.Loss, t.Ratio = loss.flush(t.Loss, t.Done), ratio.flush(t.Ratio, t.Done)
		}
		if time.Since(reported) > reportEvery || t.Done == t.Total {
			t.Model, reported = training.Model(), time.Now()
			t.Model.Recipe.Steps = t.Done // A model that is stopped here must not claim the whole course.
			t.Left = time.Since(began) / time.Duration(t.Done) * time.Duration(t.Total-t.Done)
			report(t)
		}
	}
	return nil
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
