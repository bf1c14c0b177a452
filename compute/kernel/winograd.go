package kernel

import "math"

// Winograd's F(4×4, 3×3) gives a 4×4 tile of a 3×3 correlation as Aᵀ[(G g Gᵀ) ⊙ (Bᵀ d B)]A, from 36 products
// where the definition takes 144 (Lavin and Gray, 2016). The points are 0, ±1, ±2 and ∞.
const (
	TileIn     = 6               // the side of a tile of input, and of a transformed tile
	TileOut    = 4               // the side of a tile of output
	TilePlanes = TileIn * TileIn // Element (i, j) of a transformed tile lies in plane i + TileIn·j.
)

var (
	winogradBT = Dense([]float32{
		4, 0, -5, 0, 1, 0,
		0, -4, -4, 1, 1, 0,
		0, 4, -4, -1, 1, 0,
		0, -2, -1, 2, 1, 0,
		0, 2, -1, -2, 1, 0,
		0, 4, 0, -5, 0, 1,
	}, TileIn, TileIn)
	winogradAT = Dense([]float32{
		1, 1, 1, 1, 1, 0,
		0, 1, -1, 2, -2, 0,
		0, 1, 1, 4, 4, 0,
		0, 1, -1, 8, -8, 1,
	}, TileOut, TileIn)
	winogradG = [TileIn][3]float64{
		{1. / 4, 0, 0},
		{-1. / 6, -1. / 6, -1. / 6},
		{-1. / 6, 1. / 6, -1. / 6},
		{1. / 24, 1. / 12, 1. / 6},
		{1. / 24, -1. / 12, 1. / 6},
		{0, 0, 1},
	}
)

// FilterTransform returns the matrix that takes the nine taps of a filter g, row by row, to the planes of G g Gᵀ.
func FilterTransform() Matrix {
	m := Dense(make([]float32, TilePlanes*9), TilePlanes, 9)
	for i := range m.Data {
		plane, tap := i/9, i%9
		m.Data[i] = float32(winogradG[plane%TileIn][tap/3] * winogradG[plane/TileIn][tap%3])
	}
	return m
}

// Outside is the offset of a row or column that lies off the image. Such pixels read as zero and are not written.
const Outside = math.MinInt / 4

// Tile moves tiles between an image and the planes of their transforms, every channel at once.
// It is not safe for concurrent use.
type Tile struct {
	// The channels of pixel (i, j) start at Image[Rows[i]+Cols[j]].
	Image      []float32
	Rows, Cols *[TileIn]int
	// Channels is a multiple of Lanes. Planes lie Stride values apart.
	Channels, Stride int

	zeros, ignored [Lanes]float32
	whole, half    [TilePlanes * plainChannels]float32
}

// plainChannels is how many channels the plain transforms take at once.
const plainChannels = 64

// The transforms, in the order of winogradKernels.
const (
	transformInput = iota
	transformOutputAdjoint
	transformOutput
	transformInputAdjoint
)

// winogradKernel transforms one tile. Its stride and width are in bytes.
type winogradKernel func(image, outside, planes, shift *float32, rows, cols *[TileIn]int, stride, width int, floor float32)

// Input sets planes to Bᵀ d B, for the 6×6 pixels d.
func (t *Tile) Input(planes []float32) {
	if !t.run(transformInput, &t.zeros[0], planes, planes, 0) {
		t.gather(planes, winogradBT)
	}
}

// OutputAdjoint sets planes to A y Aᵀ, for the 4×4 pixels y.
func (t *Tile) OutputAdjoint(planes []float32) {
	if !t.run(transformOutputAdjoint, &t.zeros[0], planes, planes, 0) {
		t.gather(planes, winogradAT.T())
	}
}

// Output sets the 4×4 pixels to max(Aᵀ m A + shift, floor), for the planes m.
func (t *Tile) Output(planes, shift []float32, floor float32) {
	if !t.run(transformOutput, &t.ignored[0], planes, shift, floor) {
		t.scatter(planes, winogradAT, func(pixel, values []float32, first int) {
			for c, v := range values {
				pixel[c] = max(v+shift[first+c], floor)
			}
		})
	}
}

// InputAdjoint adds B v Bᵀ to the 6×6 pixels, for the planes v.
func (t *Tile) InputAdjoint(planes []float32) {
	if !t.run(transformInputAdjoint, &t.ignored[0], planes, planes, 0) {
		t.scatter(planes, winogradBT.T(), func(pixel, values []float32, _ int) {
			for c, v := range values {
				pixel[c] += v
			}
		})
	}
}

// run reports whether the instruction set has a kernel for the transform, and if so runs it.
func (t *Tile) run(transform int, outside *float32, planes, shift []float32, floor float32) bool {
	kernel := winogradKernels[active][transform]
	if kernel == nil {
		return false
	}
	r, c := t.Rows, t.Cols
	last := max(r[0], r[1], r[2], r[3], r[4], r[5]) + max(c[0], c[1], c[2], c[3], c[4], c[5])
	if t.Channels%Lanes != 0 || t.Channels <= 0 || t.Stride < 0 || last+t.Channels > len(t.Image) ||
		(TilePlanes-1)*t.Stride+t.Channels > len(planes) || t.Channels > len(shift) {
		panic(badShapes)
	}
	kernel(&t.Image[0], outside, &planes[0], &shift[0], r, c, 4*t.Stride, 4*t.Channels, floor)
	return true
}

// gather sets planes to m d mᵀ. It and scatter are built on the product, which is vectorised on more processors.
func (t *Tile) gather(planes []float32, m Matrix) {
	n := m.Cols
	for first := 0; first < t.Channels; first += plainChannels {
		width := min(plainChannels, t.Channels-first)
		clear(t.whole[:n*n*width])
		t.overPixels(n, first, width, func(pixel, values []float32, _ int) { copy(values, pixel) })
		Mul(Dense(t.half[:], TileIn, n*width), m, Dense(t.whole[:], n, n*width))
		for i := range TileIn {
			Mul(Strided(planes[i*t.Stride+first:], TileIn, width, TileIn*t.Stride), m, Dense(t.half[i*n*width:], n, width))
		}
	}
}

// scatter hands the pixels of m v mᵀ to put, for the planes v.
func (t *Tile) scatter(planes []float32, m Matrix, put func(pixel, values []float32, first int)) {
	n := m.Rows
	for first := 0; first < t.Channels; first += plainChannels {
		width := min(plainChannels, t.Channels-first)
		for i := range TileIn {
			Mul(Dense(t.half[i*n*width:], n, width), m, Strided(planes[i*t.Stride+first:], TileIn, width, TileIn*t.Stride))
		}
		Mul(Dense(t.whole[:], n, n*width), m, Dense(t.half[:], TileIn, n*width))
		t.overPixels(n, first, width, put)
	}
}

// overPixels pairs some channels of each of n×n pixels that lies in the image with their place in t.whole.
func (t *Tile) overPixels(n, first, width int, visit func(pixel, values []float32, first int)) {
	for i, row := range t.Rows[:n] {
		for j, col := range t.Cols[:n] {
			if row+col >= 0 {
				visit(t.Image[row+col+first:][:width], t.whole[(i*n+j)*width:][:width], first)
			}
		}
	}
}
