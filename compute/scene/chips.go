package scene

import (
	"cmp"
	"hash/crc32"

	"clutterlab/compute/grid"
)

// SensorNoise is a usual deviation for the noise in a pixel.
const SensorNoise = 0.02

// Chips is an endless series of small scenes, at the scale and in the units of the template of the same View.
type Chips struct {
	View
	Vehicle    *Vehicle // In the middle of each chip. Nil gives clutter alone.
	Heading    float64  // Degrees counter-clockwise from above; 0 is the template's.
	AnyHeading bool     // A random heading for each chip, in place of Heading.
	Trees      float64  // About the share of the ground that trees hide, from 0 to MaxTrees.
	Noise      float64  // The deviation of the sensor's noise.
	Seed       uint64
}

// Check returns an error if a setting is outside the range that Render expects.
func (c Chips) Check() error {
	return cmp.Or(c.checkView(maxChipSide), checkScenery(c.Trees, c.Noise), within("heading", c.Heading, -360, 360))
}

// Render returns chip i. It is safe for concurrent use.
func (c Chips) Render(i int) grid.Grid {
	aim := 0.0
	if c.Vehicle != nil {
		aim = c.Vehicle.height / 2
		// Chips of two vehicles, and of clutter alone, are independent samples even from one seed.
		c.Seed ^= uint64(crc32.ChecksumIEEE([]byte(c.Vehicle.Name))) << 32
	}
	land := stream(c.Seed, i, forLand)
	w := newWorld(c.chipCamera(aim), land)
	if c.Vehicle != nil {
		random := stream(c.Seed, i, forVehicles)
		heat, heading := drawHeating(random), c.Heading
		if c.AnyHeading {
			heading = between(random, 0, 360)
		}
		w.park(c.Vehicle, turnBy(heading), vec{}, heat, 1)
	}
	w.furnish(land)
	w.plant(stream(c.Seed, i, forTrees), c.Trees)
	chip := w.render(w.camera.raysAcross())
	addNoise(chip, c.Noise, stream(c.Seed, i, forNoise))
	return chip
}
