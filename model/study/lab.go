// Package study is the one path from a scenario to its results. Each stage is cached by what it depends on, so a
// change repeats only the work that it touches, and users of one Lab share what is equal.
package study

import (
	"context"
	"io/fs"

	"golang.org/x/sync/semaphore"

	"clutterlab/compute/parallel"
)

// Lab computes results from the files that it may read. It is safe for concurrent use.
type Lab struct {
	Files fs.FS

	progress func(stage string, done, total int)
	limits   Limits
	cache    *cache
	pool     *semaphore.Weighted
	long     *semaphore.Weighted // Work that cannot be cut into steps runs one at a time, beside the pool.
	sharing  *sharing
}

// Limits bound what one scenario may ask for, and what is kept of all of them.
type Limits struct {
	Memory, Cache      int64 // In bytes.
	Trials, TailTrials int
	// Total is, for a lab that several people share, the bytes in use by the whole program past which it
	// starts nothing large. It is 0 for one person's.
	Total int64
}

// Local is the limits for a person at their own machine.
var Local = Limits{Memory: 4 << 30, Cache: 48 << 20, Trials: 50_000_000, TailTrials: 1_000_000}

// New returns a lab with an empty cache.
func New(files fs.FS, limits Limits) *Lab {
	return &Lab{
		Files: files, limits: limits, cache: newCache(limits.Cache),
		pool: semaphore.NewWeighted(int64(parallel.Workers)), long: semaphore.NewWeighted(1),
		sharing: newSharing(),
	}
}

// Watched returns the same lab, with the same cache, for a caller who wants to know how far slow stages have come.
func (l *Lab) Watched(progress func(stage string, done, total int)) *Lab {
	watched := *l
	watched.progress = progress
	return &watched
}

// Limits returns the lab's limits.
func (l *Lab) Limits() Limits { return l.limits }

// Turn runs one short step of background work when a core is free. Steps are served in the order that they ask,
// so long jobs share the cores evenly. A step must not ask for another turn.
func (l *Lab) Turn(ctx context.Context, step func() error) error {
	if err := l.pool.Acquire(ctx, 1); err != nil {
		return err
	}
	defer l.pool.Release(1)
	if err := l.sharing.giveWay(ctx); err != nil {
		return err
	}
	return step()
}

func (l *Lab) report(stage string, done, total int) {
	if l.progress != nil {
		l.progress(stage, done, total)
	}
}
