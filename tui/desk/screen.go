package desk

import (
	tea "charm.land/bubbletea/v2"

	"clutterlab/model/figure"
	"clutterlab/tui/canvas"
)

// Screen is one tab of the workbench. It describes itself, and the workbench draws it and deals out the keys.
// No method may compute, read a file or block: that is what a Job is for.
type Screen interface {
	// Title is the tab's label. In lower case it is the screen's name.
	Title() string
	// Update asks for the results that the screen needs. It is called after every event, with whether the
	// screen is in front.
	Update(front bool)
	Rows() []Row
	Actions() []Action
	// Panels lays the screen out, in anything from 80×14 up. The first panel has the focus to begin with.
	Panels(area canvas.Rect) []Panel
}

// Companion is a screen that also keeps a panel and keys of its own beside every other.
type Companion interface {
	// Accompany takes its panels out of area, and returns what is left.
	Accompany(area canvas.Rect) ([]Panel, canvas.Rect)
	CompanionActions() []Action
}

// Commander is a screen whose results a command gives too.
type Commander interface {
	// Command returns the shell words after "clutterlab", given those that name the scenario,
	// and a name for the file that --out is to write.
	Command(scenario string) (words []string, file string)
}

// Measurer is a screen with results that a lesson can check.
type Measurer interface {
	// Measures returns them by name, leaving out any that is not that of the scenario as it is now.
	Measures() map[string]float64
}

// Keeper is a screen with work that quitting must not lose.
type Keeper interface {
	// Leave writes that work to disk, once the program has ended, and returns lines that say where.
	Leave() (notes []string, err error)
}

// Panel is a box on a screen. Any panel can be enlarged, and any with a figure exported.
type Panel struct {
	canvas.Rect
	Title, Remark string

	// The content is the screen's rows if Settings is set, or else whatever Draw draws, or else the Figure.
	Settings bool
	Figure   *figure.Figure
	Draw     func(inside canvas.Canvas)

	Bare  bool // It has no border, and cannot have the focus.
	Stale bool // It shows the results of an earlier scenario, and is marked so.
	Lazy  bool // It is costly to send, and keeps its old look until the keys pause.

	// Click is told of the mouse, in cells of the inside; Pick, in the coordinates of the Figure.
	Click func(inside canvas.Rect, x, y int)
	Pick  func(x, y float64)
}

// SettingsPanel returns the panel of a screen's rows.
func SettingsPanel(r canvas.Rect) Panel { return Panel{Rect: r, Title: "Settings", Settings: true} }

// SettingsWidth returns the width of the settings on a screen that has area.
func SettingsWidth(area canvas.Rect) int { return min(max(area.W*3/10, 26), 44) }

// Waiting returns the panels of a screen whose first results have not come, or have failed with err.
func Waiting(area canvas.Rect, title string, err error) []Panel {
	side, rest := area.CutLeft(SettingsWidth(area))
	return []Panel{{Rect: rest, Title: title, Draw: func(c canvas.Canvas) {
		if err != nil {
			c.Notice(err.Error(), canvas.Ink(canvas.Bad))
		} else {
			c.Notice("Computing…", canvas.Ink(canvas.Muted))
		}
	}}, SettingsPanel(side)}
}

// Action is something that a key does. The help and the list of commands are made from these.
type Action struct {
	Keys []string // As Bubble Tea names them; the first is the one shown.
	Hint string   // A word for the bottom line; empty to stay off it.
	Help string
	Do   func()
}

// Dialog takes the keys and draws over the screen until it sets Desk.Dialog to nil.
type Dialog interface {
	// Update takes a key or pasted text.
	Update(msg tea.Msg)
	Draw(screen canvas.Canvas)
}
