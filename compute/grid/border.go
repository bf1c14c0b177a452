package grid

import "slices"

// Border returns the values of the edge pixels, each once.
func (g Grid) Border() []float64 {
	var edge []float64
	for y := range g.H {
		if row := g.Row(y); y == 0 || y == g.H-1 || g.W <= 2 {
			edge = append(edge, row...)
		} else {
			edge = append(edge, row[0], row[g.W-1])
		}
	}
	return edge
}

// BorderLevel returns the median of the edge pixels: the level of a chip's background. g is not empty.
func (g Grid) BorderLevel() float64 {
	edge := g.Border()
	slices.Sort(edge)
	return (edge[(len(edge)-1)/2] + edge[len(edge)/2]) / 2
}
