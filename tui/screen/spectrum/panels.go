package spectrum

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"clutterlab/compute/clutter"
	"clutterlab/model/figure"
	"clutterlab/model/number"
	"clutterlab/model/report"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
)

// Panels puts the spectra and the equaliser over the bands and the cost, with the sample fields beside them.
func (s *Screen) Panels(area canvas.Rect) []desk.Panel {
	v := s.view.Value
	if v.Clutter == nil || s.view.Err != nil {
		return desk.Waiting(area, "Spectra", s.view.Err)
	}
	var line canvas.Rect
	if v.Nearest != "" {
		line, area = area.CutBottom(1)
	}
	left, right := area.CutLeft(desk.SettingsWidth(area))
	lower, upper := right.CutBottom(max(7, area.H*3/10))
	fields, spectra := upper.CutRight(max(min(upper.H-2, upper.W/3), len(" assumed ")) + 2)
	cost, bands := lower.CutRight(max(lower.W*2/5, 28))
	var equaliser, tails canvas.Rect
	const rowsOfSettings = 21
	if left.H >= rowsOfSettings+8 {
		equaliser, left = left.CutBottom(min(left.H-rowsOfSettings, max(lower.H, 12)))
	}
	if v.Tails != nil {
		tails, spectra = spectra.CutRight(spectra.W * 2 / 5)
		if spectra.W < 30 {
			spectra.W, tails, bands = spectra.W+tails.W, bands, canvas.Rect{}
		}
	}
	stale, marked := !s.view.Fresh(), s.withChosenBand(v.Spectra)
	panels := []desk.Panel{
		{Rect: spectra, Title: marked.Title, Figure: &marked, Stale: stale},
		{Rect: fields, Title: "Fields", Draw: v.drawFields, Lazy: true, Stale: stale},
		{Rect: bands, Title: v.Bands.Title, Figure: &v.Bands, Stale: stale},
		{Rect: cost, Title: "Cost of mismatch", Draw: v.drawCost, Stale: stale},
		desk.SettingsPanel(left),
		{Rect: equaliser, Title: "Equaliser", Remark: side.Choices[s.desk.Index(side)], Draw: s.drawEqualiser, Click: s.clickEqualiser},
	}
	if v.Tails != nil {
		panels = append(panels, desk.Panel{Rect: tails, Title: v.Tails.Title, Figure: v.Tails, Stale: stale},
			desk.Panel{Rect: line, Bare: true, Stale: stale, Draw: func(c canvas.Canvas) {
				c.Text(c.Text(1, 0, "Nearest: ", canvas.Ink(canvas.Muted)), 0, v.Nearest, canvas.Style{})
			}})
	}
	return panels
}

// chosenBand returns the band whose row is chosen, or -1.
func (s *Screen) chosenBand() int {
	for band := range clutter.Bands {
		if s.desk.Selected[s.desk.Screen] == s.bandKey(band) {
			return band
		}
	}
	return -1
}

// withChosenBand returns the spectra with the edges of the chosen band ruled.
func (s *Screen) withChosenBand(f figure.Figure) figure.Figure {
	band := s.chosenBand()
	if band < 0 {
		return f
	}
	lowest, highest, least, most := math.Inf(1), 0.0, math.Inf(1), 0.0
	for _, series := range f.Series {
		for _, p := range series.Points {
			lowest, highest, least, most = min(lowest, p.X), max(highest, p.X), min(least, p.Y), max(most, p.Y)
		}
	}
	edges := clutter.BandEdges()
	for _, edge := range edges[band : band+2] {
		x := min(max(edge, lowest), highest)
		rule := figure.Series{Mark: figure.Dashed, Colour: figure.Muted, Points: []figure.Point{{X: x, Y: least}, {X: x, Y: most}}}
		f.Series = slices.Concat([]figure.Series{rule}, f.Series)
	}
	return f
}

func (v view) drawFields(c canvas.Canvas) {
	names := []string{"true", "assumed"}
	if v.Tails != nil {
		names[0] = "real patch"
	}
	for i, name := range names {
		half := c.Bounds().Row(i, 2)
		if c.W > 3*c.H {
			half = c.Bounds().Column(i, 2)
		}
		v.fields[i].Captioned(c.Sub(half), name, canvas.Ink(canvas.Series(i)))
	}
}

func (v view) drawCost(c canvas.Canvas) {
	const roomy = 8
	if c.H >= roomy {
		c = c.Sub(c.Bounds().Inset(1, 1))
	}
	muted, middle := canvas.Ink(canvas.Muted), c.Sub(canvas.Rect{W: c.W - 8, H: c.H})
	middle.Right(0, "β₀²/γ₀", muted)
	c.Right(0, "P_CC", muted)
	for i, cost := range v.Costs {
		c.Text(0, i+1, cost.Name, canvas.Style{Ink: canvas.Series(cost.Colour), Bold: i == 0})
		middle.Right(i+1, number.Short(cost.Deflection), canvas.Style{})
		c.Right(i+1, number.Probability(cost.PCC), canvas.Style{})
	}
	y, notes := len(v.Costs)+1, []string{v.loss(), fmt.Sprintf("P_CC is the formula's at P_FC %g.", report.CostRate)}
	if c.H > y+2 {
		y++
	}
	if len(c.Wrap(strings.Join(notes, "\n"))) > c.H-y {
		notes[1] = fmt.Sprintf("At P_FC %g, by formula.", report.CostRate)
	}
	c.Paragraph(c.Paragraph(y, notes[0], canvas.Style{}), notes[1], muted)
}

// Measures returns how far the detector is from a matched one, in decibels.
func (s *Screen) Measures() map[string]float64 {
	v := s.view.Value
	if !s.view.Fresh() || v.matched() < 0 {
		return nil
	}
	return map[string]float64{"loss": v.decibels(v.Costs[0])}
}

func (v view) matched() int {
	return slices.IndexFunc(v.Costs, func(c report.Cost) bool { return c.Name == "matched" })
}

func (v view) decibels(c report.Cost) float64 {
	return 20 * math.Log10(v.Costs[v.matched()].Deflection/c.Deflection)
}

// loss compares the matched detector with the first that is not.
func (v view) loss() string {
	matched := v.matched()
	switch {
	case matched < 0:
		return "No matched norm exists."
	case len(v.Costs) < 2:
		return "Nothing is lost."
	}
	other := v.Costs[0]
	if matched == 0 {
		other = v.Costs[1]
	}
	decibels, name := v.decibels(other), strings.ToUpper(other.Name[:1])+other.Name[1:]
	switch {
	case math.IsNaN(decibels) || math.IsInf(decibels, 0):
		return "Nothing to compare."
	case decibels < -0.05:
		return fmt.Sprintf("%s gains %.1f dB.", name, -decibels)
	default:
		return fmt.Sprintf("%s loses %.1f dB.", name, math.Abs(decibels))
	}
}
