package gallery

import (
	"context"
	"errors"
	"math"
	"slices"
	"sort"

	"clutterlab/compute/tcrnet"
	"clutterlab/model/detector"
	"clutterlab/model/figure"
	"clutterlab/model/study"
)

// Scan is a model's mistakes in the first Done of an album's Total labelled images.
type Scan struct {
	Done, Total int
	Curve       *tcrnet.Curve
	// Floor is the score up to which some false alarms were not kept, or −Inf. Counts are exact above it.
	Floor float64
	// Figure is Pd against false alarms a frame. It has no series without targets.
	Figure figure.Figure

	falseAlarms, targets []detector.Mistake // Worst first. Frame is the number of the image in the album.
}

// keptFalseAlarms in each image bound the memory of a scan.
const keptFalseAlarms = 50

type scanned struct {
	detector.Frame
	tcrnet.Matched
	floor float64
}

// Scan runs a model on the labelled images, one at a time, and reports what it has found so far.
func (a *Album) Scan(ctx context.Context, m *tcrnet.Model, report func(*Scan)) error {
	if len(a.Labelled) == 0 {
		return errors.New("these images have no labels to judge detections by: open a labelled folder")
	}
	type key struct {
		*Album
		model *tcrnet.Model
	}
	frames, err := study.Shared(ctx, a.lab, key{a, m}, func() (*series[scanned], int64, error) {
		const bytesPerDetection = 32
		return newSeries[scanned](), int64(len(a.Labelled)) * keptFalseAlarms * bytesPerDetection, nil
	})
	if err != nil {
		return err
	}
	return frames.follow(ctx, len(a.Labelled), func(from int) ([]scanned, error) {
		sight, err := a.look(ctx, m, a.Labelled[from])
		if err != nil {
			return nil, err
		}
		return []scanned{strongest(sight)}, nil
	}, func(done []scanned) { report(a.sumUp(done)) })
}

func strongest(sight *Sight) scanned {
	s := scanned{detector.Frame{Truth: sight.Truth}, tcrnet.Matched{Found: sight.Found}, math.Inf(-1)}
	falseAlarms := 0
	for _, d := range sight.Detections {
		if d.Outcome == tcrnet.FalseAlarm {
			if falseAlarms++; falseAlarms > keptFalseAlarms {
				s.floor = max(s.floor, d.Score)
				continue
			}
		}
		s.Detections = append(s.Detections, d)
	}
	return s
}

func (a *Album) sumUp(done []scanned) *Scan {
	s := &Scan{Done: len(done), Total: len(a.Labelled), Floor: math.Inf(-1)}
	var e detector.Evaluation
	for _, frame := range done {
		e.Frames, e.Matched, s.Floor = append(e.Frames, frame.Frame), append(e.Matched, frame.Matched), max(s.Floor, frame.floor)
	}
	s.Curve, s.falseAlarms, s.targets = tcrnet.NewCurve(e.Matched), e.FalseAlarms(math.Inf(-1)), e.Misses(math.Inf(1))
	s.Curve.Points = slices.DeleteFunc(s.Curve.Points, func(p tcrnet.Point) bool { return p.Threshold <= s.Floor })
	for _, mistakes := range [][]detector.Mistake{s.falseAlarms, s.targets} {
		for i := range mistakes {
			mistakes[i].Frame = a.Labelled[mistakes[i].Frame]
		}
	}
	s.Figure = detector.Figure()
	s.Figure.X.Min, s.Figure.X.Max = 0.01, 10
	if s.Curve.Targets > 0 {
		const points = 120
		var curve figure.Series
		for i := range points + 1 {
			rate := s.Figure.X.Min * math.Pow(s.Figure.X.Max/s.Figure.X.Min, float64(i)/points)
			curve.Points = append(curve.Points, figure.Point{X: rate, Y: s.Curve.At(rate).Pd})
		}
		s.Figure.Series = []figure.Series{curve}
	}
	return s
}

// FalseAlarms returns those that score threshold or more, strongest first.
func (s *Scan) FalseAlarms(threshold float64) []detector.Mistake {
	return s.falseAlarms[:sort.Search(len(s.falseAlarms), func(i int) bool { return s.falseAlarms[i].Score < threshold })]
}

// Misses returns the targets that are not found at threshold, weakest first.
func (s *Scan) Misses(threshold float64) []detector.Mistake {
	return s.targets[:sort.Search(len(s.targets), func(i int) bool { return s.targets[i].Score >= threshold })]
}

// At returns the rates at a threshold. Without targets, Pd is NaN.
func (s *Scan) At(threshold float64) tcrnet.Point {
	return tcrnet.Point{
		Threshold:   threshold,
		Pd:          1 - float64(len(s.Misses(threshold)))/float64(len(s.targets)),
		FalseAlarms: float64(len(s.FalseAlarms(threshold))) / float64(s.Done),
	}
}
