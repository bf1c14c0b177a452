// Package parallel spreads loops over the cores. Loops may nest or run side by side: together they borrow
// no more goroutines than there are spare cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers is the most goroutines that one loop uses: GOMAXPROCS as the program started.
var Workers = runtime.GOMAXPROCS(0)

var spare = make(chan struct{}, Workers-1)

// For calls body once for each i in [0, n) and returns when all calls have. Calls with the same worker, which is
// below Workers, never overlap, so worker can index scratch space. Which worker gets which i varies, and
// results must not depend on it. For stops early at the first error, or when ctx ends, and returns the cause.
// A panic in body is raised again in the caller.
func For(ctx context.Context, n int, body func(worker, i int) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var (
		next     atomic.Int64
		panicked atomic.Pointer[any]
		helpers  sync.WaitGroup
	)
	step := func(worker int) bool {
		defer func() {
			if p := recover(); p != nil {
				panicked.Store(&p)
				stop(nil)
			}
		}()
		i := int(next.Add(1)) - 1
		if i >= n || ctx.Err() != nil {
			return false
		}
		if err := body(worker, i); err != nil {
			stop(err)
		}
		return true
	}
	// A core that another loop holds now may come free later, so the caller asks again before each item.
	for hired, more := 1, true; more; more = step(0) {
		for hired < min(Workers, n-int(next.Load())) && borrow() {
			worker := hired
			hired++
			helpers.Go(func() {
				defer func() { <-spare }()
				for busy := true; busy; {
					busy = step(worker)
				}
			})
		}
	}
	helpers.Wait()
	if p := panicked.Load(); p != nil {
		panic(*p)
	}
	return context.Cause(ctx)
}

// Each is For, for a short loop that cannot fail.
func Each(n int, body func(worker, i int)) {
	_ = For(context.Background(), n, func(worker, i int) error { // Neither body nor the context can end it early.
		body(worker, i)
		return nil
	})
}

func borrow() bool {
	select {
	case spare <- struct{}{}:
		return true
	default:
		return false
	}
}
