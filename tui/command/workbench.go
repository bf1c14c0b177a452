package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/term"

	"clutterlab/model/files"
	"clutterlab/model/lesson"
	"clutterlab/model/recovery"
	"clutterlab/model/scenario"
	"clutterlab/tui/console"
	"clutterlab/tui/desk"
	"clutterlab/tui/workbench"
)

type workbenchCommand struct {
	scenarioFlags
	pinFlags
	ASCII   bool     `name:"ascii" help:"Draw with ASCII characters only."`
	Screen  string   `placeholder:"NAME" help:"Open on this screen: roc, clutter, templates, tcrnet, sweep or lessons."`
	Lessons string   `placeholder:"DIR" help:"Offer the lessons in this folder, in place of the built-in ones."`
	View    []string `sep:"none" placeholder:"KEY=VALUE" help:"Set a choice of that screen's own, such as roc.axes=log. May be repeated."`
}

// Help is the long text of --help.
func (*workbenchCommand) Help() string {
	return `Digits choose a screen, the arrows choose and change a setting, ? lists every key, and q quits.

Examples:

  clutterlab
  clutterlab builtin:norms --view roc.axes=log
  clutterlab --set clutter.assumed.model=white --screen clutter`
}

// Run opens the workbench.
func (cmd *workbenchCommand) Run(c *console.Console) error { return cmd.open(c, openWorkbench) }

// opener runs a workbench on a scenario, once prepare has arranged it.
type opener func(c *console.Console, origin desk.Origin, s scenario.Scenario, prepare func(*desk.Desk, *workbench.Workbench) error) error

func (cmd *workbenchCommand) open(c *console.Console, open opener) error {
	s, _, err := cmd.analyse(c)
	if err != nil {
		return err
	}
	origin := desk.Origin{Path: cmp.Or(cmd.Scenario, scenario.DefaultName)}
	if origin.Scenario, err = scenario.Load(c.Files, origin.Path); err != nil {
		return err
	}
	pinned, err := cmd.pinned(c, s)
	if err != nil {
		return err
	}
	return open(c, origin, s, func(d *desk.Desk, w *workbench.Workbench) error {
		d.Pinned, d.Look.ASCII = pinned, d.Look.ASCII || cmd.ASCII
		if cmd.Lessons != "" {
			if d.Lessons, err = lesson.Load(c.Files, cmd.Lessons); err != nil {
				return err
			}
		}
		return w.Arrange(cmd.Screen, cmd.View)
	})
}

// openWorkbench runs the workbench on this terminal, once prepare has arranged it, and keeps what is left unsaved.
func openWorkbench(c *console.Console, origin desk.Origin, s scenario.Scenario, prepare func(*desk.Desk, *workbench.Workbench) error) error {
	ctx, stop := context.WithCancel(c.Context)
	defer stop()
	d := desk.New(ctx, c.Lab, origin, s)
	d.Look = c.Look()
	w := workbench.New(d)
	if err := prepare(d, w); err != nil {
		return err
	}
	if !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stdout.Fd()) {
		return errors.New("the workbench needs a terminal; for numbers and figures without one, run: clutterlab roc")
	}
	unsaved := recovery.UserFolder()
	w.OfferRecovery(unsaved.List(), unsaved.TakeNews())
	_, err := w.Program(ctx).Run()
	if errors.Is(err, tea.ErrProgramKilled) && ctx.Err() != nil {
		err = ctx.Err()
	}
	stop()
	d.FinishSaving()
	notes, unkept := w.Leave()
	for _, note := range notes {
		c.Printf("%s\n", files.Printable(note))
	}
	err = cmp.Or(unkept, err)
	work := cmp.Or(d.Shelved, &d.State)
	if work.Scenario != s && work.Scenario != d.Origin.Scenario {
		if lost := unsaved.Keep(work.Scenario, work.Pinned); lost != nil {
			c.Printf("%s", work.Scenario.TOML(""))
			return fmt.Errorf("the unsaved scenario is printed above, since it could not be kept: %w", lost)
		}
	}
	return err
}
