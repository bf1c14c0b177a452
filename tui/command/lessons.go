package command

import (
	"fmt"
	"io/fs"
	"os"

	"clutterlab/assets"
	"clutterlab/model/files"
	"clutterlab/model/lesson"
	"clutterlab/tui/console"
)

type lessonsCommand struct {
	Copy string `placeholder:"DIR" help:"Copy their files into this folder, to edit. No file is replaced."`
}

// Help is the long text of --help.
func (*lessonsCommand) Help() string {
	return `To take a lesson, open the workbench and press 6.

Examples:

  clutterlab lessons --copy my-lessons
  clutterlab --lessons my-lessons --screen lessons
  clutterlab serve --public --lessons my-lessons`
}

// Run lists the built-in lessons, and copies them.
func (cmd *lessonsCommand) Run(c *console.Console) error {
	if cmd.Copy != "" {
		folder, err := fs.Sub(assets.Lessons, "lessons")
		if err == nil {
			err = os.CopyFS(cmd.Copy, folder)
		}
		if err != nil {
			return files.Named(cmd.Copy, err)
		}
	}
	for i, l := range lesson.Builtin() {
		c.Printf("%s\n", c.Look().Spell(fmt.Sprintf("%d  %s (%d steps)", i+1, l.Title, len(l.Steps))))
	}
	return nil
}
