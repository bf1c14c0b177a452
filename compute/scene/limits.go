package scene

import (
	"cmp"
	"fmt"
)

const (
	// MinElevation is the lowest camera, in degrees. Below it, a frame would reach the horizon.
	MinElevation = 5
	// MaxTrees is the thickest wood.
	MaxTrees = 0.9

	minSide, maxChipSide, maxFrameSide = 8, 512, 2048
	maxTargets                         = 100
	minRange                           = 200
	maxFrameSpan                       = 400 // Metres across a square frame: memory goes as the trees in view.
)

func (v View) checkView(maxSide float64) error {
	return cmp.Or(
		within("height", float64(v.Height), minSide, maxSide), within("width", float64(v.Width), minSide, maxSide),
		within("elevation", cmp.Or(v.Elevation, 90), MinElevation, 90))
}

func checkScenery(trees, noise float64) error {
	return cmp.Or(within("trees", trees, 0, MaxTrees), within("noise", noise, 0, 1))
}

func within(name string, value, low, high float64) error {
	if low <= value && value <= high {
		return nil
	}
	return fmt.Errorf("%s must be from %g to %g, got %g", name, low, high, value)
}
