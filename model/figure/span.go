package figure

import "math"

// Span is the stretch of a scale that an axis shows. Low and High are finite positions on the scale, and Low < High.
type Span struct {
	Scale     Scale
	Low, High float64
}

// Share returns how far along the span a value lies: 0 at its low end and 1 at its high end.
func (s Span) Share(v float64) float64 { return (s.Scale.Forward(v) - s.Low) / (s.High - s.Low) }

// Value is the inverse of Share.
func (s Span) Value(share float64) float64 { return s.Scale.Inverse(s.Low + share*(s.High-s.Low)) }

// Ticks returns at most so many round values on the span.
func (s Span) Ticks(most int) []Tick { return s.Scale.Ticks(s.Value(-slack), s.Value(1+slack), most) }

// Fit returns the span of the axis's stated range, or else of the values that are finite on its scale.
// The values also stand in for a stated end that is not, such as 0 on a log scale.
func (a Axis) Fit(values []float64) Span {
	const farthest = 1e300 // So that the length of a span is finite.
	s := Span{a.Scale, math.Inf(1), math.Inf(-1)}
	for _, v := range values {
		if position := a.Scale.Forward(v); Finite(position) {
			s.Low, s.High = min(s.Low, position), max(s.High, position)
		}
	}
	if low := a.Scale.Forward(min(a.Min, a.Max)); a.Min != a.Max && Finite(low) {
		s.Low, s.High = low, max(s.High, low)
	}
	if high := a.Scale.Forward(max(a.Min, a.Max)); a.Min != a.Max && Finite(high) {
		s.Low, s.High = min(s.Low, high), high
	}
	if s.Low > s.High {
		s.Low, s.High = 0, 1
	}
	s.Low, s.High = min(max(s.Low, -farthest), farthest), min(max(s.High, -farthest), farthest)
	if size := max(math.Abs(s.Low), math.Abs(s.High)); s.High-s.Low <= slack*size {
		s.Low, s.High = s.Low-max(size/10, 0.1), s.High+max(size/10, 0.1)
	}
	return s
}

// Spans returns what each axis shows: its stated range, or else every point, interval, bar and cell.
func (f Figure) Spans() (x, y Span) {
	var xs, ys []float64
	for _, s := range f.Series {
		for _, p := range s.Points {
			xs, ys = append(xs, p.X), append(ys, p.Y)
			if HasWidth(p.XInterval) {
				xs = append(xs, p.XInterval[:]...)
			}
			if HasWidth(p.YInterval) {
				ys = append(ys, p.YInterval[:]...)
			}
		}
		if s.Mark == Bars {
			xs, ys = append(xs, f.X.Scale.Edges(s.Xs())...), append(ys, 0)
		}
	}
	if f.Heat != nil {
		xs, ys = append(xs, f.X.Scale.Edges(f.Heat.X)...), append(ys, f.Y.Scale.Edges(f.Heat.Y)...)
	}
	return f.X.Fit(xs), f.Y.Fit(ys)
}

// HasWidth reports whether an interval is one to draw.
func HasWidth(interval [2]float64) bool { return interval[0] < interval[1] }

// Xs returns the X of each point.
func (s Series) Xs() []float64 {
	xs := make([]float64, len(s.Points))
	for i, p := range s.Points {
		xs[i] = p.X
	}
	return xs
}

// Edges returns the n+1 edges of bars or cells with n ordered centres: half way between them on the scale, and as
// far again at the ends. A lone cell is 1 wide on the scale.
func (s Scale) Edges(centres []float64) []float64 {
	n := len(centres)
	if n == 0 {
		return nil
	}
	at := func(i int) float64 { return s.Forward(centres[i]) }
	if n == 1 {
		return []float64{s.Inverse(at(0) - 0.5), s.Inverse(at(0) + 0.5)}
	}
	edges := []float64{s.Inverse(1.5*at(0) - 0.5*at(1))}
	for i := 1; i < n; i++ {
		edges = append(edges, s.Inverse((at(i-1)+at(i))/2))
	}
	return append(edges, s.Inverse(1.5*at(n-1)-0.5*at(n-2)))
}
