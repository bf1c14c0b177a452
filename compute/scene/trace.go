package scene

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"clutterlab/compute/grid"
)

// beam is a bundle of parallel rays, one from each point of a lattice on the ground, towards a distant camera or
// the sun. A point on a ray is known by its height, so the highest hit is the one that is seen.
type beam struct {
	h, w   int
	x0, y0 float64 // The ground at the top left corner of the picture.
	dx, dy float64 // From one column or row to the next.
	lean   vec     // The rays' direction, scaled to rise by 1.
}

// hit is the highest solid that a ray meets. Its height is 0 if the ray is clear.
type hit struct {
	height float32
	solid  int32
}

// camera returns the rays of an h×w picture that looks north and down at the point aim above the origin.
func camera(h, w int, metresPerPixel, elevation, aim float64) beam {
	t := turnBy(elevation)
	b := beam{h: h, w: w, dx: metresPerPixel, dy: -metresPerPixel / t.sin, lean: at(0, -t.cos/t.sin, 1)}
	b.x0, b.y0 = -b.dx*float64(w)/2, -b.dy*float64(h)/2-aim*b.lean.Y
	return b
}

// finer returns the same view with n×n rays for each one.
func (b beam) finer(n int) beam {
	b.h, b.w, b.dx, b.dy = b.h*n, b.w*n, b.dx/float64(n), b.dy/float64(n)
	return b
}

// towards returns the rays from the same points of the ground in another direction.
func (b beam) towards(direction vec) beam {
	b.lean = r3.Scale(1/direction.Z, direction)
	return b
}

// point returns the place at height z on a ray.
func (b *beam) point(row, column int, z float64) vec {
	return at(b.x0+(float64(column)+0.5)*b.dx+z*b.lean.X, b.y0+(float64(row)+0.5)*b.dy+z*b.lean.Y, z)
}

// project returns where a point falls in the picture.
func (b *beam) project(p vec) (x, y float64) {
	return (p.X - p.Z*b.lean.X - b.x0) / b.dx, (p.Y - p.Z*b.lean.Y - b.y0) / b.dy
}

// steepness returns the sine of a camera's elevation.
func (b *beam) steepness() float64 { return b.dx / -b.dy }

// upright returns how far up a camera's picture a point lies, in metres.
func (b *beam) upright(p vec) float64 { return (p.Z*b.lean.Y - p.Y) * b.dx / b.dy }

// bounds returns the box that solids fill in the picture.
func (b *beam) bounds(solids ...solid) grid.Box {
	box := grid.Box{Left: math.Inf(1), Top: math.Inf(1), Right: math.Inf(-1), Bottom: math.Inf(-1)}
	include := func(p vec, halfX, halfY float64) {
		x, y := b.project(p)
		box.Left, box.Right = min(box.Left, x-halfX), max(box.Right, x+halfX)
		box.Top, box.Bottom = min(box.Top, y-halfY), max(box.Bottom, y+halfY)
	}
	for i := range solids {
		s := &solids[i]
		if s.faces == nil {
			include(s.centre, s.radius*math.Sqrt(1+b.lean.X*b.lean.X)/b.dx, -s.radius*math.Sqrt(1+b.lean.Y*b.lean.Y)/b.dy)
		}
		for _, corner := range s.corners {
			include(corner, 0, 0)
		}
	}
	return box
}

// window is a range of rows and columns, without its bottom and right edges.
type window struct{ top, bottom, left, right int }

// trace returns what each ray hits, row by row. A solid is tried only on the rays within its bounds.
func (b *beam) trace(solids []solid) []hit {
	hits := make([]hit, b.h*b.w)
	for i := range solids {
		box := b.bounds(solids[i : i+1]...)
		within := window{
			max(0, int(box.Top+0.5)), min(b.h, int(box.Bottom+0.5)),
			max(0, int(box.Left+0.5)), min(b.w, int(box.Right+0.5)),
		}
		if within.left >= within.right {
			continue
		}
		if solids[i].faces == nil {
			b.traceLeaves(hits, &solids[i], int32(i), within)
		} else {
			b.tracePolyhedron(hits, &solids[i], int32(i), within)
		}
	}
	return hits
}

// tracePolyhedron clips each ray to every face: those that look up the ray limit its top, and the others its bottom.
func (b *beam) tracePolyhedron(hits []hit, s *solid, index int32, within window) {
	type limit struct{ height, perRow, perColumn float64 }
	tops, bottoms := make([]limit, 0, 16), make([]limit, 0, 16)
	for _, f := range s.faces {
		rise := r3.Dot(f.normal, b.lean)
		if math.Abs(rise) < 1e-9 { // A face seen edge on still parts the rays inside from those outside.
			rise = 1e-9
		}
		l := limit{(f.offset - r3.Dot(f.normal, b.point(0, 0, 0))) / rise, -f.normal.Y * b.dy / rise, -f.normal.X * b.dx / rise}
		if rise > 0 {
			tops = append(tops, l)
		} else {
			bottoms = append(bottoms, l)
		}
	}
	for row := within.top; row < within.bottom; row++ {
	rays:
		for column := within.left; column < within.right; column++ {
			y, x, best := float64(row), float64(column), &hits[row*b.w+column]
			top := math.Inf(1)
			for _, l := range tops {
				if z := l.height + y*l.perRow + x*l.perColumn; z < top {
					top = z
				}
			}
			if float32(top) <= best.height {
				continue
			}
			for _, l := range bottoms {
				if l.height+y*l.perRow+x*l.perColumn > top {
					continue rays
				}
			}
			*best = hit{float32(top), index}
		}
	}
}

// traceLeaves meets each ray with a ball whose thickness is eaten away by a texture the size of twigs.
func (b *beam) traceLeaves(hits []hit, s *solid, index int32, within window) {
	const twig = 0.035 // Metres a texel.
	leaves, length2, radius2 := texture(), r3.Norm2(b.lean), s.radius*s.radius
	step, start, summit := b.dx/twig, 61*float64(index), float32(s.centre.Z+s.radius)
	for row := within.top; row < within.bottom; row++ {
		line := leaves.row(int(start + float64(row)*step))
		for column := within.left; column < within.right; column++ {
			best := &hits[row*b.w+column]
			if best.height > summit {
				continue
			}
			offset := r3.Sub(b.point(row, column, 0), s.centre)
			nearest := -r3.Dot(offset, b.lean) / length2
			depth2 := radius2 - r3.Norm2(offset) + nearest*nearest*length2
			if depth2 <= 0 || depth2 < radius2*(0.4+0.35*float64(line[uint8(int(start+float64(column)*step))])) {
				continue
			}
			if top := float32(nearest + math.Sqrt(depth2/length2)); top > best.height {
				*best = hit{top, index}
			}
		}
	}
}
