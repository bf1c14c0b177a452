package tcr

import (
	"fmt"

	"clutterlab/compute/tcrnet"
	"clutterlab/model/detector"
	"clutterlab/model/files"
	"clutterlab/model/weights"
	"clutterlab/tui/console"
)

type detectCommand struct {
	Model string   `arg:"" help:"A model file, builtin:synthetic or builtin:thermal-cars."`
	Paths []string `arg:"" name:"path" help:"Images, stacks or folders."`
	Out   string   `required:"" placeholder:"FILE.csv" help:"The table to write: image,x,y,score, in each frame's own pixels."`
	Range *float64 `placeholder:"M" help:"The range of every frame in metres (from each folder's ranges.csv)."`
}

func (detectCommand) Help() string {
	return "Weak peaks are kept too, so that a curve can be drawn. tcr eval gives the threshold for a rate of false alarms.\n\n" +
		examples("detect builtin:synthetic far --out found.csv", "detect builtin:thermal-cars street.jpg --range 120 --out cars.csv")
}

func (d *detectCommand) Run(c *console.Console) error {
	model, err := weights.Load(c.Files, d.Model)
	if err != nil {
		return err
	}
	metres, err := RangeFor(model, d.Model, d.Range)
	if err != nil {
		return err
	}
	if err := checkOut(d.Out, ".csv"); err != nil {
		return err
	}
	frames, err := detector.Find(c.Files, model, d.Paths, metres)
	if err != nil {
		return err
	}
	progress := c.Progress()
	rows, err := detector.WriteDetections(c.Context, c.Files, model, frames, d.Out, func(done int) {
		progress.Report("Detecting", done, len(frames), "")
	})
	progress.Clear()
	if err == nil {
		c.Printf("Wrote %s from %s to %s.\n", counted(rows, "peak"), counted(len(frames), "file"), files.Printable(d.Out))
	}
	return err
}

// RangeFor returns the value of --range for a named model, or 0 if it is absent.
func RangeFor(model *tcrnet.Model, name string, given *float64) (float64, error) {
	if given != nil && model.ReferenceRange == 0 {
		return 0, fmt.Errorf("%s: was trained without ranges, so it cannot rescale by one: leave out --range", name)
	}
	return positive("--range", given)
}
