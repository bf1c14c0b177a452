// Package tcr is the commands that train, run and judge TCRNet detectors.
package tcr

import (
	"fmt"
	"math"
	"strings"

	"clutterlab/model/number"
)

// Command is the group of commands under "tcr".
type Command struct {
	Train  trainCommand  `cmd:"" help:"Train a detector on a folder of labelled frames."`
	Detect detectCommand `cmd:"" help:"Find targets in frames, and write them as CSV."`
	Eval   evalCommand   `cmd:"" help:"Measure Pd against false alarms on labelled frames."`
	Run    runCommand    `cmd:"" help:"Apply the bare network to a stack of images."`
	Export exportCommand `cmd:"" help:"Write the bare network as ONNX."`
}

// Help explains what a model is.
func (Command) Help() string {
	return "MODEL is a file made by tcr train, builtin:synthetic (the paper's network, trained on rendered scenes) " +
		"or builtin:thermal-cars (our best on real frames).\n\n" + examples(
		"train frames --class Car --out cars.safetensors",
		"detect cars.safetensors new-frames --out found.csv",
		"eval cars.safetensors test-frames")
}

func examples(lines ...string) string {
	return "Examples:\n\n  clutterlab tcr " + strings.Join(lines, "\n  clutterlab tcr ")
}

// positive returns the value of an optional flag that must be above 0, or 0 if it is absent.
func positive(flag string, v *float64) (float64, error) {
	if v == nil {
		return 0, nil
	}
	if !(*v > 0) || math.IsInf(*v, 0) {
		return 0, fmt.Errorf("%s must be a number above 0, got %g", flag, *v)
	}
	return *v, nil
}

// counted returns a number with its noun, as in "1 frame" and "2 frames".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return number.Count(n) + " " + noun + "s"
}
