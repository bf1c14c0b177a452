package study

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"clutterlab/model/files"
	"clutterlab/model/scenario"
)

func sharedLab(total int64) *Lab {
	return New(files.Nothing, Limits{Memory: 128 << 20, Cache: 256 << 20, Total: total, Trials: 1000})
}

func TestLargeStagesQueueAndSmallOnesPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, release := sharedLab(1<<40), make(chan struct{})
		var started atomic.Int32
		stage := func() (int32, error) {
			n := started.Add(1)
			<-release
			return n, nil
		}
		for range 3 {
			go inLane(t.Context(), l, largeStage, stage) //nolint:errcheck // The count shows what ran.
		}
		synctest.Wait()
		if n := started.Load(); n != 1 {
			t.Errorf("%d large stages run at once", n)
		}
		if _, err := inLane(t.Context(), l, largeStage-1, func() (int, error) { return 0, nil }); err != nil {
			t.Error(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if _, err := inLane(ctx, l, largeStage, stage); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a stage that was given up while it waited: %v", err)
		}
		close(release)
		if synctest.Wait(); started.Load() != 3 {
			t.Errorf("%d of 3 stages ran", started.Load())
		}
	})
}

func TestShortMemoryRefusesOnlyLargeScenarios(t *testing.T) {
	l := sharedLab(1)
	small, err := scenario.Open(files.Nothing, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	kept, err := l.Analyse(t.Context(), small)
	if err != nil {
		t.Fatal(err)
	}
	large, _ := small.With("pose.rotations=720")
	if _, err := l.Analyse(t.Context(), large); err == nil || !strings.Contains(err.Error(), "--max-memory") {
		t.Errorf("got %v", err)
	}
	if again, err := l.Analyse(t.Context(), small); err != nil || again == kept {
		t.Errorf("the cache was not given up before the refusal, or: %v", err)
	}
}

func TestEqualScenariosShareOneAnalysis(t *testing.T) {
	l := sharedLab(1 << 40)
	s, _ := scenario.Open(files.Nothing, "", nil)
	var (
		analyses [8]*Analysis
		users    sync.WaitGroup
	)
	for i := range analyses {
		users.Go(func() { analyses[i], _ = l.Analyse(t.Context(), s) })
	}
	users.Wait()
	for _, a := range analyses {
		if a == nil || a != analyses[0] {
			t.Fatalf("got %p and %p", a, analyses[0])
		}
	}
}

// The clock here is synctest's, so the counts are exact whatever the machine.
func TestStepsGiveWayToKeysAndNeverStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := sharedLab(1 << 40)
		ctx, stop := context.WithCancel(t.Context())
		var steps atomic.Int32
		go func() {
			for ctx.Err() == nil {
				_ = l.Turn(ctx, func() error {
					steps.Add(1)
					time.Sleep(10 * time.Millisecond)
					return nil
				})
			}
		}()
		for range 200 {
			l.Keyed()
			time.Sleep(5 * time.Millisecond)
		}
		keyed := steps.Swap(0)
		time.Sleep(time.Second)
		if quiet := steps.Load(); keyed < 7 || keyed > 10 || quiet < 97 {
			t.Errorf("%d steps in a second of keys and %d in a quiet one, want about 8 and 100", keyed, quiet)
		}
		stop()
		time.Sleep(time.Second)
	})
}
