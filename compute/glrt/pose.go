package glrt

import (
	"math"

	"clutterlab/compute/grid"
)

// Pose is a turn counter-clockwise about the chip's centre, then a cyclic shift down and to the right.
type Pose struct {
	Degrees float64
	DY, DX  int
}

// Apply returns g at this pose. Quarter turns of a square and half turns of any chip are exact. Other angles
// interpolate by cubic convolution, and fill the corners with g's border level.
func (p Pose) Apply(g grid.Grid) grid.Grid {
	return p.shift(newTurn(g.H, g.W, p.Degrees).apply(newSprite(g, g.BorderLevel())))
}

func (p Pose) shift(g grid.Grid) grid.Grid {
	dy, dx := g.H-p.DY%g.H, g.W-p.DX%g.W
	return grid.FromFunc(g.H, g.W, func(y, x int) float64 { return g.At((y+dy)%g.H, (x+dx)%g.W) })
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

// turn says where in a sprite each pixel of a turned image comes from.
type turn struct {
	h, w int
	taps []tap
}

// tap is a weighted 4×4 window of a sprite. Its corner is negative if it holds nothing but fill.
type tap struct {
	corner       int
	down, across [4]float64
}

func newTurn(h, w int, degrees float64) turn {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	if math.Mod(degrees, 90) == 0 {
		sin, cos = math.Round(sin), math.Round(cos)
	}
	t := turn{h, w, make([]tap, h*w)}
	midY, midX := float64(h-1)/2, float64(w-1)/2
	for y := range h {
		for x := range w {
			dy, dx := float64(y)-midY, float64(x)-midX
			fromY, fromX := midY+dy*cos+dx*sin, midX+dx*cos-dy*sin
			top, left := math.Floor(fromY), math.Floor(fromX)
			p := &t.taps[y*w+x]
			if p.corner = -1; top >= -2 && left >= -2 && top <= float64(h) && left <= float64(w) {
				p.corner = (int(top)+margin-1)*(w+2*margin) + int(left) + margin - 1
				catmullRom(&p.down, fromY-top)
				catmullRom(&p.across, fromX-left)
			}
		}
	}
	return t
}

// catmullRom sets the weights of four samples for a point t of the way from the second to the third.
func catmullRom(weights *[4]float64, t float64) {
	u := 1 - t
	weights[0], weights[1], weights[2], weights[3] = -t*u*u/2, u*(1+t-1.5*t*t), t*(1+u-1.5*u*u), -u*t*t/2
}

func (t turn) apply(s sprite) grid.Grid {
	out := grid.New(t.h, t.w)
	for i := range t.taps {
		p := &t.taps[i]
		if p.corner < 0 {
			out.Data[i] = s.fill
			continue
		}
		row := func(y int) float64 {
			v := s.Data[p.corner+y*s.W:][:4]
			return (v[0]*p.across[0] + v[1]*p.across[1]) + (v[2]*p.across[2] + v[3]*p.across[3])
		}
		out.Data[i] = (row(0)*p.down[0] + row(1)*p.down[1]) + (row(2)*p.down[2] + row(3)*p.down[3])
	}
	return out
}
