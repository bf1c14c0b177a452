package gallery

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"
)

// reportEvery is the least time between two reports of long work.
const reportEvery = 200 * time.Millisecond

// series is results that are computed in order. All who follow it share them, and go on where the last one stopped.
type series[T any] struct {
	grower *semaphore.Weighted // It guards items.
	items  []T
}

func newSeries[T any]() *series[T] { return &series[T]{grower: semaphore.NewWeighted(1)} }

// follow has step add results until there are total, and reports those so far: at once, now and then, and at the end.
func (s *series[T]) follow(ctx context.Context, total int, step func(from int) ([]T, error), report func([]T)) error {
	var due time.Time
	for {
		items, err := s.grow(ctx, total, step)
		if err != nil {
			return err
		}
		if began := time.Now(); began.After(due) || len(items) == total {
			report(items)
			const workToReport = 10 // Reports grow costlier, and so must grow rarer.
			due = time.Now().Add(max(reportEvery, workToReport*time.Since(began)))
		}
		if len(items) == total {
			return nil
		}
	}
}

func (s *series[T]) grow(ctx context.Context, total int, step func(from int) ([]T, error)) ([]T, error) {
	if err := s.grower.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.grower.Release(1)
	if len(s.items) < total {
		more, err := step(len(s.items))
		if err != nil {
			return nil, err
		}
		s.items = append(s.items, more...)
	}
	return s.items[:min(len(s.items), total)], nil
}
