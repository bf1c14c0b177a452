package plot

import (
	"math"
	"strings"
	"testing"

	"clutterlab/compute/grid"
	"clutterlab/model/figure"
	"clutterlab/tui/canvas"
)

func TestAMapShowsEachValueInItsPlace(t *testing.T) {
	values := grid.New(2, 2)
	copy(values.Data, []float64{0.25, 0.5, 0.75, math.NaN()})
	f := figure.Figure{Heat: &figure.Heat{X: []float64{1, 2}, Y: []float64{1, 2}, Values: values}}
	c := canvas.New(25, 5, canvas.Look{ASCII: true})
	DrawMap(c, f, []float64{0, 1})
	lines := strings.Split(c.String(), "\n")
	if bar := lines[0]; !strings.HasPrefix(bar, " 0.00 .") || !strings.HasSuffix(bar, "% 1.00") {
		t.Errorf("the scale is %q, want it from 0 to 1", bar)
	}
	if lines[1] != "|****0.75****" || lines[2] != "|----0.25----++++0.50++++" {
		t.Errorf("the map is\n%s", c)
	}
}
