// Package benchtest drives a workbench without a terminal, for tests.
package benchtest

import (
	"context"
	"strings"
	"testing"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"clutterlab/model/files"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
	"clutterlab/tui/desk"
	"clutterlab/tui/workbench"
)

// lab is shared, so that tests share their results as users do.
var lab = study.New(files.Disk, study.Local)

// Bench is a workbench under test. Each of its methods returns once every job has ended.
type Bench struct {
	*workbench.Workbench
	Desk *desk.Desk
}

// New returns a workbench of a size in true colour, on the default scenario changed by assignments. Nothing is
// computed until the first key or look at the screen, and the real detector is off until a test asks for trials.
func New(t testing.TB, width, height int, assignments ...string) *Bench {
	t.Helper()
	base, err := scenario.Open(files.Disk, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	s, err := base.With(assignments...)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	d := desk.New(ctx, lab, desk.Origin{Path: scenario.DefaultName, Scenario: base}, s)
	t.Cleanup(func() {
		stop()
		d.Wait()
	})
	d.Look.Profile, d.Options["roc.trials"], d.Options["sweep.trials"] = colorprofile.TrueColor, 0, 0
	b := &Bench{workbench.New(d), d}
	b.Resize(width, height)
	return b
}

var namedKeys = map[string]rune{
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight, "enter": tea.KeyEnter,
	"esc": tea.KeyEscape, "tab": tea.KeyTab, "backspace": tea.KeyBackspace, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
}

// Key returns the message of a key, such as "a", "enter" or "ctrl+r".
func Key(name string) tea.KeyPressMsg {
	if rest, found := strings.CutPrefix(name, "ctrl+"); found {
		return tea.KeyPressMsg{Code: Key(rest).Code, Mod: tea.ModCtrl}
	}
	if code, named := namedKeys[name]; named {
		return tea.KeyPressMsg{Code: code}
	}
	code, _ := utf8.DecodeRuneInString(name)
	return tea.KeyPressMsg{Code: code, Text: name}
}

// Send gives the workbench a message, such as one of the mouse.
func (b *Bench) Send(msg tea.Msg) {
	b.Settle()
	b.Update(msg)
	b.Settle()
}

// Press presses keys, whose names are separated by spaces.
func (b *Bench) Press(keys string) {
	for name := range strings.FieldsSeq(keys) {
		b.Send(Key(name))
	}
}

// Type types text and presses enter.
func (b *Bench) Type(text string) {
	b.Send(tea.PasteMsg{Content: text})
	b.Press("enter")
}

// Text returns the screen without its colours.
func (b *Bench) Text() string { return ansi.Strip(b.Settle().String()) }

// Find returns the cell where text first stands on the screen, or -1, -1.
func (b *Bench) Find(text string) (x, y int) {
	for y, line := range strings.Split(b.Text(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			return ansi.StringWidth(before), y
		}
	}
	return -1, -1
}

// Click presses and releases the left mouse button on a cell.
func (b *Bench) Click(x, y int) {
	b.Send(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
	b.Send(tea.MouseReleaseMsg{X: x, Y: y, Button: tea.MouseLeft})
}
