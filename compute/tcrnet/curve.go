package tcrnet

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"

	"clutterlab/compute/parallel"
)

// Point is the result of keeping every detection that scores Threshold or more.
type Point struct {
	Threshold   float64
	Pd          float64
	FalseAlarms float64 // A frame.
}

// Curve is the probability of detection against false alarms, over a set of frames.
type Curve struct {
	Frames, Targets int
	// Points has one point for each distinct score, highest first, after that of a threshold of +Inf.
	// Without targets, Pd is NaN.
	Points []Point
	// AveragePrecision is the mean over targets of the precision at the threshold that finds each.
	AveragePrecision float64

	events  []event // Strongest first.
	targets []int   // In each frame.
}

// event is a hit or a false alarm.
type event struct {
	score float64
	frame int
	hit   bool
}

// NewCurve pools matched frames. Equal scores are one threshold.
func NewCurve(frames []Matched) *Curve {
	c := &Curve{Frames: len(frames), targets: make([]int, len(frames))}
	for i, frame := range frames {
		c.targets[i] = len(frame.Found)
		c.Targets += len(frame.Found)
		for _, d := range frame.Detections {
			if d.Outcome != Excused {
				c.events = append(c.events, event{d.Score, i, d.Outcome == Hit})
			}
		}
	}
	slices.SortFunc(c.events, func(a, b event) int { return cmp.Compare(b.score, a.score) })
	c.Points = c.trace(slices.Repeat([]int{1}, len(frames)), Point{Threshold: math.Inf(-1), FalseAlarms: math.Inf(1)})
	for i, p := range c.Points[1:] {
		hits := p.Pd * float64(c.Targets)
		c.AveragePrecision += (p.Pd - c.Points[i].Pd) * hits / (hits + p.FalseAlarms*float64(c.Frames))
	}
	return c
}

// trace returns the points for frames that each count copies[i] times, as far as end's threshold and false alarms.
func (c *Curve) trace(copies []int, end Point) []Point {
	var targets, hits, falseAlarms float64
	for i, n := range copies {
		targets += float64(n * c.targets[i])
	}
	points := []Point{{Threshold: math.Inf(1), Pd: hits / targets}}
	for i, e := range c.events {
		if e.hit {
			hits += float64(copies[e.frame])
		} else {
			falseAlarms += float64(copies[e.frame])
		}
		rate := falseAlarms / float64(c.Frames)
		if rate > end.FalseAlarms || e.score < end.Threshold {
			break
		}
		if i+1 == len(c.events) || c.events[i+1].score != e.score {
			points = append(points, Point{e.score, hits / targets, rate})
		}
	}
	return points
}

// At returns the point of lowest threshold that has no more than rate false alarms a frame.
func (c *Curve) At(rate float64) Point { return pointAt(c.Points, rate) }

func pointAt(points []Point, rate float64) Point {
	return points[sort.Search(len(points)-1, func(i int) bool { return points[i+1].FalseAlarms > rate })]
}

// Above returns the point that keeps the detections which score threshold or more.
func (c *Curve) Above(threshold float64) Point { return pointAbove(c.Points, threshold) }

func pointAbove(points []Point, threshold float64) Point {
	return points[sort.Search(len(points)-1, func(i int) bool { return points[i+1].Threshold < threshold })]
}

const resamples = 1000

// Intervals returns a 95% interval for Pd at each rate of false alarms a frame. It draws whole frames with
// replacement, since the targets of one frame are found or missed together, and sets the threshold anew each time.
func (c *Curve) Intervals(rates []float64) [][2]float64 {
	return c.intervals(rates, pointAt, Point{Threshold: math.Inf(-1), FalseAlarms: slices.Max(rates)})
}

// IntervalsAbove is Intervals at fixed thresholds.
func (c *Curve) IntervalsAbove(thresholds []float64) [][2]float64 {
	return c.intervals(thresholds, pointAbove, Point{Threshold: slices.Min(thresholds), FalseAlarms: math.Inf(1)})
}

// intervals resamples the Pd of the point that pick finds for each value. No such point lies beyond end.
func (c *Curve) intervals(values []float64, pick func([]Point, float64) Point, end Point) [][2]float64 {
	draws := make([][]float64, len(values))
	for i := range draws {
		draws[i] = make([]float64, resamples)
	}
	parallel.Each(resamples, func(_, draw int) {
		random := rand.New(rand.NewPCG(0, uint64(draw)))
		copies := make([]int, c.Frames)
		for range c.Frames {
			copies[random.IntN(c.Frames)]++
		}
		points := c.trace(copies, end)
		for i, v := range values {
			draws[i][draw] = pick(points, v).Pd
		}
	})
	intervals := make([][2]float64, len(values))
	for i, pds := range draws {
		intervals[i] = [2]float64{0, 1}
		if pds = slices.DeleteFunc(pds, math.IsNaN); len(pds) > 0 {
			slices.Sort(pds)
			// Resampling cannot vary a Pd of 0 or 1, so the interval is at least the exact one for such a count.
			certain := math.Pow(0.025, 1/float64(c.Targets))
			intervals[i] = [2]float64{
				min(stat.Quantile(0.025, stat.Empirical, pds, nil), certain),
				max(stat.Quantile(0.975, stat.Empirical, pds, nil), 1-certain),
			}
		}
	}
	return intervals
}
