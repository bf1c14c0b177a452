package command

import (
	"strings"

	"clutterlab/model/gallery"
	"clutterlab/model/scenario"
	"clutterlab/model/weights"
	"clutterlab/tui/command/tcr"
	"clutterlab/tui/console"
	"clutterlab/tui/desk"
	"clutterlab/tui/screen/network"
	"clutterlab/tui/workbench"
)

// tcrCommand adds to the commands of package tcr the one that opens the workbench.
type tcrCommand struct {
	tcr.Command
	View viewCommand `cmd:"" help:"Open the workbench on a model's detections in chips or frames."`
}

type viewCommand struct {
	Model string   `arg:"" help:"A model file, builtin:synthetic or builtin:thermal-cars."`
	Paths []string `arg:"" name:"path" help:"Images, stacks or folders; or builtin:chips or builtin:frames."`
	Range *float64 `placeholder:"M" help:"The range of every frame in metres (from each folder's ranges.csv)."`
	ASCII bool     `name:"ascii" help:"Draw with ASCII characters only."`
}

// Help is the long text of --help.
func (*viewCommand) Help() string {
	return `n and p page, + and - zoom, v goes to the next view, and ? lists every key.

Examples:

  clutterlab tcr view builtin:synthetic builtin:frames
  clutterlab tcr view builtin:thermal-cars street.jpg --range 120`
}

// Run checks what is quickly checked, and leaves the labels and pixels to the workbench, which reads them meanwhile.
func (cmd *viewCommand) Run(c *console.Console) error {
	model, err := weights.Load(c.Files, cmd.Model)
	if err != nil {
		return err
	}
	source := gallery.Source{Model: cmd.Model, Images: strings.Join(cmd.Paths, gallery.Separator)}
	if source.Range, err = tcr.RangeFor(model, cmd.Model, cmd.Range); err != nil {
		return err
	}
	if err := gallery.CheckImages(c.Files, source.Images); err != nil {
		return err
	}
	s, err := scenario.Load(c.Files, scenario.DefaultName)
	if err != nil {
		return err
	}
	return openWorkbench(c, desk.Origin{Path: scenario.DefaultName, Scenario: s}, s, func(d *desk.Desk, _ *workbench.Workbench) error {
		d.Look.ASCII = d.Look.ASCII || cmd.ASCII
		network.Open(d, source)
		return nil
	})
}
