package report

import (
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/glrt"
	"clutterlab/model/figure"
	"clutterlab/model/number"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

// Templates is why a scenario's two targets are as near as they are, with each in turn as the truth.
type Templates struct {
	*study.Analysis
	Explanations [2]*glrt.Explanation
	ByAngle      figure.Figure
	ByComponents figure.Figure
}

// leastComponentsShown is how far β is followed past the components that the scenario fits.
const leastComponentsShown = 12

// Compare explains the separation of a scenario's targets. It first hands watch the result with β against only
// the components that are fitted, since following it further takes another search.
func Compare(ctx context.Context, lab *study.Lab, s scenario.Scenario, watch func(Templates)) (Templates, error) {
	t := Templates{ByAngle: figure.Figure{
		Title: "β against angle", X: figure.Axis{Label: "degrees", Max: 360}, Y: figure.Axis{Label: "β"},
	}}
	var err error
	if t.Analysis, t.Explanations, err = explain(ctx, lab, s); err != nil {
		return t, err
	}
	for h, e := range slices.Backward(t.Explanations[:]) {
		series := betaSeries(h, points(e.Degrees, e.ByAngle))
		const enoughForACurve = 8
		if series.Points = append(series.Points, figure.Point{X: 360, Y: e.ByAngle[0]}); len(e.Degrees) < enoughForACurve {
			series.Mark = figure.Dots
		}
		t.ByAngle.Series = append(t.ByAngle.Series, series)
	}
	t.ByAngle.Series = append(t.ByAngle.Series,
		cursor(t.Nearest[1].Degrees, t.Beta[1], 1), cursor(t.Nearest[0].Degrees, t.Beta[0], 0))
	further := s
	further.Components = max(s.Components, leastComponentsShown)
	for h, target := range t.Targets {
		if s.H[h].Signatures != "" {
			further.Components = min(further.Components, len(target.Basis))
		}
	}
	further.Components = min(further.Components, max(len(t.Targets[0].Basis), len(t.Targets[1].Basis)))
	t.ByComponents = t.byComponents(t.Explanations, further.Components)
	if further.Components <= s.Components {
		return t, nil
	}
	watch(t)
	Linger(ctx)
	// A search that is past the limits only leaves the curve short.
	if _, explanations, err := explain(ctx, lab, further); err == nil {
		t.ByComponents = t.byComponents(explanations, further.Components)
	}
	return t, ctx.Err()
}

func explain(ctx context.Context, lab *study.Lab, s scenario.Scenario) (a *study.Analysis, e [2]*glrt.Explanation, err error) {
	a, err = lab.Analyse(ctx, s)
	for h := 0; h < len(e) && err == nil; h++ {
		e[h], err = a.Explain(ctx, h)
	}
	return a, e, err
}

func (t Templates) byComponents(explanations [2]*glrt.Explanation, most int) figure.Figure {
	f := figure.Figure{
		Title: "β against components", X: figure.Axis{Label: "K", Max: float64(max(most, 1))}, Y: figure.Axis{Label: "β"},
	}
	for h, e := range slices.Backward(explanations[:]) {
		series := betaSeries(h, nil)
		for k, beta := range e.ByComponents {
			series.Points = append(series.Points, figure.Point{X: float64(k), Y: beta})
		}
		f.Series = append(f.Series, series)
	}
	fitted := float64(min(t.Scenario().Components, most))
	f.Series = append(f.Series, cursor(fitted, t.Beta[1], 1), cursor(fitted, t.Beta[0], 0))
	return f
}

// Template returns a target's template as a picture.
func Template(t *study.Target) figure.Tile {
	return figure.Tile{Caption: "template", Image: t.Template, Low: slices.Min(t.Template.Data), High: slices.Max(t.Template.Data)}
}

// Components returns a target's basis as pictures with zero at mid grey, each with its share of the variance.
func Components(t *study.Target) []figure.Tile {
	tiles := make([]figure.Tile, len(t.Basis))
	for i, vector := range t.Basis {
		peak := floats.Norm(vector.Data, math.Inf(1))
		tiles[i] = figure.Tile{Caption: strconv.Itoa(i + 1), Image: vector, Low: -peak, High: peak}
		if t.Shares != nil {
			tiles[i].Caption += ": " + number.Exact(number.Round(100*t.Shares[i], 2)) + "%"
		}
	}
	return tiles
}

func betaSeries(h int, points []figure.Point) figure.Series {
	return figure.Series{Name: []string{"β₀", "β₁"}[h], Colour: HypothesisColours[h], Points: points}
}

func cursor(x, y float64, h int) figure.Series {
	return figure.Series{Mark: figure.Dots, Colour: HypothesisColours[h], Points: []figure.Point{{X: x, Y: y}}}
}
