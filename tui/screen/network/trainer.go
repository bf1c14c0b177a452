package network

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"clutterlab/compute/tcrnet"
	"clutterlab/model/gallery"
	"clutterlab/model/recovery"
	"clutterlab/model/weights"
	"clutterlab/tui/desk"
)

// trainKey holds the number of the run to train and show, negated once it is stopped. With none, the model in use
// is the one that the settings name. So a class follows a run, and a lesson starts or forgets one.
const trainKey = "tcrnet.train"

// trainer is the training that was last started here.
type trainer struct {
	job       desk.Job[gallery.Training]
	run, runs float64 // Its number, and the highest so far.
	began     time.Time
	active    bool          // The end of the job has not been dealt with.
	shown     *tcrnet.Model // It stands in for the model that the settings name.

	unkept map[time.Time]*tcrnet.Model // By when they began.
	kept   []string
}

// trained returns the latest model of the last training, or nil.
func (t *trainer) trained() *tcrnet.Model {
	if !t.job.Fresh() {
		return nil
	}
	return t.job.Value.Model
}

// training reports whether a run is under way, or about to be.
func (s *Screen) training() bool {
	run := s.desk.Options[trainKey]
	return run > 0 && (run != s.trainer.run || s.trainer.job.Running())
}

func (s *Screen) setTraining(on bool) {
	switch d := s.desk; {
	case on == s.training():
	case on:
		s.trainer.runs = max(s.trainer.runs, math.Abs(d.Options[trainKey])) + 1
		d.Options[trainKey] = s.trainer.runs
		d.Put(s.viewOption(), trainingView)
		delete(d.Options, thresholdKey)
	default:
		d.Options[trainKey] *= -1
	}
}

// tendTraining stops the job when its run is no longer wanted, shows the latest model when the last has been drawn,
// and keeps the final one.
func (s *Screen) tendTraining() {
	d, t, run := s.desk, &s.trainer, s.desk.Options[trainKey]
	if run != t.run {
		t.job.Stop(d)
	}
	if m := t.trained(); t.active && m != nil && (!t.job.Running() || !s.model.Running() && !s.sight.Running()) {
		t.shown = m
	}
	if t.active && !t.job.Running() {
		d.Fail(t.job.Err)
		s.keep()
	}
	if math.Abs(run) != t.run {
		t.job, t.run, t.shown = desk.Job[gallery.Training]{}, 0, nil
	}
}

// wantTraining starts the run that is wanted. It needs the album, which decides what there is to train on.
func (s *Screen) wantTraining() {
	d, t, run := s.desk, &s.trainer, s.desk.Options[trainKey]
	if run <= 0 || run == t.run {
		return
	}
	course := s.course()
	t.run, t.runs, t.began, t.active = run, max(t.runs, run), time.Now(), true
	t.job.Want(d, run, func(ctx context.Context, publish func(gallery.Training)) error {
		return gallery.Train(ctx, d.Lab, course, publish)
	})
}

// keep writes the model of a training that has ended to the user's state folder. It is then the model in use.
func (s *Screen) keep() {
	d, t := s.desk, &s.trainer
	m, began := t.trained(), t.began
	if t.active = false; m == nil || d.Remote != "" {
		return
	}
	t.unkept[began] = m
	var path string
	d.Background(func(context.Context) (err error) {
		path, err = recovery.UserFolder().KeepModel(m, began)
		return err
	}, func(err error) {
		if err != nil {
			d.Fail(fmt.Errorf("the trained model could not be kept, so save it with S: %w", err))
			return
		}
		delete(t.unkept, began)
		t.kept = append(t.kept, path)
		s.adopt(m, path)
		if t.job.Err == nil {
			d.Say("The model is kept as " + path + ". S saves it under a name of your own.")
		}
	})
}

// adopt names a file as the model in use, if that is the trained one which it holds.
func (s *Screen) adopt(m *tcrnet.Model, path string) {
	if t := &s.trainer; t.shown == m && !t.job.Running() {
		s.desk.Paths[modelKey], t.shown = path, nil
	}
}

func (s *Screen) saveModel() {
	d, t, m := s.desk, &s.trainer, s.model.Value.Model
	switch {
	case d.Remote != "":
		d.Fail(errors.New("files cannot be written over SSH; train with clutterlab on your own machine to keep a model"))
		return
	case t.shown != nil:
		m = t.shown
	case !s.modelled:
		d.Fail(errors.New("there is no model to save yet"))
		return
	}
	d.Save("Save the model as", "model.safetensors", func(path string) error { return weights.Save(path, m) }, func(path string) {
		maps.DeleteFunc(t.unkept, func(_ time.Time, unkept *tcrnet.Model) bool { return unkept == m })
		if s.adopt(m, path); s.modelled && s.model.Value.Model == m && t.shown == nil && !t.active {
			d.Paths[modelKey] = path
		}
	})
}

// Leave keeps the models that were trained here and are not yet on disk, and says where they all are.
func (s *Screen) Leave() (notes []string, err error) {
	t := &s.trainer
	if m := t.trained(); t.active && m != nil && s.desk.Remote == "" {
		t.unkept[t.began] = m
	}
	for _, began := range slices.SortedFunc(maps.Keys(t.unkept), time.Time.Compare) {
		if path, lost := recovery.UserFolder().KeepModel(t.unkept[began], began); lost != nil {
			err = fmt.Errorf("a trained model could not be kept: %w", lost)
		} else {
			t.kept = append(t.kept, path)
		}
	}
	for _, path := range t.kept {
		notes = append(notes, "A trained model is kept as "+path)
	}
	return notes, err
}
