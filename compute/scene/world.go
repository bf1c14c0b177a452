package scene

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"clutterlab/compute/grid"
)

// world is everything that one picture shows.
type world struct {
	camera beam
	// sun points at the sun, and its length is how much it warms a face turned to it. Night is a weak sun.
	sun      vec
	ground   ground
	mottle   pattern
	solids   []solid
	surfaces []surface // One for each solid.
	parked   []*parked
	// inPlainView keeps everything from standing in front of the middle of a vehicle.
	inPlainView bool
}

// surface is what a solid is made of: a part of a vehicle, or something with a temperature of its own.
type surface struct {
	level, absorbs, mottled float64

	owner *parked
	part  *part
}

// parked is a vehicle in a world.
type parked struct {
	vehicle *Vehicle
	heading turn
	place   vec
	heat    *heating
	box     grid.Box
}

func newWorld(camera beam, land *rand.Rand) *world {
	elevation := turnBy(between(land, 25, 70))
	sun := r3.Scale(between(land, 0.06, 0.36), turnBy(between(land, 0, 360)).do(at(elevation.cos, 0, elevation.sin)))
	return &world{camera: camera, sun: sun, ground: newGround(land, camera), mottle: newPattern(land, 0.06)}
}

func (w *world) add(s surface, solids ...solid) {
	w.solids = append(w.solids, solids...)
	for range solids {
		w.surfaces = append(w.surfaces, s)
	}
}

// park adds a vehicle that is so many times as warm as heat says, before the sun's share.
func (w *world) park(v *Vehicle, heading turn, place vec, heat *heating, warmth float64) {
	solids := v.solids(heading, place)
	p := &parked{vehicle: v, heading: heading, place: place, heat: heat, box: w.camera.bounds(solids...)}
	floats.Scale(warmth, heat[:])
	heat.shine(heading.undo(w.sun))
	for i, s := range solids {
		w.add(surface{owner: p, part: &v.parts[i]}, s)
	}
	w.parked = append(w.parked, p)
}

// build calls add, which adds something that stands on a place, unless it would touch a vehicle or hide one that
// must stay in view.
func (w *world) build(place vec, radius float64, add func()) {
	if !w.free(place, radius) {
		return
	}
	before := len(w.solids)
	add()
	if !w.inPlainView {
		return
	}
	box := w.camera.bounds(w.solids[before:]...)
	for _, p := range w.parked {
		if box.Contains(p.box.Centre()) && place.Y < p.place.Y+p.vehicle.length {
			w.solids, w.surfaces = w.solids[:before], w.surfaces[:before]
		}
	}
}

// free reports whether something of a radius can stand at a place without touching a vehicle.
func (w *world) free(place vec, radius float64) bool {
	for _, p := range w.parked {
		local := p.heading.undo(r3.Sub(place, p.place))
		if math.Abs(local.X) < p.vehicle.length/2+radius && math.Abs(local.Y) < p.vehicle.width/2+radius {
			return false
		}
	}
	return true
}

// render traces the sun's rays, then n×n of the camera's for each pixel, and
// returns the picture as the sensor's optics blur it.
func (w *world) render(n int) grid.Grid {
	sunRays := w.camera.towards(w.sun)
	light := light{sunRays, sunRays.trace(w.solids)}
	rays := w.camera.finer(n)
	hits := rays.trace(w.solids)
	picture := light.onGround()
	var response heating
	for y := range picture.H {
		row := picture.Row(y)
		for x, lit := range row {
			sum, bare := 0.0, n*n
			for j := y * n; j < (y+1)*n; j++ {
				for i, h := range hits[j*rays.w+x*n:][:n] {
					if h.height > 0 {
						p := rays.point(j, x*n+i, float64(h.height))
						sum += w.shade(int(h.solid), p, light.reaches(p, h.solid), &response)
						bare--
					}
				}
			}
			if bare > 0 {
				sum += float64(bare) * w.ground.shade(w.camera.point(y, x, 0), w.sun.Z*(1-lit))
			}
			row[x] = sum / float64(n*n)
		}
	}
	blur(picture)
	return picture
}

// shade returns the brightness of a point on a solid. response is scratch space.
func (w *world) shade(index int, p vec, lit bool, response *heating) float64 {
	s, normal := &w.surfaces[index], w.solids[index].normal(p)
	if v := s.owner; v != nil {
		v.vehicle.respond(response, s.part, v.heading.undo(r3.Sub(p, v.place)), v.heading.undo(normal))
		if !lit {
			response.shine(vec{})
		}
		return floats.Dot(response[:], v.heat[:])
	}
	const sky = 0.07 // What faces the cold sky cools.
	brightness := s.level - sky*normal.Z + s.mottled*w.mottle.at(p.X, w.camera.upright(p))
	if lit {
		brightness += s.absorbs * max(0, r3.Dot(normal, w.sun))
	}
	return brightness
}

// light is the sun's rays and what stops each.
type light struct {
	rays beam
	hits []hit
}

// onGround returns 1 for each pixel of ground in the sun and 0 in shadow, with the soft edge that conduction gives.
func (l *light) onGround() grid.Grid {
	lit := grid.New(l.rays.h, l.rays.w)
	for i, h := range l.hits {
		if h.height == 0 {
			lit.Data[i] = 1
		}
	}
	blur(lit)
	return lit
}

// reaches reports whether a point on a solid is in the sun. Points that cast their shadow out of the picture are.
func (l *light) reaches(p vec, solid int32) bool {
	const margin = 0.5 // Metres: the nearest ray passes beside the point, and may meet the same surface higher up.
	x, y := l.rays.project(p)
	if x < 0 || y < 0 || int(x) >= l.rays.w || int(y) >= l.rays.h {
		return true
	}
	h := l.hits[int(y)*l.rays.w+int(x)]
	return h.solid == solid || float64(h.height) < p.Z+margin
}
