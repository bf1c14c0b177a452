package workbench

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	tea "charm.land/bubbletea/v2"

	"clutterlab/model/figure/export"
	"clutterlab/model/scenario"
	"clutterlab/tui/desk"
)

// save writes the scenario to a file or, for a remote user, to their clipboard and screen.
func (w *Workbench) save() {
	d, s := w.desk, w.desk.Scenario
	if d.Remote != "" {
		w.openText("Scenario", s.TOML(""), s.TOML(""))
		return
	}
	suggestion := "scenario.toml"
	if scenario.IsFile(d.Origin.Path) {
		suggestion = d.Origin.Path
	}
	d.Save("Save the scenario as", suggestion, s.Save, func(path string) { d.Origin = desk.Origin{Path: path, Scenario: s} })
}

// export writes the plot that has the focus, or else the screen's first, to a file or a remote user's clipboard.
func (w *Workbench) export() {
	d, panels := w.desk, w.frame.panels
	i := w.focus[d.Screen]
	if i >= len(panels) || panels[i].Figure == nil {
		i = slices.IndexFunc(panels, func(p desk.Panel) bool { return p.Figure != nil })
	}
	switch {
	case i < 0:
		d.Fail(errors.New("there is no plot on this screen to export"))
	case panels[i].Stale:
		d.Fail(errors.New("the plot is still being computed; export it in a moment"))
	case d.Remote != "":
		var table []byte
		advice := ""
		if _, ok := w.front().(desk.Commander); ok {
			advice = " For a figure, press c."
		}
		d.Background(func(context.Context) (err error) {
			table, err = export.Bytes(*panels[i].Figure, ".csv")
			return err
		}, func(err error) {
			if d.Fail(err); err == nil {
				d.Do(tea.SetClipboard(string(table)))
				d.Say("The plot's points are on your clipboard, as CSV." + advice)
			}
		})
	default:
		d.Save("Export as .pdf .svg .png .csv", d.Screen+".pdf", func(path string) error {
			return export.Write(path, *panels[i].Figure)
		}, nil)
	}
}

// showCommand shows, and copies, the command that opens the workbench as it is now.
func (w *Workbench) showCommand() {
	d := w.desk
	named := d.Scenario.Arguments(d.Origin.Path, d.Origin.Scenario)
	line := func(words ...string) string {
		return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
	}
	reopen := line("clutterlab", named, d.PinArguments(), shellescape.QuoteCommand(w.viewArguments()))
	text := "This screen:\n" + reopen
	if commander, ok := w.front().(desk.Commander); ok {
		words, file := commander.Command(named)
		results := line("clutterlab", line(words...), "--out", file)
		if d.Remote != "" {
			results = line(d.Remote, shellescape.Quote(line(line(words...), "--print", path.Ext(file)[1:])), ">", file)
		}
		text += "\n\nIts results, as a file:\n" + results
	}
	w.openText("Command", text, reopen)
}

func (w *Workbench) viewArguments() []string {
	var words []string
	if w.front() != w.screens[0] {
		words = append(words, "--screen", w.desk.Screen)
	}
	for _, row := range w.Rows() { // Paths go first, since a new one resets the choices that depend on it.
		if w.desk.Paths[row.Key] != "" {
			words = append(words, "--view", row.Key+"="+row.Text)
		}
	}
	for _, row := range w.Rows() {
		if _, changed := w.desk.Options[row.Key]; changed {
			words = append(words, "--view", row.Key+"="+row.Text)
		}
	}
	return words
}

// Arrange brings a screen to the front, unless its name is empty, and sets its rows by assignments KEY=VALUE.
func (w *Workbench) Arrange(screen string, assignments []string) error {
	if screen = strings.ToLower(screen); screen != "" {
		if w.find(screen) < 0 {
			return fmt.Errorf("there is no screen %q; there are %s", screen, strings.Join(w.Screens(), ", "))
		}
		w.desk.Screen = screen
	}
	for _, assignment := range assignments {
		key, value, _ := strings.Cut(assignment, "=")
		rows := w.Rows()
		i := slices.IndexFunc(rows, func(r desk.Row) bool { return r.Key == key && (r.Enter != nil || r.Press != nil) })
		if i < 0 {
			return fmt.Errorf("the screen %q has no setting %q", w.desk.Screen, key)
		}
		if rows[i].Enter != nil {
			if err := rows[i].Enter(value); err != nil {
				return err
			}
		} else if !strings.EqualFold(rows[i].Value, value) {
			rows[i].Press()
		}
	}
	return nil
}
