// Package command is the command line: one file a command, each a struct of flags with a Run method.
package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/charmbracelet/x/term"

	"clutterlab/compute/parallel"
	"clutterlab/model/files"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
	"clutterlab/tui/console"
)

//go:generate go test -run TestTheReferenceIsCurrent . -update

type root struct {
	Version kong.VersionFlag `help:"Print the version."`

	Workbench workbenchCommand `cmd:"" default:"withargs" help:"Open the workbench. This is the default."`
	readOnly
	Synth      synthCommand      `cmd:"" help:"Render infrared scenes: chips, or labelled frames."`
	TCR        tcrCommand        `cmd:"" name:"tcr" help:"Train, run and judge TCRNet detectors."`
	Serve      serveCommand      `cmd:"" help:"Serve the workbench over SSH, to yourself or to a class."`
	Lessons    lessonsCommand    `cmd:"" help:"List the built-in lessons, or copy them to edit."`
	Manual     manualCommand     `cmd:"" help:"Print the reference to every setting and command."`
	Completion completionCommand `cmd:"" help:"Print the script that completes commands in a shell."`
}

// readOnly is the commands that are served over SSH too. Each reads only through its console's files, computes
// through its lab, and writes nothing when it is remote.
type readOnly struct {
	ROC        rocCommand        `cmd:"" name:"roc" help:"Give β, γ and the ROC, by formula and by simulation."`
	Sweep      sweepCommand      `cmd:"" help:"Vary one or two settings: rows, curves or a heat map, and where a rate is reached."`
	Check      checkCommand      `cmd:"" help:"Give a verdict on a template: will it be told from clutter, and from others?"`
	Signatures signaturesCommand `cmd:"" help:"Show a target and the principal components of its signatures."`
	Inspect    inspectCommand    `cmd:"" help:"Show what is read from an image, a stack or a folder."`
}

const description = `How well can these targets be told apart in this clutter? A workbench that answers by the asymptotic formula, by the real detector simulated, and by a trained network.

Examples:

  clutterlab                                  # the workbench; ? lists its keys
  clutterlab tank.toml --set pose.shift=4     # on your own scenario
  clutterlab --ascii                          # in plain characters
  clutterlab roc --pfc 0.01 --out roc.pdf     # numbers and a figure
  clutterlab check truck.png --clutter frames # will this template work?
  clutterlab tcr view builtin:thermal-cars frames`

const (
	statusNotMet      = 1
	statusBadInput    = 2
	statusInterrupted = 130
)

// version is set by a release's build.
var version = ""

func versionText() string {
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		return "clutterlab " + build.Main.Version
	}
	return "clutterlab " + version
}

// Main runs the command in os.Args and returns its exit status.
func Main() int {
	if completed(&root{}) {
		return 0
	}
	// With threads to spare, a key is answered at once even while every core computes.
	runtime.GOMAXPROCS(parallel.Workers + 2)
	putOffFirstCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	width, _, _ := term.GetSize(os.Stdout.Fd()) // Zero off a terminal.
	return run(&root{}, os.Args[1:], &console.Console{
		Context: ctx, Out: os.Stdout, Err: os.Stderr, Files: files.Disk, Lab: study.New(files.Disk, study.Local),
		Environ: os.Environ(), Width: width, Live: term.IsTerminal(os.Stderr.Fd()),
	})
}

// run parses the arguments as one of the commands in a struct, runs it, and returns its exit status.
func run(commands any, args []string, c *console.Console, options ...kong.Option) int {
	answered := false // By --help or --version.
	parsed, err := newParser(commands, append(options, kong.Writers(c.Out, c.Err), kong.Exit(func(int) { answered = true }))...).Parse(args)
	switch {
	case answered:
		return 0
	case err != nil:
		err = fmt.Errorf("%w (see --help)", err)
	default:
		err = parsed.Run(sparingOutputs(c, parsed))
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errNotMet):
		return statusNotMet
	case errors.Is(err, context.Canceled):
		_, _ = fmt.Fprintln(c.Err, "clutterlab: interrupted")
		return statusInterrupted
	}
	_, _ = fmt.Fprintln(c.Err, "clutterlab:", c.Look().Spell(files.Printable(err.Error())))
	return statusBadInput
}

// sparingOutputs returns a console on which a command cannot read a file that its flags tell it to write.
func sparingOutputs(c *console.Console, parsed *kong.Context) *console.Console {
	spared := *c
	for _, flag := range parsed.Flags() {
		if path, named := parsed.FlagValue(flag).(string); named && !c.Remote && (flag.Name == "out" || flag.Name == "figure") {
			var exists bool
			if spared.Files, exists = files.Sparing(spared.Files, path); exists {
				spared.Lab = study.New(spared.Files, c.Lab.Limits())
			}
		}
	}
	return &spared
}

func newParser(commands any, options ...kong.Option) *kong.Kong {
	return kong.Must(commands, append([]kong.Option{
		kong.Name("clutterlab"), kong.Description(description), kong.WithHyphenPrefixedParameters(true),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{
			"version": versionText(), "trials": fmt.Sprint(study.DefaultTrials),
			"scenarios": strings.Join(scenario.Builtins(), ", "),
		},
	}, options...)...)
}
