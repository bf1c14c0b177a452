package plot_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"clutterlab/model/figure"
	"clutterlab/tui/canvas"
	"clutterlab/tui/plot"
)

func TestAMarkerLiesWhereTheAxesSay(t *testing.T) {
	for _, scale := range []figure.Scale{figure.Linear, figure.Log, figure.Normal} {
		axis := figure.Axis{Label: "p", Scale: scale, Min: 1e-4, Max: 0.9}
		c := canvas.New(60, 20, canvas.Look{ASCII: true})
		frame := plot.Draw(c, figure.Figure{X: axis, Y: axis, Series: []figure.Series{{Mark: figure.Dots, Points: []figure.Point{{X: 0.2, Y: 0.05}}}}})
		before, _, _ := strings.Cut(c.String(), "@")
		column, row := len(before)-strings.LastIndex(before, "\n")-1, strings.Count(before, "\n")
		if !(frame.X(column-1) < 0.2 && 0.2 < frame.X(column+1) && frame.Y(row+1) < 0.05 && 0.05 < frame.Y(row-1)) {
			t.Errorf("scale %d: (0.2, 0.05) is drawn at (%g, %g)", scale, frame.X(column), frame.Y(row))
		}
	}
}

func TestAnyPointsOnAnySizeStayInside(t *testing.T) {
	value := rapid.SampledFrom([]float64{0, 1, -1, 0.5, 1e-300, 1e300, -1e308, math.NaN(), math.Inf(1), math.Inf(-1)})
	rapid.Check(t, func(t *rapid.T) {
		series := figure.Series{Name: "a", Mark: figure.Mark(rapid.IntRange(0, 3).Draw(t, "mark"))}
		for range rapid.IntRange(0, 4).Draw(t, "points") {
			series.Points = append(series.Points, figure.Point{
				X: value.Draw(t, "x"), Y: value.Draw(t, "y"), YInterval: [2]float64{value.Draw(t, "low"), value.Draw(t, "high")},
			})
		}
		axis := figure.Axis{Label: "v", Scale: figure.Scale(rapid.IntRange(0, 2).Draw(t, "scale")), Max: float64(rapid.IntRange(0, 1).Draw(t, "max"))}
		c := canvas.New(40, 20, canvas.Look{})
		window := canvas.Rect{X: 1, Y: 1, W: rapid.IntRange(0, 38).Draw(t, "w"), H: rapid.IntRange(0, 18).Draw(t, "h")}
		plot.Draw(c.Sub(window), figure.Figure{X: axis, Y: axis, Series: []figure.Series{series}})
		for i := range c.W * c.H {
			if x, y := i%c.W, i/c.W; !window.Contains(x, y) && !c.Blank(x, y) {
				t.Fatalf("drew outside, at (%d, %d)", x, y)
			}
		}
	})
}
