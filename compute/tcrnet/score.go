package tcrnet

import (
	"cmp"
	"math"
	"slices"

	"clutterlab/compute/grid"
)

// HitRadius is how near to a target's centre a detection must lie, in pixels of the original frame (section 3).
const HitRadius = 20.0

// Truth is what a frame holds, in its original pixels. Ignored boxes are neither target nor clutter.
type Truth struct {
	Targets, Ignored []grid.Box
}

// Outcome is what a detection turned out to be.
type Outcome int

// The outcomes. An excused detection found no target but lies in an ignored box, and counts for nothing.
const (
	FalseAlarm Outcome = iota
	Hit
	Excused
)

// Judged is a detection and its outcome.
type Judged struct {
	Detection
	Outcome Outcome
}

// Matched is one frame's detections held against its truth.
type Matched struct {
	Detections []Judged // Strongest first.
	// Found holds, for each target, the score of the detection that claimed it, or −Inf if none did.
	Found []float64
}

// Match judges a frame's detections. Strongest first, each claims the nearest unclaimed target whose centre is
// within radius, so a second detection of one target is a false alarm.
func (t Truth) Match(detections []Detection, radius float64) Matched {
	m := Matched{
		Detections: make([]Judged, len(detections)),
		Found:      slices.Repeat([]float64{math.Inf(-1)}, len(t.Targets)),
	}
	for i, d := range slices.SortedStableFunc(slices.Values(detections), strongestFirst) {
		nearest, least := -1, math.Inf(1)
		for j, target := range t.Targets {
			x, y := target.Centre()
			if distance := math.Hypot(x-d.X, y-d.Y); distance < least && math.IsInf(m.Found[j], -1) {
				nearest, least = j, distance
			}
		}
		m.Detections[i].Detection = d
		switch {
		case least <= radius:
			m.Detections[i].Outcome, m.Found[nearest] = Hit, d.Score
		case t.ignores(d.X, d.Y):
			m.Detections[i].Outcome = Excused
		}
	}
	return m
}

func (t Truth) ignores(x, y float64) bool {
	return slices.ContainsFunc(t.Ignored, func(b grid.Box) bool { return b.Contains(x, y) })
}

func strongestFirst(a, b Detection) int { return cmp.Compare(b.Score, a.Score) }
