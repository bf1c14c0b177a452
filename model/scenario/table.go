package scenario

import (
	"fmt"
	"slices"

	"clutterlab/compute/clutter"
	"clutterlab/compute/scene"
)

// MaxComponents is how many signature components are kept.
const MaxComponents = 32

// Settings is every setting, in the order of a saved file. A model comes before the settings that shape it.
var Settings = slices.Concat(
	[]*Setting{{
		Key: "threshold", Label: "threshold μ", Min: -1e300, Max: 1e300, Step: 1,
		Help:  "Λ above μ decides H₁. Raise it for fewer false alarms, and fewer hits.",
		field: func(s *Scenario) any { return &s.Threshold },
	}, {
		Key: "compare", Label: "compare", Choices: []string{None, Euclidean, Matched, Rigid},
		Help:  "A second detector to simulate beside this one: in another norm, or rigid.",
		field: func(s *Scenario) any { return &s.Compare },
	}},
	hypothesisSettings(0), hypothesisSettings(1),
	[]*Setting{{
		Key: "signature.components", Label: "components", Max: MaxComponents, Step: 1,
		Help:  "Signature components that the detector fits: more invariance, less separation.",
		field: func(s *Scenario) any { return &s.Components },
	}, {
		Key: "signature.strength", Label: "strength", Unit: "deviations", Max: 100, Step: 0.25, Span: 4,
		Help:  "How much true signatures vary along every component, fitted or not.",
		field: func(s *Scenario) any { return &s.Strength },
	}, {
		Key: "pose.rotations", Label: "angles", Min: 1, Max: 720,
		Stops: []float64{1, 2, 4, 8, 12, 18, 24, 36, 48, 72, 90, 120, 180, 360},
		Help:  "Angles that the detector searches, in equal steps round the circle.",
		field: func(s *Scenario) any { return &s.Pose.Rotations },
	}, {
		Key: "pose.shift", Label: "shift ±", Unit: "pixels", Max: 128, Step: 1, Span: 8,
		Help:  "Shifts that the detector searches, each way along both axes.",
		field: func(s *Scenario) any { return &s.Pose.Shift },
	}, {
		Key: "pose.true", Label: "true pose",
		Help:  `Where the target is: [degrees, dy, dx], or "random" over the searched angles.`,
		field: func(s *Scenario) any { return &s.Pose.True },
	}},
	clutterSettings("true", func(s *Scenario) *Clutter { return &s.True }),
	clutterSettings("assumed", func(s *Scenario) *Clutter { return &s.Assumed }),
	[]*Setting{{
		Key: "chip.size", Label: "chip size", Unit: "pixels", Stops: []float64{16, 24, 32, 48, 64, 96, 128},
		Help:  `A side, or HEIGHTxWIDTH. "auto" holds the largest template, or is 32.`,
		field: func(s *Scenario) any { return &s.Chip },
	}, {
		Key: "scene.trees", Label: "trees", Max: scene.MaxTrees, Step: 0.1,
		Help:    `Density of the trees that hide targets in "builtin:scene".`,
		field:   func(s *Scenario) any { return &s.Scene.Trees },
		applies: usesScene,
	}, {
		Key: "scene.noise", Label: "sensor noise", Min: 0.001, Max: 10, Ratio: true, Span: 50,
		Help:    `Deviation of the sensor's noise in "builtin:scene". An engine is near 1.`,
		field:   func(s *Scenario) any { return &s.Scene.Noise },
		applies: usesScene,
	}, {
		Key: "scene.elevation", Label: "elevation", Unit: "degrees", Min: 10, Max: 90, Step: 10,
		Help:  "Angle from which built-in vehicles are seen; 90 is overhead.",
		field: func(s *Scenario) any { return &s.Scene.Elevation },
	}},
)

func usesScene(s Scenario) bool {
	return slices.Contains([]string{
		s.H[0].Signatures, s.H[0].Observed, s.H[1].Signatures, s.H[1].Observed, s.True.Path, s.Assumed.Path,
	}, BuiltinScene)
}

func hypothesisSettings(i int) []*Setting {
	key, name := fmt.Sprintf("h%d.", i), []string{"H₀", "H₁"}[i]
	templates := []string{None}
	for _, vehicle := range scene.Vehicles() {
		templates = append(templates, BuiltinPrefix+vehicle.Name)
	}
	return []*Setting{{
		Key: key + "template", Label: name, IsPath: true, Choices: templates,
		Help:  `The target under ` + name + `: an image, "builtin:NAME", or "none" for clutter alone.`,
		field: func(s *Scenario) any { return &s.H[i].Template },
	}, {
		Key: key + "signatures", Label: name + " signatures", IsPath: true, Choices: []string{"", BuiltinScene},
		Help:  `Example chips for PCA: a stack, a folder, or "builtin:scene".`,
		field: func(s *Scenario) any { return &s.H[i].Signatures },
		// Chips of one's own replace a built-in vehicle, whose template would not be their mean.
		prepare: func(s *Scenario, text string) {
			if _, builtin := Builtin(s.H[i].Template); builtin && text != "" && text != BuiltinScene {
				s.H[i].Template = ""
			}
		},
	}, {
		Key: key + "class", Label: name + " class",
		Help:    "With labelled frames as signatures: the class whose boxes are the chips.",
		field:   func(s *Scenario) any { return &s.H[i].Class },
		applies: func(s Scenario) bool { return s.H[i].Signatures != "" },
	}, {
		Key: key + "basis", Label: name + " basis", IsPath: true,
		Help:  "A ready signature basis [K,H,W], in place of PCA. It need not be orthonormal.",
		field: func(s *Scenario) any { return &s.H[i].Basis },
	}, {
		Key: key + "observed", Label: name + " observed", IsPath: true, Choices: []string{"", BuiltinScene},
		Help:  "Chips known to be of this class, scored for an empirical ROC.",
		field: func(s *Scenario) any { return &s.H[i].Observed },
	}, {
		Key: key + "background", Label: name + " background",
		Help:  `Taken off each image but the basis: a number, or the median of the "border".`,
		field: func(s *Scenario) any { return &s.H[i].Background },
	}, {
		Key: key + "contrast", Label: name + " contrast", Min: 1e-9, Max: 1e9, Ratio: true, Span: 10,
		Help:  "A factor on the template and on its signatures.",
		field: func(s *Scenario) any { return &s.H[i].Contrast },
	}}
}

func clutterSettings(side string, of func(*Scenario) *Clutter) []*Setting {
	coloured := func(s Scenario) bool { return of(&s).Coloured() }
	settings := []*Setting{{
		Key: "model", Label: "model", Choices: []string{White, Exponential, Gaussian, PowerLaw, File, Frames},
		Help:  "The spectrum of the clutter that is really there.",
		field: func(s *Scenario) any { return &of(s).Model },
		// A level that was chosen for a formula says nothing about a measurement.
		prepare: func(s *Scenario, model string) {
			switch c := of(s); {
			case !(Clutter{Model: model}).Measured():
				c.Path = ""
			case model != c.Model:
				c.Sigma = 0
			}
		},
	}, {
		Key: "path", Label: "path", IsPath: true,
		Help:    `For "file", the eigenvalue grid. For "frames", images to fit it from.`,
		field:   func(s *Scenario) any { return &of(s).Path },
		applies: func(s Scenario) bool { return of(&s).Measured() },
	}, {
		Key: "sigma", Label: "level σ", Min: 1e-30, Max: 1e30, Ratio: true, Span: 30,
		Help:  `Pixel deviation, before band gains. "auto" is as measured, or else 1.`,
		field: func(s *Scenario) any { return &of(s).Sigma },
	}, {
		Key: "length", Label: "length", Unit: "pixels", Min: 0.1, Max: 1000, Ratio: true, Span: 30,
		Help:  "Correlation length: longer gives larger, smoother blobs.",
		field: func(s *Scenario) any { return &of(s).Length }, applies: coloured,
	}, {
		Key: "exponent", Label: "exponent", Max: 8, Step: 0.25,
		Help:    "Power falls as frequency to this power. Natural scenes are near 2.",
		field:   func(s *Scenario) any { return &of(s).Exponent },
		applies: func(s Scenario) bool { return of(&s).Model == PowerLaw },
	}, {
		Key: "anisotropy", Label: "anisotropy", Min: 1, Max: 100, Step: 0.5, Span: 8,
		Help:  "How many times longer the blobs are along the grain than across it.",
		field: func(s *Scenario) any { return &of(s).Anisotropy }, applies: coloured,
	}, {
		Key: "angle", Label: "grain angle", Unit: "degrees", Min: -180, Max: 180, Step: 15,
		Help:  "Direction of anisotropic clutter, counter-clockwise from horizontal.",
		field: func(s *Scenario) any { return &of(s).Angle }, applies: coloured,
	}, {
		Key: "floor", Label: "noise floor", Max: 1,
		Stops: []float64{0, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1},
		Help:  "Share of the variance that is white noise. It bounds what whitening can gain.",
		field: func(s *Scenario) any { return &of(s).Floor }, applies: coloured,
	}}
	for band := range clutter.Bands {
		settings = append(settings, &Setting{
			Key: fmt.Sprintf("band%d", band+1), Label: fmt.Sprintf("band %d", band+1), Unit: "dB",
			Min: -60, Max: 60, Step: 2, Span: 20,
			Help:  fmt.Sprintf("Gain on frequency band %d of %d, from coarse to fine.", band+1, clutter.Bands),
			field: func(s *Scenario) any { return &of(s).Gains[band] },
		})
	}
	for _, setting := range settings {
		setting.Key = "clutter." + side + "." + setting.Key
	}
	if side == "assumed" {
		setApart(settings)
	}
	return settings
}

// setApart makes mismatch one change: the first edit of matched clutter starts from a copy of the true clutter.
func setApart(assumed []*Setting) {
	for _, setting := range assumed[1:] {
		setting.prepare = func(s *Scenario, _ string) { s.Assumed = s.Norm() }
		setting.view = func(s Scenario) Scenario {
			s.Assumed = s.Norm()
			return s
		}
	}
	model, choose := assumed[0], assumed[0].prepare
	model.Choices = append([]string{Matched}, model.Choices...)
	model.Help = `The spectrum that the detector assumes. "white" is the Euclidean norm.`
	model.prepare = func(s *Scenario, text string) {
		switch {
		case text == Matched:
			*s = s.WithMatchedNorm()
		case !s.Mismatched():
			s.Assumed = s.True
			if text != s.True.Model {
				s.Assumed.Gains = [clutter.Bands]float64{}
			}
		}
		choose(s, text)
	}
}
