package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"clutterlab/compute/parallel"
)

func ExampleEach() {
	squares := make([]int, 5)
	parallel.Each(len(squares), func(_, i int) { squares[i] = i * i })
	fmt.Println(squares)
	// Output: [0 1 4 9 16]
}

func TestNestedLoopsVisitEverythingOnceAndNeverShareAWorker(t *testing.T) {
	var visits [40][40]int
	busy := make([]atomic.Bool, parallel.Workers)
	parallel.Each(len(visits), func(worker, i int) {
		if busy[worker].Swap(true) {
			t.Errorf("worker %d is in use twice", worker)
		}
		defer busy[worker].Store(false)
		parallel.Each(len(visits[i]), func(_, j int) { visits[i][j]++ })
	})
	for i := range visits {
		for j, n := range visits[i] {
			if n != 1 {
				t.Fatalf("(%d, %d) was visited %d times", i, j, n)
			}
		}
	}
}

func TestAnErrorOrACancelledContextStopsTheLoop(t *testing.T) {
	broken := errors.New("broken")
	var calls atomic.Int64
	err := parallel.For(t.Context(), 1e6, func(int, int) error { calls.Add(1); return broken })
	if !errors.Is(err, broken) || calls.Load() > int64(parallel.Workers) {
		t.Errorf("got %v after %d calls", err, calls.Load())
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := parallel.For(ctx, 5, func(int, int) error { return broken }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := recover(); got != "fault" {
			t.Errorf("recovered %v", got)
		}
	}()
	parallel.Each(100, func(int, int) { panic("fault") })
}
