package tcrnet

import (
	"math"
	"math/rand/v2"
)

// chip is a way to cut h×w pixels from an example.
type chip struct {
	place          // Of the chip's centre.
	h, w           int
	xx, xy, yx, yy float64 // The step in the example for a step in the chip: xy is that in x for one down.
	gain, offset   float32
	bend, knee     float32 // Grey levels within 1 of knee get 1+bend times their contrast.
}

// flipped returns a chip of whole pixels, in the flip that the two low bits of flip name.
func flipped(p place, h, w, flip int) chip {
	snap := func(centre float64, n int) float64 { return math.Round(centre-float64(n)/2) + float64(n)/2 }
	p.x, p.y = snap(p.x, w), snap(p.y, h)
	return chip{place: p, h: h, w: w, xx: float64(1 - flip&1*2), yy: float64(1 - flip&2), gain: 1}
}

// augmented returns a chip turned, stretched and relit at random.
func augmented(p place, h, w int, random *rand.Rand) chip {
	// Half of the chips stay nearly upright, as an oblique camera sees things.
	turn := within(random, math.Pi)
	if random.Float64() < 0.5 {
		turn /= 12
	}
	sin, cos := math.Sincos(turn)
	scale, aspect := math.Exp(within(random, 0.25)), math.Exp(within(random, 0.2))
	across, down := scale*aspect*float64(1-2*random.IntN(2)), scale/aspect
	c := chip{
		place: p, h: h, w: w, xx: across * cos, xy: -across * sin, yx: down * sin, yy: down * cos,
		gain: float32(math.Exp(within(random, 0.4))), offset: float32(within(random, 0.3)),
		bend: float32(within(random, 0.7)), knee: float32(within(random, 2)),
	}
	if random.Float64() < 0.25 {
		c.gain = -c.gain
	}
	return c
}

// within draws evenly from ±limit.
func within(random *rand.Rand, limit float64) float64 { return (2*random.Float64() - 1) * limit }

// source returns the point of the example at the point (x, y) of the chip.
func (c chip) source(x, y float64) (sourceX, sourceY float64) {
	x, y = x-float64(c.w)/2, y-float64(c.h)/2
	return c.x + c.xx*x + c.xy*y, c.y + c.yx*x + c.yy*y
}

// locate is the inverse of source.
func (c chip) locate(sourceX, sourceY float64) (x, y float64) {
	dx, dy, determinant := sourceX-c.x, sourceY-c.y, c.xx*c.yy-c.xy*c.yx
	return (c.yy*dx-c.xy*dy)/determinant + float64(c.w)/2, (c.xx*dy-c.yx*dx)/determinant + float64(c.h)/2
}

// cut stores the chip's pixels in out, interpolated linearly.
func (c chip) cut(out []float32, from plane, edge Edge) {
	for row := range c.h {
		x0, y0 := c.source(0.5, float64(row)+0.5)
		for column := range c.w {
			x, y := x0-0.5+c.xx*float64(column), y0-0.5+c.yx*float64(column)
			left, top := math.Floor(x), math.Floor(y)
			i, j, right, down := int(top), int(left), float32(x-left), float32(y-top)
			var nw, ne, sw, se float32
			relit := true
			if 0 <= i && i < from.h-1 && 0 <= j && j < from.w-1 {
				near := from.data[i*from.w+j:]
				nw, ne, sw, se = near[0], near[1], near[from.w], near[from.w+1]
			} else {
				nw, ne, sw, se = from.at(i, j, edge), from.at(i, j+1, edge), from.at(i+1, j, edge), from.at(i+1, j+1, edge)
				relit = edge != Zero
			}
			upper, lower := nw+right*(ne-nw), sw+right*(se-sw)
			v := upper + down*(lower-upper)
			if relit {
				v += c.bend*min(max(v-c.knee, -1), 1) + c.offset
			}
			out[row*c.w+column] = c.gain * v
		}
	}
}

// lattice is where on a chip the network's outputs lie.
type lattice struct {
	h, w                 int
	vertical, horizontal axis
}

// want stores the ideal output: a Gaussian peak of height 1 and the given deviation in pixels on each target.
func (c chip) want(out []float32, truth Truth, l lattice, deviation float64) {
	clear(out)
	reach := 4 * deviation
	for _, box := range truth.Targets {
		x, y := c.locate(box.Centre())
		for i := range l.h {
			dy := l.vertical.at(i) - y
			for j := 0; j < l.w && math.Abs(dy) < reach; j++ {
				if dx := l.horizontal.at(j) - x; math.Abs(dx) < reach {
					out[i*l.w+j] = max(out[i*l.w+j], float32(math.Exp(-(dx*dx+dy*dy)/(2*deviation*deviation))))
				}
			}
		}
	}
	for k := 0; k < len(out) && len(truth.Ignored) > 0; k++ {
		if out[k] < clutterLevel && truth.ignores(c.source(l.at(k))) {
			out[k] = ignored
		}
	}
}

// at returns the position of the k-th output in row-major order.
func (l lattice) at(k int) (x, y float64) { return l.horizontal.at(k % l.w), l.vertical.at(k / l.w) }

// An output whose wanted value is below clutterLevel lies on clutter, and one above targetLevel on a target.
const clutterLevel, targetLevel = 0.02, 0.7
