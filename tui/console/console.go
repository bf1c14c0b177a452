// Package console is what a command runs in: its streams, the files that it may read, and its progress line.
package console

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"

	"clutterlab/model/study"
)

// Console is the surroundings of one command, local or remote.
type Console struct {
	Context  context.Context // Ends on Ctrl-C.
	Out, Err io.Writer
	Files    fs.FS
	Lab      *study.Lab // It reads the same files.
	Environ  []string
	// Width is that of the terminal on Out, or 0 if Out is not one. Live is whether Err is a terminal.
	Width int
	Live  bool
	// Remote is whether the user is served over SSH, and so may write no file.
	Remote bool
}

// Printf writes a result.
func (c *Console) Printf(format string, args ...any) {
	_, _ = fmt.Fprintf(c.Out, format, args...) // A closed pipe ends the process by its signal.
}

// JSON writes a result for scripts.
func (c *Console) JSON(v any) error {
	encoder := json.NewEncoder(c.Out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}
