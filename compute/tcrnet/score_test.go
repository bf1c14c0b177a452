package tcrnet

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"clutterlab/compute/grid"
)

func around(x, y float64) grid.Box {
	return grid.Box{Left: x - 5, Top: y - 5, Right: x + 5, Bottom: y + 5}
}

func TestMatch(t *testing.T) {
	one := Truth{Targets: []grid.Box{around(50, 50)}}
	pair := Truth{Targets: []grid.Box{around(50, 50), around(62, 50)}}
	for _, c := range []struct {
		name       string
		truth      Truth
		detections []Detection
		want       []Outcome // Strongest first.
	}{
		{"two detections on one target", one, []Detection{{50, 50, 1}, {55, 50, 2}}, []Outcome{Hit, FalseAlarm}},
		{"two targets side by side", pair, []Detection{{55, 50, 2}, {54, 50, 1}}, []Outcome{Hit, Hit}},
		{"the nearest target is claimed", pair, []Detection{{61, 50, 2}, {35, 50, 1}}, []Outcome{Hit, Hit}},
		{"at the radius", one, []Detection{{62, 66, 1}}, []Outcome{Hit}},
		{"past the radius", one, []Detection{{62, 66.01, 1}}, []Outcome{FalseAlarm}},
		{"no labels", Truth{}, []Detection{{1, 1, 1}}, []Outcome{FalseAlarm}},
		{
			"an ignored box hides no target", Truth{one.Targets, []grid.Box{around(50, 50)}},
			[]Detection{{50, 50, 3}, {51, 50, 2}, {56, 50, 1}}, []Outcome{Hit, Excused, FalseAlarm},
		},
	} {
		var got []Outcome
		for _, d := range c.truth.Match(c.detections, HitRadius).Detections {
			got = append(got, d.Outcome)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

// frameOf returns a frame with a target for each hit, and some more that are missed.
func frameOf(hits, falseAlarms []float64, missed int) Matched {
	m := Matched{Found: slices.Concat(hits, slices.Repeat([]float64{math.Inf(-1)}, missed))}
	for _, score := range hits {
		m.Detections = append(m.Detections, Judged{Detection{Score: score}, Hit})
	}
	for _, score := range falseAlarms {
		m.Detections = append(m.Detections, Judged{Detection{Score: score}, FalseAlarm})
	}
	return m
}

func TestThresholdsComeFromTheScores(t *testing.T) {
	c := NewCurve([]Matched{frameOf([]float64{1e4, -3}, []float64{0.5}, 1), frameOf([]float64{0.25}, nil, 0)})
	want := []Point{{math.Inf(1), 0, 0}, {1e4, 0.25, 0}, {0.5, 0.25, 0.5}, {0.25, 0.5, 0.5}, {-3, 0.75, 0.5}}
	if !slices.Equal(c.Points, want) {
		t.Errorf("got %v, want %v", c.Points, want)
	}
	if c.At(0.49) != want[1] || c.At(0.5) != want[4] {
		t.Errorf("at 0.49 and 0.5: got %v and %v", c.At(0.49), c.At(0.5))
	}
	if want := (1 + 2.0/3 + 3.0/4) / 4; math.Abs(c.AveragePrecision-want) > 1e-12 {
		t.Errorf("average precision %v, want %v", c.AveragePrecision, want)
	}
}

func TestTiedScoresAreOneThreshold(t *testing.T) {
	c := NewCurve([]Matched{frameOf([]float64{7, 7}, []float64{7, 7}, 0)})
	if len(c.Points) != 2 || c.At(1).Pd != 0 || c.At(2).Pd != 1 || c.AveragePrecision != 0.5 {
		t.Errorf("got %v with average precision %v", c.Points, c.AveragePrecision)
	}
}

func TestIntervalsResampleWholeFrames(t *testing.T) {
	// Each frame's ten targets are found together or not at all, so there are 400 trials and not 4,000.
	var frames []Matched
	for range 200 {
		frames = append(frames, frameOf(slices.Repeat([]float64{1}, 10), nil, 0), frameOf(nil, nil, 10))
	}
	got, half := NewCurve(frames).Intervals([]float64{1})[0], 1.96*math.Sqrt(0.25/400)
	if math.Abs(got[0]-(0.5-half)) > 0.008 || math.Abs(got[1]-(0.5+half)) > 0.008 {
		t.Errorf("got %v, want 0.5 ± %.3f", got, half)
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	// Two false alarms a frame score evenly in [0, 1], so one a frame sets the threshold at 0.5.
	// Targets score evenly in [0.2, 1.2], so Pd is 0.7 there.
	const runs = 100
	random, covered := rand.New(rand.NewPCG(1, 2)), 0
	for range runs {
		frames := make([]Matched, 60)
		for i := range frames {
			frames[i] = frameOf([]float64{0.2 + random.Float64()}, []float64{random.Float64(), random.Float64()}, 0)
		}
		if interval := NewCurve(frames).Intervals([]float64{1})[0]; interval[0] <= 0.7 && 0.7 <= interval[1] {
			covered++
		}
	}
	if covered < 88 {
		t.Errorf("%d of %d intervals hold the truth", covered, runs)
	}
}

func TestCertainResultsKeepAnInterval(t *testing.T) {
	none := NewCurve(slices.Repeat([]Matched{frameOf(nil, nil, 1)}, 1000)).Intervals([]float64{1})[0]
	all := NewCurve(slices.Repeat([]Matched{frameOf([]float64{1}, nil, 0)}, 1000)).Intervals([]float64{1})[0]
	const exact = 0.003682 // Clopper and Pearson's limit for 0 in 1,000.
	if none[0] != 0 || math.Abs(none[1]-exact) > 1e-6 || all[1] != 1 || math.Abs(1-all[0]-exact) > 1e-6 {
		t.Errorf("got %v and %v", none, all)
	}
}
