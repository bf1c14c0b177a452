// Package workbench is the full-screen program: it holds the screens, deals out keys and clicks, and draws frames.
package workbench

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
	"clutterlab/tui/picker"
	"clutterlab/tui/screen/lessons"
	"clutterlab/tui/screen/network"
	"clutterlab/tui/screen/rocscreen"
	"clutterlab/tui/screen/spectrum"
	"clutterlab/tui/screen/sweepscreen"
	"clutterlab/tui/screen/templates"
)

// Workbench is the root model of the terminal program.
type Workbench struct {
	desk    *desk.Desk
	screens []desk.Screen
	picker  *picker.Picker
	// Extra is keys that the host adds, such as the one that restores unsaved work.
	Extra []desk.Action
	// Status is a few words from the host that start the bottom line, and Lead the keys that go with them.
	Status desk.Message
	Lead   []desk.Action

	width, height int
	focus         map[string]int // The panel with the focus, by screen.
	enlarged      bool
	drag          func(x, y int) // What the pressed mouse button is moving.

	frame      frame
	due        bool      // The frame is out of date.
	holding    bool      // A frame is waiting for results.
	staleSince time.Time // When the panels began to show older results, if they do.
	keyed      time.Time // When the scenario was last edited.
}

// New returns a workbench on a desk.
func New(d *desk.Desk) *Workbench {
	w := &Workbench{desk: d, focus: map[string]int{}}
	w.picker = picker.New(d, w.Arrange)
	w.screens = []desk.Screen{
		rocscreen.New(d),
		spectrum.New(d),
		templates.New(d),
		network.New(d),
		sweepscreen.New(d),
		lessons.New(d, w),
	}
	if d.Screen == "" {
		d.Screen = name(w.screens[0])
	}
	return w
}

// Program returns the terminal program that runs w until it quits or ctx ends.
func (w *Workbench) Program(ctx context.Context, options ...tea.ProgramOption) *tea.Program {
	const framesPerSecond = 120 // At 60, waiting for the next frame alone would take 17 ms.
	return tea.NewProgram(w, append([]tea.ProgramOption{
		tea.WithContext(ctx), tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler(),
		tea.WithColorProfile(colorprofile.TrueColor), // The canvas has already kept to what the terminal shows.
	}, options...)...)
}

func name(s desk.Screen) string { return strings.ToLower(s.Title()) }

// Screens returns the names of the screens.
func (w *Workbench) Screens() []string {
	names := make([]string, len(w.screens))
	for i, s := range w.screens {
		names[i] = name(s)
	}
	return names
}

func (w *Workbench) find(screen string) int { return slices.Index(w.Screens(), screen) }

func (w *Workbench) front() desk.Screen { return w.screens[max(w.find(w.desk.Screen), 0)] }

type (
	jobEvent     func()
	patienceOver struct{}
	keysPaused   struct{}
)

// pause is how long after an edit the costly panels follow.
const pause = 250 * time.Millisecond

// Init starts listening to the desk's jobs.
func (w *Workbench) Init() tea.Cmd { return tea.Batch(w.listen, tea.RequestBackgroundColor) }

func (w *Workbench) listen() tea.Msg {
	if event := w.desk.Next(); event != nil {
		return jobEvent(event)
	}
	return nil
}

// Update takes one event, and lets the screens ask for what they now need.
func (w *Workbench) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	d, before := w.desk, w.desk.Scenario
	switch msg := msg.(type) {
	case jobEvent:
		msg()
		d.Do(w.listen)
	case Change:
		msg()
	case tea.WindowSizeMsg:
		w.Resize(msg.Width, msg.Height)
	case tea.BackgroundColorMsg:
		d.Look.Light = !msg.IsDark()
	case tea.KeyPressMsg, tea.PasteMsg:
		w.key(msg)
	case tea.MouseMsg:
		w.mouse(msg)
	case patienceOver:
		if !w.holding { // The results came in time, and have been drawn.
			return w, nil
		}
	case keysPaused:
		if time.Since(w.keyed) < pause { // A later edit has its own.
			return w, nil
		}
	default:
		return w, nil
	}
	if d.Scenario != before {
		w.keyed = time.Now()
		d.Do(tea.Tick(pause, func(time.Time) tea.Msg { return keysPaused{} }))
	}
	w.refresh()
	_, impatient := msg.(patienceOver)
	switch {
	case !d.Awaiting() || impatient:
		w.holding, w.due = false, true
	case !w.holding:
		w.holding = true
		d.Do(tea.Tick(desk.Patience, func(time.Time) tea.Msg { return patienceOver{} }))
	}
	return w, tea.Batch(d.Commands()...)
}

// Resize sets the size of the frames to come.
func (w *Workbench) Resize(width, height int) {
	w.width, w.height = min(width, mostColumns), min(height, mostRows)
}

func (w *Workbench) refresh() {
	w.desk.Update()
	for _, s := range w.screens {
		s.Update(s == w.front())
	}
}

// Frame returns the screen. It draws a new one if there has been an event, unless that is waiting for results.
func (w *Workbench) Frame() canvas.Canvas {
	if w.due && !w.holding {
		w.due = false
		w.Draw()
	}
	return w.frame.canvas
}

// View returns the frame as text.
func (w *Workbench) View() tea.View {
	if c := w.Frame(); w.frame.text == "" {
		w.frame.text = c.String()
	}
	view := tea.NewView(w.frame.text)
	view.AltScreen, view.MouseMode, view.WindowTitle = true, tea.MouseModeCellMotion, "clutterlab"
	return view
}

// Settle runs the desk's jobs to their end, for a caller with no terminal program, and returns the frame.
func (w *Workbench) Settle() canvas.Canvas {
	for w.refresh(); w.desk.Busy(); w.refresh() {
		event := w.desk.Next()
		if event == nil {
			break
		}
		event()
	}
	w.keyed = time.Time{}
	return w.Draw()
}
