package gallery

import (
	"fmt"
	"strings"

	"clutterlab/compute/scene"
	"clutterlab/compute/tcrnet"
)

// The built-in images.
const (
	Chips  = "builtin:chips"  // The paper's 40×80 pixels: a target, and then clutter alone, by turns.
	Frames = "builtin:frames" // Whole scenes, at the paper's test ranges.
)

var generatedCounts = map[string]int{Chips: 200, Frames: 50}

const (
	chipHeight, chipWidth = 40, 80
	trees                 = 0.2
	// No model is trained on the scenes that are shown.
	shownSeed, trainingSeed = 7_000_001, 7_000_002
)

// scenes returns a series of frames at the range that needs no rescaling.
func scenes(height, width, targets int, seed uint64) scene.Frames {
	return scene.Frames{
		View: scene.View{Height: height, Width: width}, Targets: targets, Seed: seed,
		Near: scene.ReferenceRange, Far: scene.ReferenceRange, Trees: trees, Noise: scene.SensorNoise,
	}
}

func render(images string, i int) *Shot {
	series := scenes(chipHeight, chipWidth, 1-i%2, shownSeed)
	if images == Frames {
		series = scenes(256, 320, 3, shownSeed)
		series.Far = 3500
	}
	frame := series.Render(i)
	var names []string
	for _, target := range frame.Targets {
		names = append(names, target.Name)
	}
	shot := &Shot{Image: frame.Image, Name: strings.Join(names, ", "), Range: frame.Range, Labelled: true, Truth: truthOf(frame), rendered: true}
	if len(names) == 0 {
		shot.Name = "clutter alone"
	}
	if len(names) > 1 {
		shot.Name = fmt.Sprintf("%d vehicles", len(names))
	}
	return shot
}

func truthOf(frame scene.Frame) (truth tcrnet.Truth) {
	for _, target := range frame.Targets {
		truth.Targets = append(truth.Targets, target.Box)
	}
	return truth
}

// rangeFor returns the range to give a model for a scene rendered at so many metres. A model from another camera,
// whose ranges are nothing like ours, takes our reference range for its own.
func rangeFor(m *tcrnet.Model, metres float64) float64 {
	if ratio := m.ReferenceRange / scene.ReferenceRange; ratio < 0.5 || ratio > 2 {
		return metres * ratio
	}
	return metres
}
