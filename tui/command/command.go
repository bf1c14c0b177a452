// Package command is the command line: one file a command, each a struct of flags with a Run method.
package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/charmbracelet/x/term"

	"clutterlab/model/files"
	"clutterlab/tui/command/tcr"
	"clutterlab/tui/console"
)

type root struct {
	Inspect inspectCommand   `cmd:"" help:"Show what is read from an image, a stack or a folder."`
	Version kong.VersionFlag `help:"Print the version."`

	Synth synthCommand `cmd:"" help:"Render infrared scenes: chips, or labelled frames."`
	TCR   tcr.Command  `cmd:"" name:"tcr" help:"Train, run and judge TCRNet detectors."`
}

const (
	statusBadInput    = 2
	statusInterrupted = 130
)

// Main runs the command in os.Args and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	width, _, _ := term.GetSize(os.Stdout.Fd()) // Zero off a terminal.
	c := &console.Console{
		Context: ctx, Out: os.Stdout, Err: os.Stderr, Files: files.Disk, Environ: os.Environ(),
		Width: width, Live: term.IsTerminal(os.Stderr.Fd()),
	}
	parsed, err := kong.Must(&root{}, kong.Name("clutterlab"), kong.Vars{"version": "clutterlab"}).Parse(os.Args[1:])
	if err == nil {
		err = parsed.Run(c)
	}
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) || ctx.Err() != nil {
		return statusInterrupted
	}
	_, _ = fmt.Fprintln(c.Err, "clutterlab:", files.Printable(err.Error()))
	return statusBadInput
}
