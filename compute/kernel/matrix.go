package kernel

import "unsafe"

// Lanes is the number of values in the widest register. Widths that are multiples of it run fastest.
const Lanes = 16

// Pad rounds n up to a multiple of Lanes.
func Pad(n int) int { return (n + Lanes - 1) / Lanes * Lanes }

// Floats returns n zeros that start on a cache line, so that no load of a register straddles two.
func Floats(n int) []float32 {
	data := make([]float32, n+Lanes)
	skip := int(-uintptr(unsafe.Pointer(&data[0])) / 4 % Lanes)
	return data[skip : skip+n : skip+n]
}

// Matrix is a view of Data, with element (i, j) at Data[i*RowStride+j*ColStride].
// Strides are not negative. The elements of a matrix that is only read may overlap.
type Matrix struct {
	Data                 []float32
	Rows, Cols           int
	RowStride, ColStride int
}

// Dense views data as a row-major matrix with no gaps.
func Dense(data []float32, rows, cols int) Matrix { return Strided(data, rows, cols, cols) }

// Strided views data as a row-major matrix whose rows start stride values apart.
func Strided(data []float32, rows, cols, stride int) Matrix {
	return Matrix{Data: data, Rows: rows, Cols: cols, RowStride: stride, ColStride: 1}
}

// At returns element (i, j).
func (m Matrix) At(i, j int) float32 { return m.Data[i*m.RowStride+j*m.ColStride] }

// T returns the transpose, as a view.
func (m Matrix) T() Matrix {
	return Matrix{Data: m.Data, Rows: m.Cols, Cols: m.Rows, RowStride: m.ColStride, ColStride: m.RowStride}
}

// Slice returns the view of rows × cols elements that starts at (i, j).
func (m Matrix) Slice(i, j, rows, cols int) Matrix {
	m.Data = m.Data[min(i*m.RowStride+j*m.ColStride, len(m.Data)):]
	m.Rows, m.Cols = rows, cols
	return m
}

// row returns row i of a matrix whose ColStride is 1.
func (m *Matrix) row(i int) []float32 { return m.Data[i*m.RowStride:][:m.Cols] }

// fits reports whether every element of a matrix that is not empty lies inside Data.
func (m *Matrix) fits() bool {
	return m.RowStride|m.ColStride >= 0 && (m.Rows-1)*m.RowStride+(m.Cols-1)*m.ColStride < len(m.Data)
}
