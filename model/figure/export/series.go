package export

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"clutterlab/model/figure"
)

// shapes is a series as it lies in a frame.
type shapes struct {
	curves, intervals [][]vg.Point
	markers           []vg.Point
	bars              []vg.Rectangle
}

func isBars(s figure.Series) bool { return s.Mark == figure.Bars }

func finite(p vg.Point) bool { return figure.Finite(float64(p.X)) && figure.Finite(float64(p.Y)) }

// shapesOf returns the shapes of each series, cut to the frame. The bars of several series stand side by side.
func shapesOf(fr frame, series []figure.Series) []shapes {
	all := make([]shapes, len(series))
	slot, slots := 0, len(slices.DeleteFunc(slices.Clone(series), func(s figure.Series) bool { return !isBars(s) }))
	for i, s := range series {
		switch s.Mark {
		case figure.Bars:
			all[i].bars = bars(fr, s, slot, slots)
			slot++
		case figure.Dots:
			for _, p := range s.Points {
				all[i].markers = append(all[i].markers, fr.at(p.X, p.Y))
			}
		default:
			all[i].curves, all[i].markers = curves(fr, s.Points)
		}
		all[i].markers = slices.DeleteFunc(all[i].markers, func(p vg.Point) bool { return !holds(fr.Rectangle, p) })
		all[i].intervals = intervals(fr, s.Points)
	}
	return all
}

// curves returns the unbroken stretches of a line, and the points that stand alone between breaks.
func curves(fr frame, points []figure.Point) (stretches [][]vg.Point, lone []vg.Point) {
	const far = 1e9 // Further out, clipping would lose its precision.
	reach := frame{Rectangle: vg.Rectangle{Min: pt(-far, -far), Max: pt(far, far)}}
	stretches = [][]vg.Point{nil}
	for _, point := range points {
		if p, last := fr.at(point.X, point.Y), len(stretches)-1; finite(p) {
			stretches[last] = append(stretches[last], reach.nearest(p))
		} else {
			stretches = append(stretches, nil)
		}
	}
	for _, stretch := range stretches {
		if len(stretch) == 1 {
			lone = append(lone, stretch[0])
		}
	}
	return (&draw.Canvas{Rectangle: fr.Rectangle}).ClipLinesXY(stretches...), lone
}

// intervals returns the part of each interval that is in the frame. One that ends at 0 on a log scale runs to the edge.
func intervals(fr frame, points []figure.Point) (segments [][]vg.Point) {
	add := func(from, to vg.Point) {
		a, b := fr.nearest(from), fr.nearest(to)
		if overlaps := from.X <= b.X+1e-3 && from.Y <= b.Y+1e-3 && a.X <= to.X+1e-3 && a.Y <= to.Y+1e-3; overlaps && a != b {
			segments = append(segments, []vg.Point{a, b})
		}
	}
	for _, p := range points {
		if figure.HasWidth(p.XInterval) {
			add(fr.at(p.XInterval[0], p.Y), fr.at(p.XInterval[1], p.Y))
		}
		if figure.HasWidth(p.YInterval) {
			add(fr.at(p.X, p.YInterval[0]), fr.at(p.X, p.YInterval[1]))
		}
	}
	return segments
}

func bars(fr frame, s figure.Series, slot, slots int) (rectangles []vg.Rectangle) {
	const filled = 0.8
	edges := fr.x.Scale.Edges(s.Xs())
	for i, p := range s.Points {
		top := fr.at(p.X, p.Y)
		width := filled * (fr.at(edges[i+1], p.Y).X - fr.at(edges[i], p.Y).X) / vg.Length(slots)
		left := top.X + width*(vg.Length(slot)-vg.Length(slots)/2)
		if bar := (vg.Rectangle{Min: fr.nearest(pt(left, fr.Min.Y)), Max: fr.nearest(pt(left+width, top.Y))}); finite(bar.Size()) {
			rectangles = append(rectangles, bar)
		}
	}
	return rectangles
}

// drawSeries draws bars first, so that they cover nothing.
func drawSeries(s surface, fr frame, series []figure.Series) {
	all := shapesOf(fr, series)
	for _, wantBars := range []bool{true, false} {
		for i, one := range series {
			if isBars(one) == wantBars {
				all[i].draw(s, one)
			}
		}
	}
}

func (sh shapes) draw(s surface, series figure.Series) {
	curve := pen{colour: mutedInk, width: 0.8}
	if series.Colour >= 0 {
		curve = pen{colour: palette[series.Colour%len(palette)], width: 1.4}
	}
	whisker := pen{colour: curve.colour, width: 0.7}
	switch series.Mark {
	case figure.Dashed:
		curve.dashes = []vg.Length{4.5, 2.5}
	case figure.Bars:
		whisker = axisPen
	}
	for _, bar := range sh.bars {
		fill(s, curve.colour, bar.Path())
	}
	for _, points := range sh.curves {
		curve.stroke(s, polyline(points...))
	}
	for _, points := range sh.intervals {
		whisker.stroke(s, polyline(points...))
	}
	for _, p := range sh.markers {
		fill(s, curve.colour, marker(p, max(series.Colour, 0)))
	}
}

// marker returns a circle, square, triangle or diamond, so that series differ in grey print too.
func marker(centre vg.Point, colour int) vg.Path {
	kinds := [...]struct{ corners, radius, turn float64 }{{20, 2.2, 0}, {4, 2.7, 0.5}, {3, 3, 0}, {4, 2.8, 0}, {3, 3, 0.5}}
	kind := kinds[colour%len(kinds)]
	points := make([]vg.Point, int(kind.corners))
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * (float64(i) + kind.turn) / kind.corners)
		points[i] = centre.Add(pt(vg.Length(kind.radius*sin), vg.Length(kind.radius*cos)))
	}
	path := polyline(points...)
	path.Close()
	return path
}
