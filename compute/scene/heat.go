package scene

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r3"
)

// A mode is one way in which a vehicle can be warm. Its brightness is a weighted sum of them, so that one trace
// serves any number of signatures. The first modes are the kinds of part.
type mode int

const (
	hull mode = iota
	turret
	grille
	track
	wheel
	barrel
	load
	glass
	engineGlow
	exhaustGlow
	sunOnTop
	sunOnFront
	sunOnBack
	sunOnLeft
	sunOnRight
	firstPatch

	patchesAlong, patchesAcross = 9, 5
	modes                       = firstPatch + patchesAlong*patchesAcross
)

// heating holds a number for each mode.
type heating [modes]float64

// usual is the mean weight of each mode, in units where open grass is 0.
var usual = heating{
	hull: 0.26, turret: 0.6, grille: 0.7, track: 0.72, wheel: 0.9, barrel: 0.85, load: 0.4, glass: 0.08,
	engineGlow: 0.55, exhaustGlow: 0.9,
	sunOnTop: 0.1, sunOnFront: 0.05, sunOnBack: 0.05, sunOnLeft: 0.05, sunOnRight: 0.05,
}

// drawHeating returns the weights of one vehicle at one moment. Their mean is usual.
func drawHeating(random *rand.Rand) *heating {
	factor := func(spread float64) float64 { return math.Exp(spread*random.NormFloat64() - spread*spread/2) }
	idling, driving := factor(0.25), factor(0.2)
	h := usual
	for m := range firstPatch {
		switch m {
		case grille, engineGlow, exhaustGlow:
			h[m] *= idling * factor(0.2)
		case track, wheel:
			h[m] *= driving * factor(0.12)
		case barrel:
			h[m] *= factor(0.35)
		case sunOnTop, sunOnFront, sunOnBack, sunOnLeft, sunOnRight:
			h[m] *= factor(0.6)
		default:
			h[m] *= factor(0.15)
		}
	}
	for i := range patchesAlong * patchesAcross {
		h[firstPatch+mode(i)] = 0.09 * random.NormFloat64() / (1 + 0.5*float64(i/patchesAcross) + 0.8*float64(i%patchesAcross))
	}
	return &h
}

// shine sets the weights of the sides for sunlight of a strength and direction, in the vehicle's own axes.
func (h *heating) shine(sun vec) {
	h[sunOnTop], h[sunOnFront], h[sunOnBack], h[sunOnLeft], h[sunOnRight] =
		max(sun.Z, 0), max(sun.X, 0), max(-sun.X, 0), max(sun.Y, 0), max(-sun.Y, 0)
}

// respond writes how much each mode brightens the point p of a part, in the vehicle's own axes.
func (v *Vehicle) respond(response *heating, part *part, p, normal vec) {
	glow := func(source vec, reach float64) float64 {
		falloff := 1 + r3.Norm2(r3.Sub(p, source))/(reach*reach)
		return 1 / (falloff * falloff)
	}
	clear(response[:engineGlow])
	response[part.kind] = part.tone
	response[engineGlow], response[exhaustGlow] = glow(v.engine, 1.4), glow(v.exhaust, 0.7)
	response.shine(normal)
	var along [patchesAlong]float64
	var across [patchesAcross]float64
	cosines(along[:], math.Pi*(p.X/v.length+0.5))
	cosines(across[:], math.Pi*((p.Y+0.6*(p.Z-v.height))/v.width+0.5)) // Height counts, so that sides vary too.
	for i, a := range along {
		for j, b := range across {
			response[int(firstPatch)+i*patchesAcross+j] = a * b
		}
	}
}

// cosines fills out with cos(k·angle), by Chebyshev's recurrence.
func cosines(out []float64, angle float64) {
	out[0], out[1] = 1, math.Cos(angle)
	for k := 2; k < len(out); k++ {
		out[k] = 2*out[1]*out[k-1] - out[k-2]
	}
}
