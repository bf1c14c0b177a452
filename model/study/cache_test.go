package study

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"clutterlab/model/scenario"
)

func analysed(t *testing.T, lab *Lab, assignments ...string) *Analysis {
	t.Helper()
	s, err := scenario.Open(lab.Files, "", assignments)
	if err != nil {
		t.Fatal(err)
	}
	a, err := lab.Analyse(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestOnlyTheShapeOfTheNormNeedsANewSearch(t *testing.T) {
	lab := New(fstest.MapFS{}, Local)
	first := analysed(t, lab)
	for _, c := range []struct {
		change   []string
		searches bool
	}{
		{[]string{"threshold=3"}, false},
		{[]string{"clutter.true.sigma=2"}, false},
		{[]string{"signature.strength=2"}, false},
		{[]string{"clutter.assumed.length=3", "clutter.true.model=white"}, true}, // The norm starts as a copy: white.
		{[]string{"clutter.assumed.model=exponential", "clutter.true.model=white"}, false},
		{[]string{"clutter.true.length=4"}, true},
	} {
		if searched := analysed(t, lab, c.change...).separation != first.separation; searched != c.searches {
			t.Errorf("%v: a new search is %v", c.change, searched)
		}
	}
}

func TestASavedFileIsReadAgain(t *testing.T) {
	disk := fstest.MapFS{"t.csv": {Data: []byte("0,0,0\n0,3,0\n0,0,0\n")}}
	lab := New(disk, Local)
	plain := []string{"h0.template=none", "h1.template=t.csv", "pose.rotations=1", "clutter.true.model=white", "clutter.true.sigma=1"}
	before := analysed(t, lab, plain...).Beta[0]
	disk["t.csv"] = &fstest.MapFile{Data: []byte("0,0,0\n0,7,0\n0,0,0\n"), ModTime: time.Unix(1, 0)}
	if after := analysed(t, lab, plain...).Beta[0]; math.Abs(before-3) > 1e-9 || math.Abs(after-7) > 1e-9 {
		t.Errorf("β is %g and then %g, want 3 and 7", before, after)
	}
}

func TestFewerTrialsAreThoseThatAFreshRunGives(t *testing.T) {
	curve := func(counts ...int) (points []float64) {
		a := analysed(t, New(fstest.MapFS{}, Local))
		for _, trials := range counts {
			scores, err := a.Simulate(t.Context(), Draws{Seed: 3}, trials)
			if err != nil {
				t.Fatal(err)
			}
			points = nil
			for _, p := range scores.Curve(1000) {
				points = append(points, p.Mu)
			}
		}
		return points
	}
	if fresh := curve(100); len(fresh) < 100 || !slices.Equal(fresh, curve(30, 700, 100)) {
		t.Error("the first 100 trials depend on what was asked for before")
	}
}

func TestAWaiterTakesOverFromWorkThatIsCancelled(t *testing.T) {
	c, started, cancelled := newCache(1<<20), make(chan struct{}), make(chan struct{})
	go func() {
		_, _ = memo(t.Context(), c, "key", func() (int, int64, error) {
			close(started)
			<-cancelled
			return 0, 0, context.Canceled
		})
	}()
	<-started
	impatient, stop := context.WithCancel(t.Context())
	stop()
	seven := func() (int, int64, error) { return 7, 0, nil }
	if _, err := memo(impatient, c, "key", seven); !errors.Is(err, context.Canceled) {
		t.Errorf("a waiter whose own context has ended gets %v", err)
	}
	close(cancelled)
	if v, err := memo(t.Context(), c, "key", seven); v != 7 || err != nil {
		t.Errorf("got %d, %v", v, err)
	}
}

func TestTheCacheKeepsToItsBudget(t *testing.T) {
	const budget = 100 << 20
	c := newCache(budget)
	for key := range 1000 {
		_, _ = memo(t.Context(), c, key, func() (int, int64, error) { return key, 1 << 20, nil })
	}
	if c.size > budget || c.size < budget*9/10 || !c.entries.Contains(999) {
		t.Errorf("holds %d bytes in %d entries", c.size, c.entries.Len())
	}
}
