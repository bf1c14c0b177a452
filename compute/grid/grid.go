// Package grid holds the two-dimensional arrays that the rest of compute works on: images, templates and spectra.
package grid

import "slices"

// Grid is an H×W array in row-major order, with row 0 at the top. Copies of a Grid share their values.
type Grid struct {
	H, W int
	Data []float64
}

// New returns an h×w grid of zeros.
func New(h, w int) Grid {
	return Grid{H: h, W: w, Data: make([]float64, h*w)}
}

// FromFunc returns the h×w grid whose value at row y and column x is f(y, x).
func FromFunc(h, w int, f func(y, x int) float64) Grid {
	g := New(h, w)
	for y := range h {
		for x := range w {
			g.Data[y*w+x] = f(y, x)
		}
	}
	return g
}

// At returns the value at row y and column x.
func (g Grid) At(y, x int) float64 { return g.Data[y*g.W+x] }

// Set stores v at row y and column x.
func (g Grid) Set(y, x int, v float64) { g.Data[y*g.W+x] = v }

// Row returns row y, sharing its values.
func (g Grid) Row(y int) []float64 { return g.Data[y*g.W : (y+1)*g.W] }

// Clone returns a copy that shares nothing with g.
func (g Grid) Clone() Grid { return Grid{H: g.H, W: g.W, Data: slices.Clone(g.Data)} }

// Map returns the grid of f applied to each value.
func (g Grid) Map(f func(float64) float64) Grid {
	out := New(g.H, g.W)
	for i, v := range g.Data {
		out.Data[i] = f(v)
	}
	return out
}

// Crop returns a copy of the h×w window whose top left corner is at row y and column x.
// Any part of the window that lies outside g is zero.
func (g Grid) Crop(y, x, h, w int) Grid {
	out := New(h, w)
	left, right := max(x, 0), min(x+w, g.W)
	for row := max(y, 0); row < min(y+h, g.H) && left < right; row++ {
		copy(out.Row(row - y)[left-x:], g.Row(row)[left:right])
	}
	return out
}
