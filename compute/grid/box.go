package grid

// Box is a rectangle on an image, in pixels from its top left corner: x runs right and y runs down.
type Box struct {
	Left, Top, Right, Bottom float64
}

// Centre returns the middle of the box.
func (b Box) Centre() (x, y float64) { return (b.Left + b.Right) / 2, (b.Top + b.Bottom) / 2 }

// Contains reports whether a point lies in the box or on its edge.
func (b Box) Contains(x, y float64) bool {
	return b.Left <= x && x <= b.Right && b.Top <= y && y <= b.Bottom
}

// Overlaps reports whether two boxes share a point.
func (b Box) Overlaps(o Box) bool {
	return b.Left <= o.Right && o.Left <= b.Right && b.Top <= o.Bottom && o.Top <= b.Bottom
}
