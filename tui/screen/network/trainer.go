package network

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"clutterlab/compute/tcrnet"
	"clutterlab/model/gallery"
	"clutterlab/model/recovery"
	"clutterlab/model/weights"
	"clutterlab/tui/desk"
)

// trainer is the training that was last started here.
type trainer struct {
	job    desk.Job[gallery.Training]
	course gallery.Course
	began  time.Time
	active bool // The end of the job has not been dealt with.

	// shown stands in for the model that the settings name, which is over, until they name another.
	shown *tcrnet.Model
	over  string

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

func (s *Screen) startTraining() {
	d, t, course := s.desk, &s.trainer, s.course()
	t.course, t.began, t.active, t.over = course, time.Now(), true, s.source().Model
	delete(d.Options, thresholdKey)
	d.Put(s.viewOption(), trainingView)
	t.job.Want(d, t.began, func(ctx context.Context, publish func(gallery.Training)) error {
		return gallery.Train(ctx, d.Lab, course, publish)
	})
}

// tendTraining shows the latest model when the last has been drawn, and keeps the final one.
func (s *Screen) tendTraining() {
	t := &s.trainer
	if t.over != s.source().Model {
		s.leaveTraining()
	}
	if !t.active {
		return
	}
	if m := t.trained(); m != nil && (!t.job.Running() || !s.model.Running() && !s.sight.Running()) {
		t.shown = m
	}
	if !t.job.Running() {
		s.desk.Fail(t.job.Err)
		s.keep()
	}
}

// leaveTraining stops any training, and goes back to the model that the settings name.
func (s *Screen) leaveTraining() {
	t := &s.trainer
	t.job.Stop(s.desk)
	if t.shown = nil; t.active {
		s.keep()
	}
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
		s.desk.Paths[modelKey], t.over, t.shown = path, path, nil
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
