package command

import (
	"fmt"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/muesli/roff"

	"clutterlab/model/scenario"
	"clutterlab/tui/console"
)

type manualCommand struct {
	Roff bool `help:"Print it as a manual page, for man."`
}

// Run prints every setting and command.
func (cmd *manualCommand) Run(c *console.Console, parser *kong.Context) error {
	if !cmd.Roff {
		c.Printf("%s", reference(parser.Model))
		return nil
	}
	c.Printf("%s\n", manualPage(parser.Model))
	return nil
}

func manualPage(app *kong.Application) *roff.Document {
	page := roff.NewDocument()
	item := func(term, meaning string) {
		page.TaggedParagraph(-1)
		page.TextBold(term)
		page.EndSection()
		page.Text(meaning)
	}
	summary, _, _ := strings.Cut(app.Help, "\n")
	page.Heading(1, app.Name, "User commands", time.Now())
	page.Section("Name")
	page.Text("clutterlab - a terminal workbench for target recognition in clutter")
	page.Section("Description")
	page.Text(summary + " " + conventions)
	for _, command := range app.Leaves(true) {
		page.Section(command.Path())
		item(usage(command), command.Help)
		for _, argument := range arguments(command) {
			item(argument[0], argument[1])
		}
	}
	page.Section("Settings")
	for _, setting := range scenario.Settings {
		item(setting.Key+" ("+setting.Values()+")", setting.Help)
	}
	return page
}

const conventions = `The exit status is 0; 1 for a check that fails; 2 for bad input or usage; and 130 after Ctrl-C.
Results go to standard output, and progress to standard error if that is a terminal. --help after a command adds examples.`

func usage(command *kong.Node) string {
	return "clutterlab " + strings.Replace(strings.TrimSuffix(command.Summary(), " [flags]"), "workbench ", "", 1)
}

// arguments returns each of a command's arguments and flags, with its help.
func arguments(command *kong.Node) (all [][2]string) {
	for _, argument := range command.Positional {
		all = append(all, [2]string{argument.ShortSummary(), argument.Help})
	}
	for _, flag := range command.Flags {
		all = append(all, [2]string{flag.String(), flag.Help})
	}
	return all
}

var markdown = strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`)

// reference returns the reference page, from the table of settings and the commands' own help.
func reference(app *kong.Application) string {
	var page strings.Builder
	page.WriteString(`# Reference

This page is the output of ` + "`clutterlab manual`" + `. [Scenarios](scenarios.md) explains the file that holds the settings.

## Settings

| Key | Values | Default in a file | Meaning |
| --- | --- | --- | --- |
`)
	for _, setting := range scenario.Settings {
		fmt.Fprintf(&page, "| `%s` | %s | %s | %s |\n",
			setting.Key, setting.Values(), setting.Text(scenario.Plain()), markdown.Replace(setting.Help))
	}
	page.WriteString("\n## Commands\n\n" + conventions + "\n")
	for _, command := range app.Leaves(true) {
		fmt.Fprintf(&page, "\n### %s\n\n`%s`\n\n%s\n\n| Argument | Meaning |\n| --- | --- |\n", command.Path(), usage(command), command.Help)
		for _, argument := range arguments(command) {
			fmt.Fprintf(&page, "| `%s` | %s |\n", strings.ReplaceAll(argument[0], "|", `\|`), markdown.Replace(argument[1]))
		}
	}
	return page.String()
}
