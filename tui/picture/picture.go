// Package picture draws images in half blocks, or in shaded characters where there is too little colour.
package picture

import (
	"math"
	"slices"

	"clutterlab/compute/grid"
	"clutterlab/tui/canvas"
)

// Picture is an image, and the values that are drawn coldest and hottest.
type Picture struct {
	Image     grid.Grid
	Low, High float64
}

// New returns a picture stretched so that a few dead or glaring pixels do not take its contrast.
func New(image grid.Grid) Picture { return Alike(image)[0] }

// Alike returns pictures that share one stretch, so that they can be compared.
func Alike(images ...grid.Grid) []Picture {
	const samples, clipped = 2048, 0.002
	var values []float64
	for _, image := range images {
		// An odd stride does not follow one column down an image of the usual even width.
		for i, stride := 0, len(image.Data)/samples|1; i < len(image.Data); i += stride {
			if v := image.Data[i]; !math.IsNaN(v) && !math.IsInf(v, 0) {
				values = append(values, v)
			}
		}
	}
	var low, high float64
	if n := len(values); n > 0 {
		slices.Sort(values)
		skip := min(int(math.Ceil(clipped*float64(n))), n/32)
		if low, high = values[skip], values[n-1-skip]; low == high {
			low, high = values[0], values[n-1]
		}
	}
	pictures := make([]Picture, len(images))
	for i, image := range images {
		pictures[i] = Picture{image, low, high}
	}
	return pictures
}

// Signed returns a picture with zero in the middle of its range, for residuals, components and filters.
func Signed(image grid.Grid) Picture {
	p := New(image)
	p.High = max(p.High, -p.Low)
	p.Low = -p.High
	return p
}

// Placement is where a picture was drawn.
type Placement struct {
	canvas.Rect
	scale float64 // Columns, and half rows, to a pixel.
}

// Cell returns the cell that shows a point of the image.
func (p Placement) Cell(x, y float64) (column, row int) {
	return p.X + int(math.Floor(x*p.scale)), p.Y + int(math.Floor(y*p.scale/2))
}

// Pixel returns the point of the image in the middle of a cell.
func (p Placement) Pixel(column, row int) (x, y float64) {
	return (float64(column-p.X) + 0.5) / p.scale, (float64(row-p.Y) + 0.5) * 2 / p.scale
}

// Place returns where Draw puts the picture in an area: centred, and as large as keeps its aspect.
func (p Picture) Place(area canvas.Rect) Placement {
	if len(p.Image.Data) == 0 || area.W == 0 || area.H == 0 {
		return Placement{scale: 1}
	}
	scale := min(float64(area.W)/float64(p.Image.W), float64(2*area.H)/float64(p.Image.H))
	if whole := math.Floor(scale); whole >= 0.8*scale {
		scale = whole // Pixels of one size look better than a slightly larger picture.
	}
	w, h := p.size(scale)
	return Placement{area.Centred(w, (h+1)/2), scale}
}

func (p Picture) size(scale float64) (w, h int) {
	return max(int(math.Round(float64(p.Image.W)*scale)), 1), max(int(math.Round(float64(p.Image.H)*scale)), 1)
}

// Draw draws the picture on c.
func (p Picture) Draw(c canvas.Canvas) Placement {
	placed := p.Place(c.Bounds())
	w, h := p.size(placed.scale)
	paint := painterFor(c.Look)
	for row := range placed.H {
		for x := range placed.W {
			upper, lower := p.level(x, 2*row, w, h), absent
			if 2*row+1 < h {
				lower = p.level(x, 2*row+1, w, h)
			}
			glyph, style := paint(upper, lower)
			c.Set(placed.X+x, placed.Y+row, glyph, style)
		}
	}
	return placed
}

// Captioned draws the picture with a line of text under it.
func (p Picture) Captioned(c canvas.Canvas, caption string, style canvas.Style) {
	_, above := c.Bounds().CutBottom(1)
	placed := p.Draw(c.Sub(above))
	c.Centre(placed.Y+placed.H, caption, style)
}

// level returns the brightness, from 0 to 255, at (x, y) of the image resampled to w×h.
func (p Picture) level(x, y, w, h int) int {
	const mostSamples = 6 // Along each side, so that a huge frame costs no more than a small one.
	span := func(i, n, size int) (from, to, step int) {
		from, to = (2*i*size+min(size, n))/(2*n), (2*(i+1)*size+min(size, n))/(2*n)
		to = max(min(to, size), from+1)
		return from, to, (to - from + mostSamples - 1) / mostSamples
	}
	left, right, dx := span(x, w, p.Image.W)
	top, bottom, dy := span(y, h, p.Image.H)
	var sum, count float64
	for row := top; row < bottom; row += dy {
		for column := left; column < right; column += dx {
			sum += p.Image.At(row, column)
			count++
		}
	}
	share := (sum/count - p.Low) / (p.High - p.Low)
	if math.IsNaN(share) {
		share = 0.5
	}
	return int(math.Round(255 * min(max(share, 0), 1)))
}

// Render returns the picture as text for a command to print, within so many columns and rows.
func (p Picture) Render(look canvas.Look, columns, rows int) string {
	placed := p.Place(canvas.Rect{W: columns, H: rows})
	c := canvas.New(placed.W, placed.H, look)
	p.Draw(c)
	return c.String()
}
