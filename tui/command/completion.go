package command

import (
	"os"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"clutterlab/model/scenario"
	"clutterlab/tui/console"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// Help is the long text of --help.
func (*completionCommand) Help() string {
	return `Examples:

  source <(clutterlab completion bash)
  clutterlab completion fish > ~/.config/fish/completions/clutterlab.fish`
}

// Run prints a script that has the shell ask this program for completions.
func (cmd *completionCommand) Run(c *console.Console) error {
	const hook = "complete -o default -C clutterlab clutterlab"
	c.Printf("%s\n", map[string]string{
		"bash": hook,
		"zsh":  "#compdef clutterlab\nautoload -U +X bashcompinit && bashcompinit\n" + hook,
		"fish": "complete -c clutterlab -a '(env COMP_LINE=(commandline -cp) clutterlab)'",
	}[cmd.Shell])
	return nil
}

// completed answers a shell that is asking for completions, and reports whether one was.
// Where there is nothing to offer, the shell falls back on file names.
func completed(commands any) bool {
	if os.Getenv("COMP_LINE") == "" {
		return false
	}
	keys := complete.PredictFunc(func(typed complete.Args) (keys []string) {
		for _, setting := range scenario.Settings {
			if strings.HasPrefix(setting.Key, typed.Last) {
				keys = append(keys, setting.Key)
			}
		}
		return keys
	})
	kongplete.Complete(newParser(commands, kong.Exit(func(int) {})), kongplete.WithPredictor("setting", keys))
	return true
}
