package conv

import "clutterlab/compute/kernel"

// Window is a rectangle of pixels.
type Window struct{ Top, Left, H, W int }

// Intersect returns the pixels that lie in both windows.
func (w Window) Intersect(o Window) Window {
	top, left := max(w.Top, o.Top), max(w.Left, o.Left)
	return Window{top, left, max(min(w.Top+w.H, o.Top+o.H)-top, 0), max(min(w.Left+w.W, o.Left+o.W)-left, 0)}
}

// Map is the same window of N images, with the Depth values of each pixel side by side.
type Map struct {
	Window
	N, Depth int
	Data     []float32
}

// Len returns the number of values in the map.
func (m Map) Len() int { return m.N * m.H * m.W * m.Depth }

// From returns the values from a pixel of image n onwards. y and x count from the corner of the whole image.
func (m Map) From(n, y, x int) []float32 {
	return m.Data[((n*m.H+y-m.Top)*m.W+x-m.Left)*m.Depth:]
}

// Image returns image n alone, sharing its values.
func (m Map) Image(n int) Map {
	m.N = 1
	m.Data = m.Data[n*m.Len():][:m.Len()]
	return m
}

// CopyFrom copies the pixels that m shares with src.
func (m Map) CopyFrom(src Map) {
	both := m.Intersect(src.Window)
	for n := 0; n < m.N && both.W > 0; n++ {
		for y := both.Top; y < both.Top+both.H; y++ {
			copy(m.From(n, y, both.Left)[:both.W*m.Depth], src.From(n, y, both.Left))
		}
	}
}

// Buffer is memory that is used again and again. The zero value is ready.
type Buffer struct{ data []float32 }

// Floats returns n values, which hold whatever their last user left.
func (b *Buffer) Floats(n int) []float32 {
	if len(b.data) < n {
		b.data = kernel.Floats(n)
	}
	return b.data[:n]
}

// Map returns a map of the shape of like, in the buffer.
func (b *Buffer) Map(like Map) Map {
	like.Data = b.Floats(like.Len())
	return like
}

// Scratch is the working memory of one goroutine. The zero value is ready.
type Scratch struct {
	buffers [4]Buffer
	tiles   [2]tiling
}

// padded returns the window of a single image, with zeros where it has no pixels: a copy in b, if need be.
func padded(image Map, window Window, b *Buffer) Map {
	if image.Intersect(window) == window {
		return image
	}
	whole := b.Map(Map{Window: window, N: 1, Depth: image.Depth})
	clear(whole.Data)
	whole.CopyFrom(image)
	return whole
}
