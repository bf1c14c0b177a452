package command

import (
	"errors"
	"math"

	"clutterlab/model/check"
	"clutterlab/model/scenario"
	"clutterlab/tui/console"
	"clutterlab/tui/desk"
	"clutterlab/tui/workbench"
)

type checkCommand struct {
	Template string   `arg:"" help:"An image, a crop 'FRAME[x,y,w,h]', builtin:NAME, a stack or folder of example chips, or labelled frames."`
	Class    string   `placeholder:"NAME" help:"Take every box of this class in labelled frames as an example of the target."`
	Against  []string `sep:"none" placeholder:"FILE" help:"Another target that it must be told from: an image, a crop, a folder of images, builtin:NAME, or builtin for them all. May be repeated."`
	Clutter  string   `placeholder:"PATH" help:"Frames of real clutter: a folder, a stack or one image. Labelled boxes are avoided."`
	Set      []string `sep:"none" placeholder:"KEY=VALUE" help:"Change a setting, such as clutter.true.sigma=20 or pose.shift=4. May be repeated."`
	PD       float64  `name:"pd" default:"0.9" placeholder:"P" help:"The probability of detection that is wanted (${default})."`
	PFA      float64  `name:"pfa" default:"0.01" placeholder:"P" help:"The probability of a false alarm that is allowed, for each chip (${default})."`
	Contrast float64  `default:"1" placeholder:"FACTOR" help:"Multiply the template and the other targets by this."`
	Trials   int      `placeholder:"N" help:"Draws of clutter for each case. By default 2,000, or more for a low --pfa."`
	Seed     uint64   `placeholder:"S" help:"One seed gives one result, on any number of cores."`
	JSON     bool     `help:"Print JSON."`
	Watch    bool     `xor:"then" help:"Check again whenever one of the files is saved."`
	Open     bool     `xor:"then" help:"Then open the hardest case in the workbench."`
}

// errNotMet is a verdict, which has been printed, and not a fault.
var errNotMet = errors.New("the template fails the check")

// Help is the long text of --help.
func (*checkCommand) Help() string {
	return `Lays the template on clutter and runs the real detector, which searches 36 angles and ±2 pixels. It passes if it is told from clutter alone, and from each other target, at the wanted rates. The exit status is then 0, and otherwise 1.

Examples:

  # Try it, with no files
  clutterlab check builtin:truck --against builtin --contrast 5

  # Your template, in your frames, beside others
  clutterlab check truck.png --clutter frames --against others

  # A crop of a frame, as x, y, width, height; inspect lists labelled boxes
  clutterlab inspect frames/0001.png
  clutterlab check 'frames/0001.png[194,424,25,41]' --clutter frames

  # Every labelled car, and then the same case in the workbench
  clutterlab check frames --class Car --clutter frames --open

  # Clutter from a grid of eigenvalues
  clutterlab check truck.png --set clutter.true.model=file \
    --set clutter.true.path=lambda.npy`
}

// Validate refuses flags that make no sense.
func (cmd *checkCommand) Validate() error {
	switch {
	case !(0 < cmd.PFA && cmd.PFA < 1):
		return errors.New("--pfa must be between 0 and 1")
	case !(cmd.PFA < cmd.PD && cmd.PD < 1):
		return errors.New("--pd must be above --pfa and below 1")
	case !(cmd.Contrast > 0) || math.IsInf(cmd.Contrast, 1):
		return errors.New("--contrast must be a number above 0")
	}
	return nil
}

// Run gives the verdict, once or at every save.
func (cmd *checkCommand) Run(c *console.Console) error {
	switch {
	case c.Remote && (cmd.Watch || cmd.Open):
		return errors.New("--watch and --open do not work over SSH; connect with no command for the workbench")
	case cmd.Open && c.Width == 0:
		return errors.New("--open needs a terminal")
	case cmd.Watch:
		return cmd.watch(c)
	}
	r, err := cmd.once(c)
	if err == nil && cmd.Open {
		err = openCase(c, r.Hardest.Scenario)
	}
	if err == nil && !r.Pass {
		return errNotMet
	}
	return err
}

func (cmd *checkCommand) once(c *console.Console) (*check.Result, error) {
	progress := c.Progress()
	r, err := check.Run(c.Context, c.Lab, check.Request{
		Template: cmd.Template, Class: cmd.Class, Against: cmd.Against, Clutter: cmd.Clutter, Set: cmd.Set,
		Contrast: cmd.Contrast, PD: cmd.PD, PFA: cmd.PFA, Trials: cmd.Trials, Seed: cmd.Seed,
	}, func(stage string, done, total int) { progress.Report(stage, done, total, "") })
	progress.Clear()
	switch {
	case err != nil:
		return nil, err
	case cmd.JSON:
		return r, c.JSON(r.Summary())
	}
	printVerdict(c, r)
	return r, nil
}

func openCase(c *console.Console, s scenario.Scenario) error {
	start, err := scenario.Load(c.Files, scenario.DefaultName)
	if err != nil {
		return err
	}
	return openWorkbench(c, desk.Origin{Path: scenario.DefaultName, Scenario: start}, s, func(*desk.Desk, *workbench.Workbench) error { return nil })
}
