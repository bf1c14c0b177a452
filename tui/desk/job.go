package desk

import (
	"context"
	"fmt"
	"time"
)

// Patience is how long a frame waits for the results of a key, so that both appear together.
const Patience = 5 * time.Millisecond

// Job is a value that is computed in the background, and again whenever what it depends on changes.
type Job[V any] struct {
	// Value is the last that was published. It belongs to an earlier key unless the job is Fresh.
	Value V
	Err   error

	key         any
	run         *run
	fresh, slow bool
}

// run is one attempt at a job.
type run struct {
	cancel  context.CancelFunc
	awaited bool // Its first value is expected within Patience.
}

// Want starts work, in place of any under way, unless it was last started for an equal key. Work may publish
// any number of values. It runs on another goroutine, so it must not touch the desk's state or a screen.
func (j *Job[V]) Want(d *Desk, key any, work func(ctx context.Context, publish func(V)) error) {
	if j.key == key {
		return
	}
	j.Stop(d)
	ctx, cancel := context.WithCancel(d.ctx)
	r, began := &run{cancel, !j.slow}, time.Now()
	j.key, j.run, j.Err, j.fresh, j.slow = key, r, nil, false, true
	d.jobs[r] = true
	post := func(apply func()) {
		select {
		case <-ctx.Done():
		case d.events <- func() {
			if j.run == r {
				apply()
			}
		}:
		}
	}
	d.workers.Go(func() {
		err := guarded(func() error {
			return work(ctx, func(value V) {
				took := time.Since(began)
				post(func() {
					if !j.fresh {
						j.slow = took > 3*Patience
					}
					j.Value, j.fresh, r.awaited = value, true, false
				})
			})
		})
		post(func() {
			j.Err = err
			j.Stop(d)
		})
	})
}

// guarded makes a fault in one job that job's error, and not the end of everyone's work.
func guarded(work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	return work()
}

// Stop cancels the work. What it has published stays, and Want does not start it again for the same key.
func (j *Job[V]) Stop(d *Desk) {
	if j.run != nil {
		j.run.cancel()
		delete(d.jobs, j.run)
		j.run = nil
	}
}

// Suspend cancels unfinished work, so that the next Want starts it again.
func (j *Job[V]) Suspend(d *Desk) {
	if j.Running() {
		j.Stop(d)
		j.key = nil
	}
}

// Fresh reports whether Value belongs to the key that was last wanted.
func (j *Job[V]) Fresh() bool { return j.fresh }

// Running reports whether more values may come.
func (j *Job[V]) Running() bool { return j.run != nil }

// Next waits for a job to report, and returns the function that the event loop must call for it;
// or nil, once the desk's context has ended.
func (d *Desk) Next() func() {
	select {
	case event := <-d.events:
		return event
	case <-d.ctx.Done():
		return nil
	}
}

// Busy reports whether any job is running.
func (d *Desk) Busy() bool { return len(d.jobs) > 0 }

// Awaiting reports whether a result is due so soon that the next frame should wait for it.
func (d *Desk) Awaiting() bool {
	for r := range d.jobs {
		if r.awaited {
			return true
		}
	}
	return false
}

// Wait returns when every job has ended, as each does once the desk's context has.
func (d *Desk) Wait() { d.workers.Wait() }
