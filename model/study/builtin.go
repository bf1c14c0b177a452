package study

import (
	"context"
	"fmt"

	"clutterlab/compute/grid"
	"clutterlab/compute/parallel"
	"clutterlab/compute/scene"
	"clutterlab/model/scenario"
)

// The signatures of a built-in vehicle are this many states of heating.
const heatingChips, heatingSeed = 48, 1

// batch is a set of rendered chips. Each use has its own seed, so that nothing is judged on what it was fitted to.
type batch struct {
	count int
	seed  uint64
}

var (
	signatureChips = batch{400, 2}
	clutterChips   = batch{600, 3}
	observedChips  = [2]batch{{1500, 4}, {1500, 5}}
)

// stage is where built-in vehicles are rendered.
type stage struct {
	chip scenario.Size
	scenario.Scene
}

func (s stage) view() scene.View {
	return scene.View{Height: s.chip.H, Width: s.chip.W, Elevation: s.Elevation}
}

// count returns how many chips of a batch are rendered. Large chips come in smaller numbers.
func (s stage) count(b batch) int {
	const mostPixels = 1 << 24
	return min(b.count, max(mostPixels/(s.chip.H*s.chip.W), 2*scenario.MaxComponents))
}

// size returns the bytes of so many chips.
func (s stage) size(chips int) int64 { return 8 * int64(chips) * int64(s.chip.H*s.chip.W) }

// builtinVehicle returns the vehicle that a template names, or nil if it is not a built-in.
func builtinVehicle(template string) (*scene.Vehicle, error) {
	if name, builtin := scenario.Builtin(template); builtin {
		return scene.Find(name)
	}
	return nil, nil
}

// chips renders the target of a hypothesis among trees, less its background, for a path that names no file.
func (s stage) chips(ctx context.Context, h scenario.Hypothesis, path string, b batch) ([]grid.Grid, error) {
	vehicle, err := builtinVehicle(h.Template)
	switch {
	case err != nil:
		return nil, err
	case path != scenario.BuiltinScene:
		return nil, fmt.Errorf("%q is neither a file nor %q", path, scenario.BuiltinScene)
	case vehicle == nil && h.Template != scenario.None:
		return nil, fmt.Errorf(`%q needs a built-in vehicle or "none" as the template`, path)
	}
	renderer := scene.Chips{View: s.view(), Vehicle: vehicle, Trees: s.Trees, Noise: s.Noise, Seed: b.seed}
	chips := make([]grid.Grid, s.count(b))
	return chips, parallel.For(ctx, len(chips), func(_, i int) error {
		chips[i] = onChip(renderer.Render(i), h.Background, s.chip)
		return nil
	})
}
