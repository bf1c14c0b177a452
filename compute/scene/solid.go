package scene

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// vec is a place or a direction, in metres: x east, y north, z up.
type vec = r3.Vec

func at(x, y, z float64) vec { return vec{X: x, Y: y, Z: z} }

// turn is a rotation about the vertical, counter-clockwise from above.
type turn struct{ sin, cos float64 }

func turnBy(degrees float64) turn {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return turn{sin, cos}
}

func (t turn) do(v vec) vec   { return at(t.cos*v.X-t.sin*v.Y, t.sin*v.X+t.cos*v.Y, v.Z) }
func (t turn) undo(v vec) vec { return turn{-t.sin, t.cos}.do(v) }

// face is the half-space normal·p ≤ offset.
type face struct {
	normal vec
	offset float64
}

// solid is a convex polyhedron or, if it has no faces, a clump of leaves: a ball with a ragged edge and gaps.
type solid struct {
	faces   []face
	corners []vec
	centre  vec
	radius  float64
}

// loft returns the solid between two convex polygons whose corresponding edges are parallel.
func loft(from, to []vec) solid {
	s := solid{corners: append(from[:len(from):len(from)], to...), faces: make([]face, 0, len(from)+2)}
	for _, corner := range s.corners {
		s.centre = r3.Add(s.centre, r3.Scale(1/float64(len(s.corners)), corner))
	}
	through := func(a, b, c vec) {
		normal := r3.Unit(r3.Cross(r3.Sub(b, a), r3.Sub(c, a)))
		if r3.Dot(normal, r3.Sub(s.centre, a)) > 0 {
			normal = r3.Scale(-1, normal)
		}
		s.faces = append(s.faces, face{normal, r3.Dot(normal, a)})
	}
	through(from[0], from[1], from[2])
	through(to[0], to[1], to[2])
	for i := range from {
		through(from[i], from[(i+1)%len(from)], to[i])
	}
	return s
}

// slab is a level rectangle at height z, from back to front in x and half wide on either side of y = 0.
type slab struct{ back, front, half, z float64 }

func (s slab) corners() []vec {
	return []vec{at(s.back, -s.half, s.z), at(s.front, -s.half, s.z), at(s.front, s.half, s.z), at(s.back, s.half, s.z)}
}

// taper returns the solid between two slabs.
func taper(from, to slab) solid { return loft(from.corners(), to.corners()) }

// block returns an upright box that is centred on y = 0.
func block(back, front, half, bottom, top float64) solid {
	return taper(slab{back, front, half, bottom}, slab{back, front, half, top})
}

// cone returns a prism of so many sides from a to b, with a radius at each end.
func cone(a, b vec, radiusA, radiusB float64, sides int) solid {
	axis := r3.Unit(r3.Sub(b, a))
	across := at(1, 0, 0)
	if math.Abs(axis.Z) < 0.9 {
		across = at(0, 0, 1)
	}
	u := r3.Unit(r3.Cross(axis, across))
	v := r3.Cross(axis, u)
	from, to := make([]vec, sides), make([]vec, sides)
	for i := range sides {
		t := turnBy(360 * (float64(i) + 0.5) / float64(sides))
		spoke := r3.Add(r3.Scale(t.cos, u), r3.Scale(t.sin, v))
		from[i], to[i] = r3.Add(a, r3.Scale(radiusA, spoke)), r3.Add(b, r3.Scale(radiusB, spoke))
	}
	return loft(from, to)
}

// rod returns a nearly round bar from a to b.
func rod(a, b vec, radius float64) solid { return cone(a, b, radius, radius, 8) }

// placed returns a polyhedron turned about the origin and then moved.
func (s solid) placed(t turn, by vec) solid {
	out := solid{faces: make([]face, len(s.faces)), corners: make([]vec, len(s.corners)), centre: r3.Add(t.do(s.centre), by)}
	for i, f := range s.faces {
		normal := t.do(f.normal)
		out.faces[i] = face{normal, f.offset + r3.Dot(normal, by)}
	}
	for i, corner := range s.corners {
		out.corners[i] = r3.Add(t.do(corner), by)
	}
	return out
}

func (s solid) moved(x, y float64) solid { return s.placed(turn{0, 1}, at(x, y, 0)) }

// normal returns the outward direction at a point of the surface.
func (s *solid) normal(p vec) vec {
	if s.faces == nil {
		return r3.Scale(1/s.radius, r3.Sub(p, s.centre))
	}
	nearest, beyond := 0, math.Inf(-1)
	for i, f := range s.faces {
		if d := r3.Dot(f.normal, p) - f.offset; d > beyond {
			nearest, beyond = i, d
		}
	}
	return s.faces[nearest].normal
}
