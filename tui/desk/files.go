package desk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"clutterlab/model/scenario"
)

// Save asks for a file name and, in the background, has write fill that file; then it calls saved, if given.
// It replaces a file that it did not write itself only when the name is entered twice.
// A remote user is told that they cannot save.
func (d *Desk) Save(label, suggestion string, write func(path string) error, saved func(path string)) {
	if d.Remote != "" {
		d.Fail(errors.New("files cannot be written over SSH; press c for a command that gives this"))
		return
	}
	confirmed := ""
	d.Ask(label, suggestion, func(path string) error {
		if path = strings.TrimSpace(path); path == "" {
			return errors.New("type a file name")
		}
		if _, err := fs.Stat(d.Lab.Files, path); err == nil && !d.written[path] && path != confirmed {
			confirmed = path
			return fmt.Errorf("%s exists: press enter again to replace it, or type another name", path)
		}
		d.saving.Add(1)
		d.Background(func(context.Context) error {
			defer d.saving.Done()
			return write(path)
		}, func(err error) {
			if d.Fail(err); err != nil {
				return
			}
			d.written[path] = true
			if d.Say("Saved " + path); saved != nil {
				saved(path)
			}
		})
		return nil
	})
}

// FinishSaving returns when every file that is being written has been.
func (d *Desk) FinishSaving() { d.saving.Wait() }

// Background does one piece of work off the event loop, and then calls done on it.
func (d *Desk) Background(work func(ctx context.Context) error, done func(err error)) {
	r := &run{}
	d.jobs[r] = true
	d.workers.Go(func() {
		err := guarded(func() error { return work(d.ctx) })
		select {
		case <-d.ctx.Done():
		case d.events <- func() {
			delete(d.jobs, r)
			done(err)
		}:
		}
	})
}

// Open reads a scenario and starts from it afresh. u still goes back to the work before.
func (d *Desk) Open(path string) {
	d.Load(path, func() {
		d.Origin = Origin{path, d.Scenario}
		d.Say("Opened " + path + ". u goes back.")
	})
}

// Load reads a scenario in the background and makes it the work in hand, as a step that can be undone.
// If that succeeds it calls opened.
func (d *Desk) Load(path string, opened func()) {
	var s scenario.Scenario
	d.Background(func(ctx context.Context) (err error) {
		if s, err = scenario.Open(d.Lab.Files, path, nil); err == nil {
			_, err = d.Lab.Analyse(ctx, s)
		}
		return err
	}, func(err error) {
		if d.Fail(err); err == nil {
			d.Edit(s)
			opened()
		}
	})
}
