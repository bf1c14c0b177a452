package sweep

import (
	"math"
	"slices"

	"clutterlab/compute/grid"
	"clutterlab/model/figure"
	"clutterlab/model/number"
)

// mostCurves is the most values of a second axis that are drawn as curves. More make a heat map.
const mostCurves = 4

// IsMap reports whether the sweep is drawn as a heat map.
func (p Plan) IsMap() bool { return p.Axes[1].N > mostCurves }

// Figure returns the curves of every source or, as a heat map, the last source.
func (s *Sheet) Figure() figure.Figure {
	if s.IsMap() {
		return s.Map(slices.Max(s.Sources()))
	}
	return s.curves()
}

func (a Axis) drawn() figure.Axis {
	drawn := figure.Axis{Label: Name(a.Setting), Scale: a.Scale}
	if a.Setting.Unit != "" {
		drawn.Label += " (" + a.Setting.Unit + ")"
	}
	return drawn
}

// The colours, in a figure's palette, of a solution and of the line of them on a heat map.
const solutionColour, contourColour = 1, 4

// Map returns the heat map of one source, with a line where the wanted value is reached.
func (s *Sheet) Map(source Source) figure.Figure {
	x, y := s.Axes[0], s.Axes[1]
	heat := &figure.Heat{Label: s.Measure.Label(s.PFC), X: x.Values(), Y: y.Values(), Values: grid.New(y.N, x.N)}
	if s.Measure != Beta {
		heat.Label += ", " + s.SourceName(source)
	}
	for i, rate := range s.values[source] {
		heat.Values.Row(i % y.N)[i/y.N] = rate.P
	}
	f := figure.Figure{Title: "Sweep", X: x.drawn(), Y: y.drawn(), Heat: heat}
	if slices.ContainsFunc(s.Solutions[source], Solution.Found) {
		contour := figure.Series{Colour: contourColour}
		for _, solution := range s.Solutions[source] {
			contour.Points = append(contour.Points, figure.Point{X: solution.Point[0], Y: solution.Point[1]})
		}
		f.Title, f.Series = "Sweep, with a line at "+number.Exact(s.Wanted), []figure.Series{contour}
	}
	return f
}

func (s *Sheet) curves() figure.Figure {
	x, y := s.Axes[0], s.Axes[1]
	f := figure.Figure{Title: "Sweep", X: x.drawn(), Y: s.measureAxis()}
	f.X.Min, f.X.Max = min(x.From, x.To), max(x.From, x.To)
	if s.Wanted != 0 {
		f.Series = append(f.Series, figure.Series{Mark: figure.Dashed, Colour: figure.Muted, Points: []figure.Point{
			{X: x.From, Y: s.Wanted}, {X: x.To, Y: s.Wanted},
		}})
	}
	for _, source := range slices.Backward(s.Sources()) {
		if y.Setting != nil && s.Measure != Beta { // The colours are named below; this names the marks.
			f.Series = append(f.Series, figure.Series{Name: s.SourceName(source), Mark: marks[source], Colour: figure.Muted})
		}
	}
	for j := range y.Len() {
		for _, source := range slices.Backward(s.Sources()) {
			f.Series = append(f.Series, s.curve(source, j))
		}
	}
	if solved := s.Solutions[slices.Max(s.Sources())]; len(solved) == 1 && solved[0].Found() {
		f.Series = append(f.Series, figure.Series{
			Name: "reaches " + number.Exact(s.Wanted), Mark: figure.Dots, Colour: solutionColour,
			Points: []figure.Point{{X: solved[0].Point[0], Y: solved[0].Value}},
		})
	}
	return f
}

var marks = [...]figure.Mark{Formula: figure.Line, Real: figure.Dots}

func (s *Sheet) curve(source Source, j int) figure.Series {
	series := figure.Series{Mark: marks[source], Colour: j}
	switch y := s.Axes[1]; {
	case y.Setting == nil && s.Measure != Beta:
		series.Name = s.SourceName(source)
	case y.Setting != nil && source == Formula:
		series.Name = y.Text(y.Value(j))
	}
	// More markers than this would merge into a band.
	const mostMarkers = 100
	stride := 1
	if source == Real {
		stride += (s.Axes[0].N - 1) / mostMarkers
	}
	for i, at := range s.line(source, j) {
		if i%stride == 0 {
			series.Points = append(series.Points, figure.Point{X: at.x, Y: at.P, YInterval: [2]float64{at.Lo, at.Hi}})
		}
	}
	return series
}

// measureAxis holds still while rows come in, wherever the measure has natural ends.
func (s *Sheet) measureAxis() figure.Axis {
	axis := figure.Axis{Label: s.Measure.Label(s.PFC), Max: 1}
	least, most := math.Inf(1), s.Wanted
	for _, rate := range slices.Concat(s.values[:]...) {
		if !math.IsNaN(rate.P) {
			least, most = min(least, rate.Lo), max(most, rate.Hi)
		}
	}
	switch {
	case s.Measure == AUC:
		axis.Min = min(least, 0.5)
	case s.Measure == Beta && most > 0:
		axis.Max = 1.05 * most
	}
	return axis
}
