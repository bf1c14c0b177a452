package glrt

import "clutterlab/compute/grid"

// Pose is a turn counter-clockwise about the chip's centre, then a cyclic shift down and to the right.
type Pose struct {
	Degrees float64
	DY, DX  int
}

// Apply returns g at this pose. Quarter turns of a square and half turns of any chip are exact. Other angles
// interpolate by cubic convolution, and fill the corners with g's border level.
func (p Pose) Apply(g grid.Grid) grid.Grid {
	e := borrowEasel(g.H, g.W)
	defer easels.Put(e)
	return p.shift(e.turn(newSprite(g, g.BorderLevel()), p.Degrees))
}

// shift returns a shifted copy of g.
func (p Pose) shift(g grid.Grid) grid.Grid {
	out, dy, dx := grid.New(g.H, g.W), g.H-p.DY%g.H, (g.W-p.DX%g.W)%g.W
	for y := range g.H {
		from, to := g.Row((y+dy)%g.H), out.Row(y)
		copy(to[copy(to, from[dx:]):], from)
	}
	return out
}

// margin is how far a sprite extends its image: enough for every tap of a pixel that sees any of it.
const margin = 3

// sprite is an image ready to be turned, on a ground of its fill level.
type sprite struct {
	grid.Grid
	fill float64
}

func newSprite(g grid.Grid, fill float64) sprite {
	s := sprite{grid.New(g.H+2*margin, g.W+2*margin), fill}
	for i := range s.Data {
		s.Data[i] = fill
	}
	for y := range g.H {
		copy(s.Row(y + margin)[margin:], g.Row(y))
	}
	return s
}
