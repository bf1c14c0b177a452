package canvas

// Rect is a block of cells. Its methods never return a negative size.
type Rect struct {
	X, Y, W, H int
}

// CutTop splits r below its first n rows.
func (r Rect) CutTop(n int) (top, rest Rect) {
	n = max(min(n, r.H), 0)
	return Rect{r.X, r.Y, r.W, n}, Rect{r.X, r.Y + n, r.W, r.H - n}
}

// CutBottom splits r above its last n rows.
func (r Rect) CutBottom(n int) (bottom, rest Rect) {
	rest, bottom = r.CutTop(r.H - n)
	return bottom, rest
}

// CutLeft splits r after its first n columns.
func (r Rect) CutLeft(n int) (left, rest Rect) {
	n = max(min(n, r.W), 0)
	return Rect{r.X, r.Y, n, r.H}, Rect{r.X + n, r.Y, r.W - n, r.H}
}

// CutRight splits r before its last n columns.
func (r Rect) CutRight(n int) (right, rest Rect) {
	rest, right = r.CutLeft(r.W - n)
	return right, rest
}

// Column returns the ith of n equal columns.
func (r Rect) Column(i, n int) Rect {
	return Rect{r.X + r.W*i/n, r.Y, r.W*(i+1)/n - r.W*i/n, r.H}
}

// Row returns the ith of n equal rows.
func (r Rect) Row(i, n int) Rect {
	return Rect{r.X, r.Y + r.H*i/n, r.W, r.H*(i+1)/n - r.H*i/n}
}

// Inset returns r less dx columns on each side and dy rows above and below.
func (r Rect) Inset(dx, dy int) Rect {
	return Rect{r.X + dx, r.Y + dy, max(r.W-2*dx, 0), max(r.H-2*dy, 0)}
}

// Centred returns a block of at most w×h in the middle of r.
func (r Rect) Centred(w, h int) Rect {
	w, h = max(min(w, r.W), 0), max(min(h, r.H), 0)
	return Rect{r.X + (r.W-w)/2, r.Y + (r.H-h)/2, w, h}
}

// Contains reports whether a cell lies in r.
func (r Rect) Contains(x, y int) bool {
	return r.X <= x && x < r.X+r.W && r.Y <= y && y < r.Y+r.H
}
