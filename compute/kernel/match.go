package kernel

import "math"

// Match scores candidates from their inner products with some data. Each candidate has a linear term and Squares
// squared ones, and a twin. A term comes as an even and an odd part: their sum for the candidate, and their
// difference for the twin. The score is Bias + Gain × the linear term + the sum of the squares of the others.
type Match struct {
	Count, Squares int
	Gain           float32
	Bias           []float32 // Pad(Count) long
}

// Score scores each row of x + y. The first half of a row holds even parts and the second odd ones, with term k of
// candidate j at k×Count + j; the linear term is the first. The Data of x and y extend Lanes past their last row.
// scores has 2×Pad(Count) columns, half for the candidates and half for the twins, and peaks gets the greatest of
// each. The values of the columns that pad are undefined. Every ColStride is 1.
func (m Match) Score(scores Matrix, peaks []float32, x, y Matrix) {
	width, half := Pad(m.Count), x.Cols/2
	roomy := func(a Matrix) bool {
		a.Cols += Lanes
		return a.Rows == scores.Rows && a.Cols == x.Cols+Lanes && a.ColStride == 1 && a.fits()
	}
	if m.Count < 1 || m.Squares < 0 || half < m.Count*(m.Squares+1) || len(m.Bias) < width || !roomy(x) || !roomy(y) ||
		scores.Rows < 1 || scores.Cols != 2*width || scores.ColStride != 1 || !scores.fits() || len(peaks) < 2*width {
		panic(badShapes)
	}
	for j := range 2 * width {
		peaks[j] = float32(math.Inf(-1))
	}
	vector := matchers[active]
	if vector.run == nil {
		m.scorePlain(&scores, peaks, &x, &y)
		return
	}
	for j := 0; j < m.Count; j += vector.lanes {
		vector.run(&scores.Data[j], &peaks[j], &m.Bias[j], &x.Data[j], &y.Data[j], &m.Gain,
			scores.Rows, m.Squares, 4*m.Count, 4*half, 4*width, 4*scores.RowStride, 4*x.RowStride, 4*y.RowStride)
	}
}

// matcher is a kernel that scores one register of candidates in every row. Its distances are in bytes.
type matcher struct {
	lanes int
	run   func(scores, peaks, bias, x, y, gain *float32, rows, squares, term, odd, twin, scoresRow, xRow, yRow int)
}

func (m Match) scorePlain(scores *Matrix, peaks []float32, x, y *Matrix) {
	width, half := scores.Cols/2, x.Cols/2
	for i := range scores.Rows {
		xs, ys, out := x.row(i), y.row(i), scores.row(i)
		for j := range m.Count {
			even, odd := xs[j]+ys[j], xs[half+j]+ys[half+j]
			own, twin := m.Bias[j]+m.Gain*(even+odd), m.Bias[j]+m.Gain*(even-odd)
			for at := j + m.Count; at < m.Count*(m.Squares+1); at += m.Count {
				even, odd = xs[at]+ys[at], xs[half+at]+ys[half+at]
				own, twin = own+(even+odd)*(even+odd), twin+(even-odd)*(even-odd)
			}
			out[j], out[width+j] = own, twin
			peaks[j], peaks[width+j] = max(peaks[j], own), max(peaks[width+j], twin)
		}
	}
}
