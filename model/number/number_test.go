package number

import "testing"

func TestFormats(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Short(3), "3.000"}, {Short(9.99996), "10.00"}, {Short(-12.5), "-12.50"}, {Short(1.23e-5), "1.2e-5"}, {Short(0), "0"},
		{Probability(0.06681), "0.0668"}, {Probability(1.1286e-19), "1.1e-19"}, {Probability(1), "1.0000"},
		{Exact(1.0 / 3), "0.3333333333333333"}, {Exact(1e-7), "1e-7"}, {Exact(20000), "20000"},
		{Count(999), "999"}, {Count(1234567), "1,234,567"}, {Count(-123), "-123"},
		{Exact(StepFrom(0.3, 0.1, 1)), "0.4"}, {Exact(StepFrom(0.34, 0.1, -1)), "0.3"}, {Exact(StepFrom(0.1, 0.1, -1)), "0"},
		{Exact(RoundStep(0.07)), "0.05"}, {Exact(RoundStep(19)), "10"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}
