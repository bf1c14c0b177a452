package detector

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"

	"clutterlab/compute/tcrnet"
)

// Evaluation is a model's detections in labelled frames, judged.
type Evaluation struct {
	Frames  []Frame
	Matched []tcrnet.Matched // For each frame.
	Curve   *tcrnet.Curve
}

// Evaluate runs a model on labelled frames, and counts a detection within radius pixels of a target as a hit.
// It tells progress how many frames are done.
func Evaluate(ctx context.Context, fsys fs.FS, m *tcrnet.Model, frames []Frame, radius float64, progress func(done int)) (*Evaluation, error) {
	matched := make([]tcrnet.Matched, len(frames))
	err := Detect(ctx, fsys, m, frames, func(i int, found []Found) error {
		if len(found) != 1 {
			return fmt.Errorf("%s: is a stack of %d images, but labels belong to one: save each as a file", frames[i].Path, len(found))
		}
		matched[i] = frames[i].Truth.Match(found[0].Detections, radius)
		progress(i + 1)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Evaluation{frames, matched, tcrnet.NewCurve(matched)}, nil
}

// Band is the curve of the frames whose ranges lie from Near to Far metres.
type Band struct {
	Near, Far float64
	Curve     *tcrnet.Curve
}

// ByRange splits the frames into at most n bands of about equal numbers, nearest first. Frames at one range stay
// together. It returns nil unless the ranges differ.
func (e *Evaluation) ByRange(n int) []Band {
	order := make([]int, len(e.Frames))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(e.Frames[i].Range, e.Frames[j].Range) })
	rangeOf := func(rank int) float64 { return e.Frames[order[rank]].Range }
	var bands []Band
	for from := 0; from < len(order); {
		var matched []tcrnet.Matched
		to := from
		for to < len(order) && (to == from || to < (len(bands)+1)*len(order)/n || rangeOf(to) == rangeOf(to-1)) {
			matched, to = append(matched, e.Matched[order[to]]), to+1
		}
		bands, from = append(bands, Band{rangeOf(from), rangeOf(to - 1), tcrnet.NewCurve(matched)}), to
	}
	if len(bands) < 2 {
		return nil
	}
	return bands
}

// Mistake is a false alarm, or the centre of a target with the score that finds it, which is −Inf if none does.
type Mistake struct {
	Frame int // An index into Frames.
	tcrnet.Detection
}

// FalseAlarms returns the false alarms that score threshold or more, strongest first.
func (e *Evaluation) FalseAlarms(threshold float64) []Mistake {
	var mistakes []Mistake
	for i, m := range e.Matched {
		for _, d := range m.Detections {
			if d.Outcome == tcrnet.FalseAlarm && d.Score >= threshold {
				mistakes = append(mistakes, Mistake{i, d.Detection})
			}
		}
	}
	slices.SortStableFunc(mistakes, func(a, b Mistake) int { return cmp.Compare(b.Score, a.Score) })
	return mistakes
}

// Misses returns the targets that are not found at threshold, weakest first.
func (e *Evaluation) Misses(threshold float64) []Mistake {
	var mistakes []Mistake
	for i, m := range e.Matched {
		for j, score := range m.Found {
			if score < threshold {
				x, y := e.Frames[i].Truth.Targets[j].Centre()
				mistakes = append(mistakes, Mistake{i, tcrnet.Detection{X: x, Y: y, Score: score}})
			}
		}
	}
	slices.SortStableFunc(mistakes, func(a, b Mistake) int { return cmp.Compare(a.Score, b.Score) })
	return mistakes
}
