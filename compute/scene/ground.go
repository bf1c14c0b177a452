package scene

import (
	"math"
	"math/rand/v2"
)

// ground is level grass with patches of bare soil, crossed by dirt tracks.
type ground struct {
	camera                       beam
	swathes, tufts, blades, soil pattern
	rough                        float64 // The contrast of the grass.
	soilAbove, soilLevel         float64
	trails                       []trail
}

// trail is a pair of ruts that wind about a straight line.
type trail struct {
	heading                   turn
	through                   vec
	sway, wavenumber, heating float64
}

func newGround(random *rand.Rand, camera beam) ground {
	g := ground{
		camera:  camera,
		swathes: newPattern(random, 3.1), tufts: newPattern(random, 0.37), blades: newPattern(random, 0.07),
		soil:  newPattern(random, 0.9),
		rough: between(random, 0.035, 0.075), soilAbove: between(random, 1, 2), soilLevel: between(random, 0.1, 0.3),
	}
	width, depth := camera.dx*float64(camera.w), -camera.dy*float64(camera.h)
	const metresBetweenTrails = 170
	for range min(6, count(random, (width+depth)/metresBetweenTrails)) {
		g.trails = append(g.trails, trail{
			heading: turnBy(between(random, 0, 180)),
			through: camera.point(random.IntN(camera.h), random.IntN(camera.w), 0),
			sway:    between(random, 3, 14), wavenumber: between(random, 0.012, 0.035), heating: between(random, 0.08, 0.3),
		})
	}
	return g
}

// shade returns the brightness at a point, less the sunlight that it has lost to a shadow.
func (g *ground) shade(p vec, lost float64) float64 {
	tufts := g.tufts.at(p.X, p.Y)
	blades := g.blades.at(p.X, g.camera.upright(p)) // Blades stand up, so a low camera does not flatten them.
	bare := g.soilLevel * ramp(g.soil.at(p.X, p.Y)+0.3*tufts+0.2*blades-g.soilAbove)
	for i := range g.trails {
		bare = max(bare, g.trails[i].at(p)*(1+0.25*tufts))
	}
	return g.rough*(0.9*g.swathes.at(p.X, p.Y)+0.8*tufts+0.6*blades) + bare - lost
}

func (t *trail) at(p vec) float64 {
	const halfGauge, reach = 1, 2.2
	local := t.heading.undo(at(p.X-t.through.X, p.Y-t.through.Y, 0))
	if math.Abs(local.Y) > t.sway+reach {
		return 0
	}
	off := math.Abs(local.Y - t.sway*math.Sin(t.wavenumber*local.X))
	return t.heating * (0.4*ramp(reach-off) + 0.6*ramp(1.2-2*math.Abs(off-halfGauge)))
}

// ramp rises smoothly from 0 to 1 as x does.
func ramp(x float64) float64 {
	switch {
	case x <= 0:
		return 0
	case x >= 1:
		return 1
	}
	return x * x * (3 - 2*x)
}
