package plot

import (
	"math"
	"strconv"

	"clutterlab/model/figure"
	"clutterlab/tui/canvas"
	"clutterlab/tui/picture"
)

func heatLook(look canvas.Look) canvas.Look {
	look.Map = canvas.Ember
	return look
}

func drawHeat(c canvas.Canvas, frame Frame, heat *figure.Heat) {
	if len(heat.Values.Data) == 0 {
		return
	}
	values := figure.Axis{}.Fit(heat.Values.Data)
	for y := range c.H {
		row := heat.Values.Row(nearest(heat.Y, frame.Y(frame.Rect.Y+y)))
		for x := range c.W {
			if v := row[nearest(heat.X, frame.X(frame.Rect.X+x))]; !math.IsNaN(v) {
				glyph, style := picture.Swatch(heatLook(c.Look), values.Share(v))
				c.Set(x, y, glyph, style)
			}
		}
	}
}

func nearest(centres []float64, v float64) int {
	best := 0
	for i, centre := range centres {
		if math.Abs(centre-v) < math.Abs(centres[best]-v) {
			best = i
		}
	}
	return best
}

func drawColourBar(c canvas.Canvas, heat *figure.Heat) {
	const width = 16
	values := figure.Axis{}.Fit(heat.Values.Data)
	x := c.Text(1, 0, heat.Label+"  ", canvas.Style{})
	x = c.Text(x, 0, strconv.FormatFloat(values.Low, 'g', 3, 64)+" ", canvas.Ink(canvas.Muted))
	for i := range width {
		glyph, style := picture.Swatch(heatLook(c.Look), float64(i)/(width-1))
		c.Set(x+i, 0, glyph, style)
	}
	c.Text(x+width, 0, " "+strconv.FormatFloat(values.High, 'g', 3, 64), canvas.Ink(canvas.Muted))
}
