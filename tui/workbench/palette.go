package workbench

import (
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/sahilm/fuzzy"

	"clutterlab/model/scenario"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
)

// palette is the searchable list of commands and settings.
type palette struct {
	desk    *desk.Desk
	input   *desk.Input
	entries entries
	shown   entries
	chosen  int
}

type entry struct {
	name, detail, help string
	do                 func()
}

type entries []entry

func (e entries) Len() int            { return len(e) }
func (e entries) String(i int) string { return e[i].name }

func (w *Workbench) openPalette() {
	d := w.desk
	var all entries
	for _, action := range slices.Concat(w.actions(), w.tabs()) {
		all = append(all, entry{name: action.Help, detail: action.Keys[0], do: action.Do})
	}
	for _, path := range scenario.Builtins() {
		all = append(all, entry{name: "Open " + path, do: func() { d.Open(path) }})
	}
	for _, setting := range scenario.Settings {
		row := d.Setting(setting)
		all = append(all, entry{row.Key, row.Value, row.Help, func() { w.enter(row) }})
	}
	d.Dialog = &palette{desk: d, input: desk.NewInput(""), entries: all, shown: all}
}

func (p *palette) Update(msg tea.Msg) {
	switch desk.KeyName(msg) {
	case "esc":
		p.desk.Dialog = nil
	case "up", "ctrl+p":
		p.chosen = max(p.chosen-1, 0)
	case "down", "ctrl+n":
		p.chosen = max(min(p.chosen+1, len(p.shown)-1), 0)
	case "enter":
		if p.desk.Dialog = nil; len(p.shown) > 0 {
			p.shown[p.chosen].do()
		}
	default:
		p.input.Update(msg)
		if p.shown, p.chosen = p.entries, 0; p.input.Text() != "" {
			p.shown = nil
			for _, match := range fuzzy.FindFrom(p.input.Text(), p.entries) {
				p.shown = append(p.shown, p.entries[match.Index])
			}
		}
	}
}

func (p *palette) Draw(screen canvas.Canvas) {
	c := desk.Window(screen, 76, 20, "Find a command or setting", "esc closes")
	top, rest := c.Bounds().CutTop(2)
	bottom, rest := rest.CutBottom(2)
	c.Text(0, 0, "›", canvas.Bold(canvas.Accent))
	_, typed := top.CutLeft(2)
	p.input.Draw(c.Sub(typed))
	list := c.Sub(rest)
	if len(p.shown) == 0 {
		list.Notice("Nothing matches.", canvas.Ink(canvas.Muted))
		return
	}
	first := max(p.chosen+1-list.H, 0)
	for y, e := range p.shown[first:] {
		line := list.Sub(canvas.Rect{Y: y, W: list.W, H: 1})
		desk.DrawItem(line, e.name, e.detail, first+y == p.chosen)
	}
	c.Sub(bottom).Paragraph(0, p.shown[p.chosen].help, canvas.Ink(canvas.Muted))
}
