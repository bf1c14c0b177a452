package report

import (
	"math"
	"slices"

	"clutterlab/compute/roc"
	"clutterlab/model/figure"
)

// Axes is how an ROC is plotted.
type Axes int

// The axes, in the order of AxesNames. DET plots misses against false alarms, both in normal deviates.
const (
	Linear Axes = iota
	Log
	DET
)

// AxesNames names the axes.
var AxesNames = []string{"linear", "log", "DET"}

// Point returns where a pair of rates is plotted.
func (a Axes) Point(pfc, pcc roc.Rate) figure.Point {
	p := figure.Point{X: pfc.P, Y: pcc.P, XInterval: [2]float64{pfc.Lo, pfc.Hi}, YInterval: [2]float64{pcc.Lo, pcc.Hi}}
	if a == DET {
		p.Y, p.YInterval = 1-pcc.P, [2]float64{1 - pcc.Hi, 1 - pcc.Lo}
	}
	return p
}

// Empty returns a figure with these axes, for false-alarm rates down to least.
func (a Axes) Empty(least float64) figure.Figure {
	f := figure.Figure{Title: "ROC", X: figure.Axis{Label: "P_FC", Max: 1}, Y: figure.Axis{Label: "P_CC", Max: 1}}
	switch a {
	case Log:
		f.X.Scale, f.X.Min = figure.Log, least
	case DET:
		f.X.Scale, f.X.Min, f.X.Max = figure.Normal, least, 0.9
		f.Y = figure.Axis{Label: "1 − P_CC", Scale: figure.Normal, Min: 1e-4, Max: 0.9}
	}
	return f
}

// Figure returns the ROC of every detector, with about so many markers for each set of scores.
func (r ROC) Figure(axes Axes, markers int) figure.Figure {
	least := 1e-5
	if r.Tail {
		least = 1e-9
	}
	f := axes.Empty(least)
	measured := func(name string, colour int, mark figure.Mark, s *Sample) {
		if s != nil && s.Len(0) > 0 && s.Len(1) > 0 {
			f.Series = append(f.Series, figure.Series{Name: name, Colour: colour, Mark: mark, Points: s.marks(axes, f, markers)})
		}
	}
	for i, t := range slices.Backward(r.Traces) {
		curve := figure.Series{Name: t.Name + ", formula", Colour: t.Colour}
		for _, p := range t.Curve {
			curve.Points = append(curve.Points, axes.Point(roc.Rate{P: p.PFC}, roc.Rate{P: p.PCC}))
		}
		how := "simulated"
		if t.Analysis.Clutter.Real != nil {
			how = "real patches"
		}
		if t.Observed != nil {
			measured(t.Name+", observed", t.Colour, figure.Dots, t.Observed)
		} else {
			if i == 0 {
				measured(t.Name+", Gaussian", gaussianColour, figure.Dots, r.Gaussian)
			}
			measured(t.Name+", "+how, t.Colour, figure.Dots, t.Simulated)
		}
		f.Series = append(f.Series, curve)
	}
	if r.Far != nil && axes != Linear {
		f.Series = append(f.Series, r.farSeries(axes, markers))
	}
	return f
}

// farSeries returns the points beyond the reach of plain trials.
func (r ROC) farSeries(axes Axes, markers int) figure.Series {
	plain := r.Own().Simulated
	if r.Gaussian != nil {
		plain = r.Gaussian
	}
	series := figure.Series{Name: "far tail", Colour: rigidColour, Mark: figure.Dots}
	for _, p := range r.Far.Curve(markers) {
		const fewestEvents = 20
		if p.P*float64(plain.Len(0)) < fewestEvents {
			series.Points = append(series.Points, axes.Point(p.Rate, plain.PCC(p.Mu)))
		}
	}
	return series
}

// marks returns points with their intervals, evenly spread along the curve as the figure shows it.
func (s *Sample) marks(axes Axes, f figure.Figure, n int) []figure.Point {
	share := func(a figure.Axis, v float64) float64 {
		return (a.Scale.Forward(v) - a.Scale.Forward(a.Min)) / (a.Scale.Forward(a.Max) - a.Scale.Forward(a.Min))
	}
	var marks []figure.Point
	lastX, lastY := math.Inf(1), math.Inf(1)
	for _, p := range s.Points {
		at := axes.Point(roc.Rate{P: p.PFC}, roc.Rate{P: p.PCC})
		x, y := share(f.X, at.X), share(f.Y, at.Y)
		if x >= 0 && x <= 1 && y >= 0 && y <= 1 && math.Hypot(x-lastX, y-lastY) >= 1.6/float64(n) {
			marks, lastX, lastY = append(marks, axes.Point(s.PFC(p.Mu), s.PCC(p.Mu))), x, y
		}
	}
	return marks
}

// Densities returns the predicted densities of Λ with the threshold between them and, over them, histograms of
// the real detector's scores in so many bins. Where there are both, the predicted ones are dashed.
func (r ROC) Densities(mu float64, bins int) figure.Figure {
	formula, evidence := r.Own().Analysis.Formula, r.Evidence()
	low, high := formula.Span()
	if evidence != nil && evidence.Len(0) > 0 {
		const outliers = 0.005
		low = min(low, evidence.Threshold(1-outliers))
		high = max(high, evidence.Threshold(outliers))
	}
	f := figure.Figure{Title: "Densities of Λ", X: figure.Axis{Label: "Λ", Min: min(low, mu), Max: max(high, mu)}}
	at := func(share float64) float64 { return f.X.Min + share*(f.X.Max-f.X.Min) }
	var measured []figure.Series
	for h, name := range slices.Backward([]string{"H₀", "H₁"}) {
		curve := figure.Series{Name: name, Colour: HypothesisColours[h]}
		for i := range curvePoints + 1 {
			x := at(float64(i) / curvePoints)
			curve.Points = append(curve.Points, figure.Point{X: x, Y: formula.Density(h, x)})
		}
		if evidence != nil && evidence.Len(h) > 0 {
			histogram := figure.Series{Name: name, Colour: HypothesisColours[h]}
			for i, density := range evidence.Density(h, f.X.Min, f.X.Max, bins) {
				histogram.Points = append(histogram.Points, figure.Point{X: at((float64(i) + 0.5) / float64(bins)), Y: density})
			}
			measured, curve.Name, curve.Mark = append(measured, histogram), "", figure.Dashed
		}
		f.Series = append(f.Series, curve)
	}
	f.Series, f.Y.Max = append(f.Series, measured...), math.SmallestNonzeroFloat32
	for _, series := range f.Series {
		for _, p := range series.Points {
			f.Y.Max = max(f.Y.Max, 1.05*p.Y)
		}
	}
	for i, series := range f.Series {
		// The flat feet of one density would hide the other's.
		low := func(p figure.Point) bool { return p.Y < f.Y.Max/200 }
		for len(series.Points) > 1 && low(series.Points[1]) {
			series.Points = series.Points[1:]
		}
		for n := len(series.Points); n > 1 && low(series.Points[n-2]); n-- {
			series.Points = series.Points[:n-1]
		}
		f.Series[i] = series
	}
	f.Series = append(f.Series, figure.Series{Colour: figure.Muted, Points: []figure.Point{{X: mu}, {X: mu, Y: f.Y.Max}}})
	return f
}

// HypothesisColours are those of H₀ and H₁ wherever both are drawn.
var HypothesisColours = [2]int{3, 2}
