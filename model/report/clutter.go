package report

import (
	"context"
	"fmt"
	"math"

	"clutterlab/compute/clutter"
	"clutterlab/compute/grid"
	"clutterlab/model/figure"
	"clutterlab/model/number"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

// Clutter is a scenario's two spectra, and what they do to its detector.
type Clutter struct {
	Spectra figure.Figure
	// Bands is each band's share of β₀², in percent.
	Bands figure.Figure
	// Fields is the same draw from the true spectrum and from the assumed one.
	Fields [2]grid.Grid
	// Costs holds this detector's performance and then those of the matched and the Euclidean one, where they differ.
	Costs []Cost

	// For clutter fitted from frames: how heavy its tails are, and the nearest parametric model in words.
	Tails   *figure.Figure
	Nearest string
}

// Cost is how well a detector does in the true clutter, by the formula.
type Cost struct {
	Name   string
	Colour int
	// Deflection is β₀²/γ₀: the β that a matched detector would need to do as well.
	Deflection float64
	PCC        float64 // At CostRate.
}

// CostRate is the P_FC at which detectors are compared.
const CostRate = 0.01

// Spectra describes the clutter of a scenario.
func Spectra(ctx context.Context, lab *study.Lab, s scenario.Scenario) (*Clutter, error) {
	b := builder{ROC: ROC{Traces: Request{Scenario: s.Question()}.traces()}, ctx: ctx, lab: lab}
	if err := b.analyse(); err != nil {
		return nil, err
	}
	a := b.Own().Analysis
	explanation, err := a.Explain(ctx, 0)
	if err != nil {
		return nil, err
	}
	finite := clutter.Spectrum{Grid: a.Assumed.Map(func(v float64) float64 {
		if math.IsInf(v, 1) {
			return 0
		}
		return v
	})}
	c := &Clutter{
		Fields: [2]grid.Grid{a.Clutter.True.Draw(1), finite.Draw(1)},
		Spectra: figure.Figure{
			Title: "Spectra", X: figure.Axis{Label: "cycles a pixel", Scale: figure.Log}, Y: figure.Axis{Label: "λ", Scale: figure.Log},
			Series: []figure.Series{radial("true", ownColour, figure.Line, a.Clutter.True)},
		},
		Bands: figure.Figure{
			Title: "β₀² by band", X: figure.Axis{Label: "band"}, Y: figure.Axis{Label: "%"},
			Series: []figure.Series{{Mark: figure.Bars, Colour: matchedColour}},
		},
	}
	if s.Mismatched() {
		c.Spectra.Series = append(c.Spectra.Series, radial("assumed", euclideanColour, figure.Line, a.Assumed))
	} else {
		c.Spectra.Series[0].Name = "true = assumed"
	}
	for band, share := range explanation.BandShares {
		c.Bands.Series[0].Points = append(c.Bands.Series[0].Points, figure.Point{X: float64(band + 1), Y: 100 * share})
	}
	for _, t := range b.Traces {
		cost := Cost{Name: t.Name, Colour: t.Colour, PCC: t.Analysis.Formula.PCC(t.Analysis.Formula.Threshold(CostRate))}
		if beta := t.Analysis.Beta[0]; beta > 0 {
			cost.Deflection = beta * beta / t.Analysis.Gamma[0]
		}
		c.Costs = append(c.Costs, cost)
	}
	if a.Clutter.Real != nil {
		return c, c.describeReal(ctx, a)
	}
	return c, nil
}

func radial(name string, colour int, mark figure.Mark, s clutter.Spectrum) figure.Series {
	series := figure.Series{Name: name, Colour: colour, Mark: mark}
	series.Points = points(s.Radial())
	return series
}

func points(xs, ys []float64) []figure.Point {
	out := make([]figure.Point, len(xs))
	for i, x := range xs {
		out[i] = figure.Point{X: x, Y: ys[i]}
	}
	return out
}

func (c *Clutter) describeReal(ctx context.Context, a *study.Analysis) error {
	fit, err := a.Fit(ctx)
	if err != nil {
		return err
	}
	model := fit.Model
	model.Sigma *= math.Sqrt(a.Clutter.True.Variance() / a.Clutter.Real.Spectrum.Variance())
	nearest, err := model.Spectrum(a.Chip.H, a.Chip.W)
	if err != nil {
		return err
	}
	c.Fields[0] = a.Clutter.Real.Patch(0)
	c.Spectra.Series = append([]figure.Series{radial("nearest model", pinnedColour, figure.Dashed, nearest)}, c.Spectra.Series...)
	two := func(v float64) string { return number.Exact(number.Round(v, 2)) }
	c.Nearest = fmt.Sprintf("%s, σ %s", model.Kind, two(model.Sigma))
	if model.Kind != clutter.White {
		c.Nearest += ", length " + two(model.Length)
	}
	if model.Kind == clutter.PowerLaw {
		c.Nearest += ", exponent " + two(model.Exponent)
	}
	if model.Anisotropy > 1 {
		c.Nearest += fmt.Sprintf(", anisotropy %s at %.0f°", two(model.Anisotropy), model.Angle)
	}
	c.Nearest += fmt.Sprintf(", floor %s, within %s dB", two(model.Floor), two(fit.Decibels))
	c.Tails = &figure.Figure{
		Title: "Tails: kurtosis " + number.Exact(number.Round(fit.Tails.Kurtosis, 3)),
		X:     figure.Axis{Label: "σ"}, Y: figure.Axis{Label: "beyond", Scale: figure.Log, Min: 1e-6, Max: 1},
		Series: []figure.Series{
			{Name: "Gaussian", Colour: figure.Muted, Mark: figure.Dashed, Points: points(fit.Tails.Sigmas, fit.Tails.Gaussian)},
			{Name: "real", Colour: ownColour, Points: points(fit.Tails.Sigmas, fit.Tails.Measured)},
		},
	}
	return nil
}
