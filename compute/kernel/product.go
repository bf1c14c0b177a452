package kernel

import (
	"sync"
	"unsafe"
)

// The product works on blocks of A that stay in the second-level cache.
const (
	blockRows  = 240
	blockDepth = 256
)

// Mul sets c to a·b. Any strides serve for a. The ColStride of c is 1, and that of b should be: any other b is
// packed first. c overlaps neither. An element's value depends only on its row of a, its column of b and
// the instruction set, so callers may split rows or columns between workers in any way.
func Mul(c, a, b Matrix) { multiply(&c, &a, &b, false) }

// MulAdd adds a·b to c, on the terms of Mul.
func MulAdd(c, a, b Matrix) { multiply(&c, &a, &b, true) }

// Packed is a right-hand operand laid out for repeated use. It is safe for concurrent use.
type Packed struct {
	Rows, Cols int
	panels     []Matrix
}

// Pack copies b, which may have any strides, into panels as wide as a tile.
func Pack(b Matrix) *Packed {
	p := &Packed{Rows: b.Rows, Cols: b.Cols}
	data := Floats(b.Rows * Pad(b.Cols))
	width := 4 * Lanes
	if families := tilings[active]; families != nil {
		width = families[0].cols
	}
	for left := 0; left < b.Cols; left += width {
		cols := min(width, b.Cols-left)
		panel := Strided(data[left*b.Rows:], b.Rows, cols, Pad(cols))
		for i := range b.Rows {
			row := panel.row(i)
			for j := range row {
				row[j] = b.Data[i*b.RowStride+(left+j)*b.ColStride]
			}
		}
		p.panels = append(p.panels, panel)
	}
	return p
}

// MulPacked is Mul for a packed b.
func MulPacked(c, a Matrix, b *Packed) { b.multiply(&c, &a, false) }

// MulAddPacked is MulAdd for a packed b.
func MulAddPacked(c, a Matrix, b *Packed) { b.multiply(&c, &a, true) }

func (p *Packed) multiply(c, a *Matrix, add bool) {
	if c.Cols != p.Cols || c.Rows != a.Rows {
		panic(badShapes)
	}
	for top := 0; top < c.Rows; top += blockRows {
		rows := min(blockRows, c.Rows-top)
		block, left := a.Slice(top, 0, rows, a.Cols), 0
		for i := range p.panels {
			part := c.Slice(top, left, rows, p.panels[i].Cols)
			multiply(&part, &block, &p.panels[i], add)
			left += part.Cols
		}
	}
}

const badShapes = "kernel: the shapes of the operands do not agree with each other or with their data"

func multiply(c, a, b *Matrix, add bool) {
	switch {
	case c.Rows != a.Rows || c.Cols != b.Cols || a.Cols != b.Rows || c.ColStride != 1:
		panic(badShapes)
	case c.Rows <= 0 || c.Cols <= 0:
	case a.Cols <= 0:
		multiplyPlain(c, a, b, add)
	case !c.fits() || !a.fits() || !b.fits():
		panic(badShapes)
	case b.ColStride != 1:
		Pack(*b).multiply(c, a, add)
	case tilings[active] == nil:
		multiplyPlain(c, a, b, add)
	default:
		multiplyTiled(c, a, b, add)
	}
}

func multiplyPlain(c, a, b *Matrix, add bool) {
	for i := range c.Rows {
		sums := c.row(i)
		if !add {
			clear(sums)
		}
		k := 0
		for ; k+4 <= a.Cols; k += 4 {
			a0, a1, a2, a3 := a.At(i, k), a.At(i, k+1), a.At(i, k+2), a.At(i, k+3)
			b0, b1, b2, b3 := b.row(k)[:len(sums)], b.row(k + 1)[:len(sums)], b.row(k + 2)[:len(sums)], b.row(k + 3)[:len(sums)]
			for j := range sums {
				sums[j] += a0*b0[j] + a1*b1[j] + a2*b2[j] + a3*b3[j]
			}
		}
		for ; k < a.Cols; k++ {
			factor := a.At(i, k)
			for j, v := range b.row(k) {
				sums[j] += factor * v
			}
		}
	}
}

// tileKernel computes a column of tiles of C.
type tileKernel func(a, b, c *float32, aRow, aCol, bRow, cRow, depth, tiles, add int)

// tileJob is the arguments of a tileKernel.
type tileJob struct {
	a, b, c                *float32
	aRow, aCol, bRow, cRow int // strides, in bytes
	depth                  int
	add                    int // 1 to add to C
}

// tileFamily is the kernels of one width, for tiles of tallest, 4, 2 and 1 rows.
type tileFamily struct {
	cols, tallest int
	kernels       [4]tileKernel
}

func multiplyTiled(c, a, b *Matrix, add bool) {
	families := tilings[active]
	job := tileJob{aRow: 4 * a.RowStride, aCol: 4 * a.ColStride}
	for top := 0; top < c.Rows; top += blockRows {
		rows := min(blockRows, c.Rows-top)
		for k := 0; k < a.Cols; k += blockDepth {
			job.a, job.depth, job.add = &a.Data[top*a.RowStride+k*a.ColStride], min(blockDepth, a.Cols-k), 0
			if add || k > 0 {
				job.add = 1
			}
			job.bRow, job.cRow = 4*b.RowStride, 4*c.RowStride
			left := 0
			for f := range families {
				for family := &families[f]; left+family.cols <= c.Cols; left += family.cols {
					job.b, job.c = &b.Data[k*b.RowStride+left], &c.Data[top*c.RowStride+left]
					family.run(&job, rows)
				}
			}
			if left < c.Cols {
				families[len(families)-1].runNarrow(job, c.Slice(top, left, rows, c.Cols-left), b.Slice(k, left, job.depth, c.Cols-left))
			}
		}
	}
}

// run covers rows of C with the tallest tiles that fit.
func (f *tileFamily) run(job *tileJob, rows int) {
	a, c := job.a, job.c
	for i, height := range [...]int{f.tallest, 4, 2, 1} {
		if rows < height {
			continue
		}
		tiles := int(uint32(rows) / uint32(height))
		f.kernels[i](a, job.b, c, job.aRow, job.aCol, job.bRow, job.cRow, job.depth, tiles, job.add)
		done := tiles * height
		if rows -= done; rows == 0 {
			return
		}
		a = (*float32)(unsafe.Add(unsafe.Pointer(a), done*job.aRow))
		c = (*float32)(unsafe.Add(unsafe.Pointer(c), done*job.cRow))
	}
}

type wideOperands struct {
	b [blockDepth * Lanes]float32
	c [blockRows * Lanes]float32
}

var widePool = sync.Pool{New: func() any { return new(wideOperands) }}

// runNarrow does the columns that do not fill a register, on padded copies.
func (f *tileFamily) runNarrow(job tileJob, c, b Matrix) {
	wide := widePool.Get().(*wideOperands)
	defer widePool.Put(wide)
	for k := range b.Rows {
		copy(wide.b[k*Lanes:], b.row(k))
	}
	for i := range c.Rows * job.add {
		copy(wide.c[i*Lanes:], c.row(i))
	}
	job.b, job.c, job.bRow, job.cRow = &wide.b[0], &wide.c[0], 4*Lanes, 4*Lanes
	f.run(&job, c.Rows)
	for i := range c.Rows {
		copy(c.row(i), wide.c[i*Lanes:])
	}
}
