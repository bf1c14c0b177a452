// Package scenario holds the question that the workbench answers: two targets, a search and the clutter. One table
// of settings drives its TOML file, --set, the sliders, sweeps, validation and the reference page.
package scenario

import (
	"fmt"
	"math"
	"strings"

	"clutterlab/compute/clutter"
	"clutterlab/compute/scene"
)

// Scenario is a plain value: it can be copied for undo, and it or any part of it can key a cache.
type Scenario struct {
	Threshold     float64
	Compare       string
	H             [2]Hypothesis
	Components    int
	Strength      float64
	Pose          Pose
	True, Assumed Clutter
	Chip          Size
	Scene         Scene
}

// Hypothesis names the images of one target. Each is a path, a built-in, or empty.
type Hypothesis struct {
	Template, Signatures, Basis, Observed string
	Class                                 string
	Background                            Background
	Contrast                              float64
}

// Pose is the search, and where the target really is.
type Pose struct {
	Rotations, Shift int
	True             TruePose
}

// SearchesTruth reports whether the true pose is among those that the detector tries.
func (p Pose) SearchesTruth() bool {
	steps := p.True.Degrees * float64(p.Rotations) / 360
	return math.Abs(steps-math.Round(steps)) < 1e-6 && max(p.True.DY, -p.True.DY, p.True.DX, -p.True.DX) <= p.Shift
}

// Clutter describes a spectrum.
type Clutter struct {
	Model, Path                                string
	Sigma                                      Level
	Length, Exponent, Anisotropy, Angle, Floor float64
	Gains                                      [clutter.Bands]float64
}

// Scene is how built-in vehicles are rendered.
type Scene struct {
	Trees, Noise, Elevation float64
}

// The words that a setting can hold in place of a file.
const (
	None          = "none"
	BuiltinPrefix = "builtin:"
	BuiltinScene  = BuiltinPrefix + "scene"
)

// The clutter models. Only assumed clutter can be Matched.
const (
	Matched     = "matched"
	White       = "white"
	Exponential = "exponential"
	Gaussian    = "gaussian"
	PowerLaw    = "power-law"
	File        = "file"
	Frames      = "frames"
)

// The detectors to compare with, besides None and Matched.
const (
	Euclidean = "euclidean"
	Rigid     = "rigid"
)

// Plain returns the defaults that a file starts from. They name no templates.
func Plain() Scenario {
	target := Hypothesis{Background: Background{Border: true}, Contrast: 1}
	return Scenario{
		Compare: None, H: [2]Hypothesis{target, target}, Pose: Pose{Rotations: 1},
		True: plainClutter(White), Assumed: plainClutter(Matched), Scene: Scene{Trees: 0.3, Noise: scene.SensorNoise, Elevation: 90},
	}
}

func plainClutter(model string) Clutter {
	return Clutter{Model: model, Length: 3, Exponent: 2, Anisotropy: 1, Floor: 0.01}
}

// Measured reports whether the spectrum comes from a path, not a formula.
func (c Clutter) Measured() bool { return c.Model == File || c.Model == Frames }

// Coloured reports whether the model has shape settings.
func (c Clutter) Coloured() bool {
	return c.Model == Exponential || c.Model == Gaussian || c.Model == PowerLaw
}

// Flat reports whether the spectrum is white, with no gains.
func (c Clutter) Flat() bool { return c.Model == White && c.Gains == [clutter.Bands]float64{} }

// Mismatched reports whether the assumed clutter is set apart from the true.
func (s Scenario) Mismatched() bool { return s.Assumed.Model != Matched }

// Norm returns the clutter that defines the detector's norm.
func (s Scenario) Norm() Clutter {
	if s.Mismatched() {
		return s.Assumed
	}
	return s.True
}

// WithMatchedNorm returns s for a detector that knows the true clutter.
func (s Scenario) WithMatchedNorm() Scenario {
	s.Assumed = plainClutter(Matched)
	return s
}

// WithEuclideanNorm returns s for a detector that assumes white clutter.
func (s Scenario) WithEuclideanNorm() Scenario {
	s.Assumed = plainClutter(White)
	return s
}

// WithRigidTemplates returns s for a detector that fits no signature.
func (s Scenario) WithRigidTemplates() Scenario {
	s.Components = 0
	return s
}

// Question returns s without the settings that only choose what is read off its results.
func (s Scenario) Question() Scenario {
	s.Threshold, s.Compare = 0, None
	return s
}

// Builtin returns the name in "builtin:NAME", and whether the path has that form.
func Builtin(path string) (string, bool) { return strings.CutPrefix(path, BuiltinPrefix) }

// Check reports what is missing from s, or set in it twice. The range of each value is checked as it is set.
func (s Scenario) Check() error {
	for i, h := range s.H {
		switch {
		case h.Template == "" && h.Signatures == "":
			return fmt.Errorf(`h%d needs a template or signatures; for clutter alone, set h%[1]d.template to "none"`, i)
		case h.Signatures != "" && h.Basis != "":
			return fmt.Errorf("h%d has both signatures and a basis; keep one", i)
		}
	}
	for i, c := range []Clutter{s.True, s.Assumed} {
		switch side := []string{"true", "assumed"}[i]; {
		case c.Measured() && c.Path == "":
			return fmt.Errorf("clutter.%s.path is needed for the model %q", side, c.Model)
		case !c.Measured() && c.Path != "":
			return fmt.Errorf(`clutter.%s.path is set, so clutter.%[1]s.model must be "file" or "frames"`, side)
		}
	}
	return nil
}
