package raster

import "clutterlab/compute/grid"

// Orientation is the EXIF and TIFF code, 1 to 8, for how an image is stored. Any other value means upright.
type Orientation int

// Transposed is the orientation of an array stored column by column.
const Transposed Orientation = 5

// Sideways reports whether the stored image's rows are the upright image's columns.
func (o Orientation) Sideways() bool { return 5 <= o && o <= 8 }

// mirrors reports which axes run backwards, once a sideways image has been transposed.
func (o Orientation) mirrors() (x, y bool) {
	return o == 2 || o == 3 || o == 6 || o == 7, o == 3 || o == 4 || o == 7 || o == 8
}

// Size returns the upright size of an image stored as h×w.
func (o Orientation) Size(h, w int) (uprightH, uprightW int) {
	if o.Sideways() {
		return w, h
	}
	return h, w
}

// Upright returns the stored image as it is meant to be seen.
func (o Orientation) Upright(stored grid.Grid) grid.Grid {
	mirrorX, mirrorY := o.mirrors()
	if !mirrorX && !mirrorY && !o.Sideways() {
		return stored
	}
	out := grid.New(o.Size(stored.H, stored.W))
	start, stepX, stepY := 0, 1, stored.W
	if o.Sideways() {
		stepX, stepY = stepY, stepX
	}
	if mirrorX {
		start, stepX = start+(out.W-1)*stepX, -stepX
	}
	if mirrorY {
		start, stepY = start+(out.H-1)*stepY, -stepY
	}
	for y := range out.H {
		row := out.Row(y)
		for x := range row {
			row[x] = stored.Data[start+y*stepY+x*stepX]
		}
	}
	return out
}

// UprightBox returns where a box on the stored image lies on the upright one, which is h×w.
func (o Orientation) UprightBox(b grid.Box, h, w int) grid.Box {
	if o.Sideways() {
		b = grid.Box{Left: b.Top, Top: b.Left, Right: b.Bottom, Bottom: b.Right}
	}
	mirrorX, mirrorY := o.mirrors()
	if mirrorX {
		b.Left, b.Right = float64(w)-b.Right, float64(w)-b.Left
	}
	if mirrorY {
		b.Top, b.Bottom = float64(h)-b.Bottom, float64(h)-b.Top
	}
	return b
}
