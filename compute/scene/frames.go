package scene

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/grid"
)

const (
	// ReferenceRange is the range, in metres, at which every vehicle fits TCRNet's 20×40 filters, when seen from
	// FrameElevation. It is the one to which McIntosh et al. rescale their frames.
	ReferenceRange = 2500
	// FrameElevation is the usual angle of a frame's camera above the horizon, in degrees.
	FrameElevation = 12
	// PixelAngle is what one pixel of a frame spans, in radians: 640 of them make the 3.4° of that paper's camera.
	PixelAngle = 3.4 * math.Pi / 180 / 640

	hazeRange = 9000 // Metres of air that cut contrast to 1/e.
)

// Frames is an endless series of whole scenes, each with vehicles at random places and headings.
type Frames struct {
	View
	Vehicles  []*Vehicle // The kinds to draw from; all, if there are none.
	Targets   int        // Vehicles in a frame; fewer if they do not fit.
	Near, Far float64    // Each frame has one range, drawn evenly between these, in metres.
	Trees     float64    // About the share of the ground that trees hide, from 0 to MaxTrees.
	Noise     float64    // The deviation of the sensor's noise.
	Seed      uint64
}

// Frame is a picture with its range, in whole metres, and the vehicles in it.
type Frame struct {
	Image   grid.Grid
	Range   float64
	Targets []Target
}

// Target is a vehicle in a frame. Its box holds all of it, even what is hidden; its middle never is.
type Target struct {
	Name string
	Box  grid.Box
}

// Check returns an error if a setting is outside the range that Render expects.
func (f Frames) Check() error {
	return cmp.Or(f.checkView(maxFrameSide), checkScenery(f.Trees, f.Noise),
		within("targets", float64(f.Targets), 0, maxTargets),
		within("the nearest range", f.Near, minRange, f.farthest()), within("the farthest range", f.Far, f.Near, f.farthest()))
}

// farthest returns the range at which a frame takes in as much scenery as is allowed.
func (f Frames) farthest() float64 {
	return 100 * math.Floor(maxFrameSpan/PixelAngle/math.Sqrt(float64(max(f.Height*f.Width, 640*512)))/100)
}

// Render returns frame i. It is safe for concurrent use.
func (f Frames) Render(i int) Frame {
	land, random := stream(f.Seed, i, forLand), stream(f.Seed, i, forVehicles)
	frame := Frame{Range: math.Round(between(land, f.Near, f.Far))}
	w := newWorld(camera(f.Height, f.Width, frame.Range*PixelAngle, cmp.Or(f.Elevation, FrameElevation), 0), land)
	w.inPlainView = true
	if len(f.Vehicles) == 0 {
		f.Vehicles = Vehicles()
	}
	const triesEach = 20
	for try := 0; try < triesEach*f.Targets && len(w.parked) < f.Targets; try++ {
		w.parkAnywhere(random, f.Vehicles[random.IntN(len(f.Vehicles))])
	}
	for _, p := range w.parked {
		frame.Targets = append(frame.Targets, Target{p.vehicle.Name, p.box})
	}
	w.furnish(land)
	w.plant(stream(f.Seed, i, forTrees), f.Trees)
	frame.Image = w.render(2)
	blur(frame.Image) // A long lens and the air between are softer than the pixels.
	floats.Scale(math.Exp(-frame.Range/hazeRange), frame.Image.Data)
	addNoise(frame.Image, f.Noise, stream(f.Seed, i, forNoise))
	return frame
}

// parkAnywhere tries one random place for a vehicle, and takes it if it is wholly in view and clear of the others.
// Some vehicles have stood for hours, and are little warmer than the ground.
func (w *world) parkAnywhere(random *rand.Rand, v *Vehicle) {
	c := &w.camera
	heading, place := turnBy(between(random, 0, 360)), c.point(random.IntN(c.h), random.IntN(c.w), 0)
	box := c.bounds(v.solids(heading, place)...)
	inView := box.Left >= 0 && box.Top >= 0 && box.Right <= float64(c.w) && box.Bottom <= float64(c.h)
	if inView && !slices.ContainsFunc(w.parked, func(p *parked) bool { return p.box.Overlaps(box) }) {
		w.park(v, heading, place, drawHeating(random), between(random, 0.3, 1))
	}
}
