package picture

import (
	"math"
	"slices"

	"clutterlab/compute/grid"
	"clutterlab/model/figure"
	"clutterlab/tui/canvas"
)

// Of returns the picture on a figure's tile.
func Of(t figure.Tile) Picture { return Picture{t.Image, t.Low, t.High} }

// Tile lays out n captioned pictures of one shape in an area, as large as they all fit. It lays out fewer
// where they would be less than least columns wide.
func Tile(area canvas.Rect, shape grid.Grid, n, least int) []canvas.Rect {
	for width := area.W; width > 0; width-- {
		// A cell has a column for the gap and a row for the caption.
		w, h := width+1, (width*shape.H/shape.W+1)/2+1
		columns, rows := (area.W+1)/w, area.H/h
		if columns*rows < n && (width > least || columns*rows == 0) {
			continue
		}
		n = min(n, columns*rows)
		if n == 0 {
			break
		}
		rows = (n + columns - 1) / columns
		columns = (n + rows - 1) / rows
		cells, block := make([]canvas.Rect, n), area.Centred(area.W, rows*h)
		block.W++
		for i := range cells {
			column := block.Column(i%columns, columns)
			cells[i] = canvas.Rect{X: column.X, Y: block.Y + i/columns*h, W: block.W/columns - 1, H: h}
		}
		return cells
	}
	return nil
}

// Trim returns pictures of one size without the margin that is nearly zero in all of the first few,
// so that a small target on a large chip gets the room.
func Trim(pictures []Picture, judged int) []Picture {
	const faint = 0.05
	if len(pictures) == 0 {
		return nil
	}
	h, w := pictures[0].Image.H, pictures[0].Image.W
	dy, dx := (h-1)/2, (w-1)/2
	for _, p := range pictures[:judged] {
		for i, v := range p.Image.Data {
			if y, x := i/w, i%w; math.Abs(v) > faint*max(p.High, -p.Low) {
				dy, dx = min(dy, y-1, h-2-y), min(dx, x-1, w-2-x)
			}
		}
	}
	dy, dx = max(dy, 0), max(dx, 0)
	trimmed := slices.Clone(pictures)
	for i, p := range pictures {
		trimmed[i].Image = p.Image.Crop(dy, dx, h-2*dy, w-2*dx)
	}
	return trimmed
}
