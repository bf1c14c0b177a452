// Package scene ray-traces infrared pictures: the built-in vehicles alone, as templates and signatures, and among
// trees on grass, as the chips of Bitouk, Miller and Younes (section 4) and as whole frames with their targets.
//
// Brightness is in units where open grass is 0 and a running engine a little over 1. Every picture depends only on
// its settings, its seed and its index.
package scene

import (
	"cmp"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/grid"
)

// ChipSpan is the ground, in metres, that the shorter side of a chip covers. The longer vehicles fill two thirds of it.
const ChipSpan = 11.0

// View is the size of a picture and the angle of its camera.
type View struct {
	Height, Width int
	// Elevation is in degrees above the horizon, from MinElevation to 90. Zero means overhead for templates and
	// chips, and FrameElevation for frames.
	Elevation float64
}

// chipCamera returns the camera of a chip that is aimed at a height.
func (v View) chipCamera(aim float64) beam {
	return camera(v.Height, v.Width, ChipSpan/float64(min(v.Height, v.Width)), cmp.Or(v.Elevation, 90), aim)
}

// Template returns the vehicle at its usual heating, centred with its nose to the right, on a background of exactly 0.
func (v *Vehicle) Template(view View) grid.Grid { return v.trace(view).shade(&usual) }

// Signatures returns n pictures like the template, each heated in its own way: engine, exhaust, running gear, barrel,
// sun on each side, and smooth patches. Their mean tends to the template. Signature i does not depend on n.
func (v *Vehicle) Signatures(view View, n int, seed uint64) []grid.Grid {
	traced := v.trace(view)
	signatures := make([]grid.Grid, n)
	for i := range signatures {
		signatures[i] = traced.shade(drawHeating(stream(seed, i, forSignature)))
	}
	return signatures
}

// portrait is a traced vehicle: the pixels that it covers, and how each responds to heating.
type portrait struct {
	h, w      int
	pixels    []int
	responses []*heating
}

// raysAcross returns how many rays cross a pixel each way: enough to find a gun barrel on a small chip.
func (b *beam) raysAcross() int { return max(2, int(b.dx/0.11+0.5)) }

func (v *Vehicle) trace(view View) portrait {
	pixels := view.chipCamera(v.height / 2)
	n := pixels.raysAcross()
	rays := pixels.finer(n)
	traced := portrait{h: view.Height, w: view.Width}
	sums := make([]*heating, view.Height*view.Width)
	var response heating
	for i, h := range rays.trace(v.solids(turnBy(0), vec{})) {
		if h.height == 0 {
			continue
		}
		row, column, part := i/rays.w, i%rays.w, &v.parts[h.solid]
		pixel := row/n*view.Width + column/n
		if sums[pixel] == nil {
			sums[pixel] = new(heating)
			traced.pixels, traced.responses = append(traced.pixels, pixel), append(traced.responses, sums[pixel])
		}
		p := rays.point(row, column, float64(h.height))
		v.respond(&response, part, p, part.normal(p))
		floats.AddScaled(sums[pixel][:], 1/float64(n*n), response[:])
	}
	return traced
}

func (p portrait) shade(weights *heating) grid.Grid {
	picture := grid.New(p.h, p.w)
	for i, pixel := range p.pixels {
		picture.Data[pixel] = floats.Dot(p.responses[i][:], weights[:])
	}
	blur(picture)
	return picture
}
