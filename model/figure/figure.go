// Package figure describes a plot once, for the terminal to draw and for export as CSV, PNG, SVG or PDF.
package figure

import "clutterlab/compute/grid"

// Figure is a set of curves or a heat map on two axes, or else a sheet of pictures.
type Figure struct {
	Title  string
	X, Y   Axis
	Series []Series
	Heat   *Heat
	Tiles  []Tile
}

// Tile is a captioned picture, black at Low and white at High.
type Tile struct {
	Caption   string
	Image     grid.Grid
	Low, High float64
}

// Axis is one direction of a figure. If Min equals Max, the axis fits the data.
type Axis struct {
	Label    string
	Scale    Scale
	Min, Max float64
}

// Series is one named set of points. Those with no name stay out of the legend.
type Series struct {
	Name   string
	Mark   Mark
	Colour int // An index into the palette, which repeats; or Muted.
	Points []Point
}

// Muted is the colour of a reference line.
const Muted = -1

// Point is a pair of values, each with an interval that is drawn if it has any width.
// A point that is not finite on its scale breaks a line.
type Point struct {
	X, Y                 float64
	XInterval, YInterval [2]float64
}

// Mark is how a series is drawn.
type Mark int

// The marks.
const (
	Line Mark = iota
	Dashed
	Dots // Separate markers, for measured values.
	Bars // From the bottom of the plot up to each point.
)

// Heat is a value over both axes: Values.At(j, i) belongs to X[i] and Y[j]. NaN is a value not yet known.
type Heat struct {
	Label  string
	X, Y   []float64
	Values grid.Grid
}
