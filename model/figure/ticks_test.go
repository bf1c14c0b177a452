package figure

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestTicksAreRound(t *testing.T) {
	for _, c := range []struct {
		scale     Scale
		low, high float64
		most      int
		want      string
	}{
		{Linear, 0, 1, 6, "0 0.2 0.4 0.6 0.8 1"},
		{Linear, 1, 0, 5, "0 0.5 1"},
		{Linear, -0.31, 0.3, 7, "-0.3 -0.2 -0.1 0 0.1 0.2 0.3"},
		{Linear, 0, 4e6, 3, "0 2e6 4e6"},
		{Linear, 3, 3, 5, "3"},
		{Linear, 0, math.Inf(1), 5, ""},
		{Linear, math.NaN(), 1, 5, ""},
		{Log, 1e-6, 1, 7, "1e-6 1e-5 1e-4 0.001 0.01 0.1 1"},
		{Log, 1e-9, 1, 4, "1e-9 1e-6 0.001 1"},
		{Log, 1, 20, 6, "1 2 5 10 20"},
		{Log, 3, 4, 3, "3 3.5 4"},
		{Log, 0, 1, 5, ""},
		{Normal, 0.001, 0.999, 9, "0.001 0.01 0.1 0.5 0.9 0.99 0.999"},
		{Normal, 0.5, 1, 5, ""},
	} {
		var labels []string
		for _, tick := range c.scale.Ticks(c.low, c.high, c.most) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("scale %d from %g to %g, at most %d: got %q, want %q", c.scale, c.low, c.high, c.most, got, c.want)
		}
	}
}

func TestTicksRiseWithinTheRangeAndSayTheirValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		scale, most := Scale(random.IntN(3)), 1+random.IntN(12)
		from := 10*random.Float64() - 8
		to := from + math.Pow(10, 3.8*random.Float64()-3)
		low, high := scale.Inverse(from), scale.Inverse(to)
		ticks := scale.Ticks(low, high, most)
		if len(ticks) > most || most >= 5 && len(ticks) < 2 && to < 4 {
			t.Fatalf("scale %d from %g to %g, at most %d: got %v", scale, low, high, most, ticks)
		}
		previous := from - 1e-6
		for _, tick := range ticks {
			said, err := strconv.ParseFloat(tick.Label, 64)
			at := scale.Forward(tick.Value)
			if err != nil || said != tick.Value || at <= previous || at > to+1e-6 {
				t.Fatalf("scale %d from %g to %g: got %v", scale, low, high, ticks)
			}
			previous = at
		}
	}
}
