package export

import (
	"image/color"
	"math"
	"sync"

	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/vg"

	"clutterlab/model/figure"
)

const (
	shades         = 128
	stripWidth     = 10
	colourBarTicks = 7
	// seam is how far a cell reaches under the next, which would otherwise show a hairline between them.
	seam = 0.4
)

// heatColours run from dark violet through green to yellow, and brighten evenly, so they also read in grey.
var heatColours = sync.OnceValue(func() []color.Color {
	// The only error is for colours out of the order of their brightness.
	ramp, _ := moreland.NewLuminance([]color.Color{rgb(0x440a54), rgb(0x3d548a), rgb(0x2a8f8c), rgb(0x68c563), rgb(0xf5e42e)})
	return ramp.Palette(shades).Colors()
})

func valueSpan(heat *figure.Heat) figure.Span { return figure.Axis{}.Fit(heat.Values.Data) }

// colourBarWidth is the room that the colour bar needs, beyond the page's usual margin.
func colourBarWidth(heat *figure.Heat) vg.Length {
	return 3*gap + stripWidth + widest(ticksOf(valueSpan(heat), colourBarTicks)) + labelSize
}

// drawHeat draws the cells, of which those not yet known stay white, and the colour bar beside them.
func drawHeat(s surface, fr frame, heat *figure.Heat) {
	values, xs, ys := valueSpan(heat), fr.x.Scale.Edges(heat.X), fr.y.Scale.Edges(heat.Y)
	for j := range heat.Y {
		for i := range heat.X {
			a, b := fr.at(xs[i], ys[j]), fr.at(xs[i+1], ys[j+1])
			cell := vg.Rectangle{
				Min: fr.nearest(pt(min(a.X, b.X)-seam/2, min(a.Y, b.Y)-seam/2)),
				Max: fr.nearest(pt(max(a.X, b.X)+seam/2, max(a.Y, b.Y)+seam/2)),
			}
			if share := values.Share(heat.Values.At(j, i)); !math.IsNaN(share) && finite(cell.Size()) {
				fill(s, heatColours()[int(min(max(share*shades, 0), shades-1))], cell.Path())
			}
		}
	}
	strip := vg.Rectangle{Min: pt(fr.Max.X+2*gap, fr.Min.Y), Max: pt(fr.Max.X+2*gap+stripWidth, fr.Max.Y)}
	height := strip.Size().Y
	for i, colour := range heatColours() {
		fill(s, colour, vg.Rectangle{Min: strip.Min.Add(pt(0, height*vg.Length(i)/shades)), Max: strip.Max}.Path())
	}
	axisPen.stroke(s, strip.Path())
	for _, t := range ticksOf(values, colourBarTicks) {
		at := pt(strip.Max.X, strip.Min.Y+t.share*height)
		axisPen.stroke(s, polyline(at, at.Add(pt(tickLength, 0))))
		t.label.draw(s, at.Add(pt(gap, 0)), leftAligned)
	}
	typeset(heat.Label, labelSize, height).drawUpwards(s, pt(pageWidth-margin-labelSize/2, strip.Min.Y+height/2))
}
