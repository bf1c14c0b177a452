package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"al.essio.dev/pkg/shellescape"
	"github.com/alecthomas/kong"

	"clutterlab/model/lesson"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
	"clutterlab/tui/classroom"
	"clutterlab/tui/console"
	"clutterlab/tui/desk"
	"clutterlab/tui/server"
	"clutterlab/tui/workbench"
)

// served is the commands that a user can run over SSH.
type served struct {
	Version kong.VersionFlag `help:"Print the version."`

	Workbench servedWorkbench `cmd:"" default:"withargs" help:"Open the workbench. This is the default, and needs ssh -t if it is given arguments."`

	readOnly
}

const servedDescription = `This server runs clutterlab and nothing else. Paths start from the top of its data folder, if it has one, and it writes no files.

Examples, with the ssh command that you used:

  ssh HOST                                   # open the workbench
  ssh -t HOST clutterlab builtin:norms --ascii
  ssh HOST roc --json
  ssh HOST roc --print pdf > roc.pdf`

// host is what the sessions of one server share.
type host struct {
	lab        *study.Lab
	lessons    []lesson.Lesson
	advertised string
	room       classroom.Room
}

func (h *host) serve(session *server.Session) int {
	args := session.Args
	if len(args) > 0 && args[0] == "clutterlab" { // So that a local command can be pasted whole.
		args = args[1:]
	}
	if len(args) > 0 && slices.Contains([]string{"tcr", "synth", "serve", "lessons"}, args[0]) {
		_, _ = fmt.Fprintf(session.Err, "clutterlab: %s is not offered over SSH (see --help)\n", args[0])
		return statusBadInput
	}
	return run(&served{Workbench: servedWorkbench{host: h, session: session}}, args, &console.Console{
		Context: session.Context, Out: session.Out, Err: session.Err, Files: h.lab.Files, Lab: h.lab,
		Environ: session.Environ, Width: session.Width(), Live: session.Width() > 0, Remote: true,
	}, kong.Description(servedDescription))
}

type servedWorkbench struct {
	workbenchCommand
	host    *host
	session *server.Session
}

// Run opens the workbench on the client's terminal.
func (cmd *servedWorkbench) Run(c *console.Console) error {
	if c.Width == 0 {
		return errors.New("the workbench needs a terminal: use ssh -t. There is no shell here; for the commands, such as roc, run: ssh HOST clutterlab --help")
	}
	return cmd.open(c, cmd.show)
}

func (cmd *servedWorkbench) show(c *console.Console, origin desk.Origin, s scenario.Scenario, prepare func(*desk.Desk, *workbench.Workbench) error) error {
	h, session := cmd.host, cmd.session
	ctx, stop := context.WithCancel(c.Context)
	d := desk.New(ctx, c.Lab, origin, s)
	defer d.Wait() // The session keeps its place until its work has stopped.
	defer stop()
	d.Look, d.Lessons, d.Remote = c.Look(), h.lessons, sshCommand("", cmp.Or(h.advertised, session.Local.String()))
	w := workbench.New(d)
	if err := prepare(d, w); err != nil {
		return err
	}
	var err error
	if session.Teacher {
		err = session.Show(h.room.Teach(ctx, d, w))
	} else {
		askedForNothing := s == origin.Scenario && cmd.Scenario+cmd.Screen+cmd.Lessons == "" && cmd.Pin == nil && cmd.View == nil
		err = session.Show(h.room.Attend(ctx, d, w, askedForNothing, session.Touch))
	}
	// Nothing is kept on the server, so edits leave with their user.
	if d.Scenario != s && d.Scenario != d.Origin.Scenario {
		c.Printf("To go on from here:\n%s -t %s\n", d.Remote, shellescape.Quote("clutterlab "+d.Scenario.Arguments(d.Origin.Path, d.Origin.Scenario)))
	}
	return err
}
