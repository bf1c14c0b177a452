package workbench

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"clutterlab/tui/desk"
)

func (w *Workbench) key(msg tea.Msg) {
	d, pressed := w.desk, desk.KeyName(msg)
	d.Message = desk.Message{}
	switch {
	case pressed == "ctrl+c":
		d.Do(tea.Quit)
	case d.Dialog != nil:
		d.Dialog.Update(msg)
	default:
		for _, action := range slices.Concat(w.actions(), w.navigation(), w.tabs()) {
			if slices.Contains(action.Keys, pressed) {
				action.Do()
				return
			}
		}
	}
}

// actions returns what can be done here, those of the screen first, since they take precedence.
func (w *Workbench) actions() []desk.Action { return slices.Concat(w.local(), w.global()) }

func (w *Workbench) local() []desk.Action {
	var actions []desk.Action
	for _, s := range w.screens {
		if companion, ok := s.(desk.Companion); ok {
			actions = append(actions, companion.CompanionActions()...)
		}
	}
	return slices.Concat(w.Lead, actions, w.front().Actions(), w.Extra)
}

func keys(names ...string) []string { return names }

func (w *Workbench) navigation() []desk.Action {
	const stride = 5
	return []desk.Action{
		{Keys: keys("up", "k"), Help: "Previous setting", Do: func() { w.move(-1) }},
		{Keys: keys("down", "j"), Help: "Next setting", Do: func() { w.move(1) }},
		{Keys: keys("left", "h"), Help: "Lower it", Do: func() { w.nudge(-1) }},
		{Keys: keys("right", "l"), Help: "Raise it", Do: func() { w.nudge(1) }},
		{Keys: keys("H", "shift+left"), Help: "Lower it by five", Do: func() { w.nudge(-stride) }},
		{Keys: keys("L", "shift+right"), Help: "Raise it by five", Do: func() { w.nudge(stride) }},
		{Keys: keys("enter"), Help: "Type a value", Do: func() { w.enter(w.chosen()) }},
		{Keys: keys("tab"), Help: "Next panel", Do: func() { w.moveFocus(1) }},
		{Keys: keys("shift+tab"), Help: "Previous panel", Do: func() { w.moveFocus(-1) }},
		{Keys: keys("esc"), Help: "Close, or shrink", Do: func() { w.enlarged = false }},
	}
}

func (w *Workbench) tabs() []desk.Action {
	actions := make([]desk.Action, len(w.screens))
	for i, s := range w.screens {
		actions[i] = desk.Action{Keys: keys(strconv.Itoa(i + 1)), Help: "Go to " + s.Title(), Do: func() { w.show(s) }}
	}
	return actions
}

func (w *Workbench) global() []desk.Action {
	d := w.desk
	actions := []desk.Action{
		{Keys: keys("/", ":"), Hint: "find", Help: "Find a command or setting", Do: w.openPalette},
		{Keys: keys("o"), Hint: "open", Help: "Open a file or a built-in", Do: func() { w.picker.Show(w.chosen().Key) }},
		{Keys: keys("z"), Hint: "enlarge", Help: "Enlarge the panel", Do: func() { w.enlarged = !w.enlarged }},
		{Keys: keys("u"), Hint: "undo", Help: "Undo", Do: d.Undo},
		{Keys: keys("U", "ctrl+r"), Help: "Redo", Do: d.Redo},
		{Keys: keys("r"), Help: "Reset the scenario", Do: func() { d.Edit(d.Origin.Scenario) }},
		{Keys: keys("s"), Hint: "save", Help: "Save the scenario", Do: w.save},
		{Keys: keys("e"), Hint: "export", Help: "Export the panel's plot", Do: w.export},
		{Keys: keys("c"), Hint: "command", Help: "Show the command for this", Do: w.showCommand},
		{Keys: keys("m"), Help: "Next colour map", Do: w.nextColourMap},
		{Keys: keys("M"), Help: "Next colour depth", Do: w.nextProfile},
		{Keys: keys("A"), Help: "ASCII or Unicode", Do: func() { d.Look.ASCII = !d.Look.ASCII }},
		{Keys: keys("B"), Help: "Dark or light terminal", Do: func() { d.Look.Light = !d.Look.Light }},
		{Keys: keys("?"), Help: "List every key", Do: w.openHelp},
		{Keys: keys("q"), Help: "Quit", Do: func() { d.Do(tea.Quit) }},
	}
	if d.Remote == "" {
		actions = append(actions, desk.Action{Keys: keys("ctrl+z"), Help: "Suspend", Do: func() { d.Do(tea.Suspend) }})
	}
	return actions
}

func (w *Workbench) show(s desk.Screen) { w.desk.Screen, w.enlarged = name(s), false }

func (w *Workbench) moveFocus(by int) {
	panels := w.front().Panels(w.frame.canvas.Bounds())
	for i, n := w.focus[w.desk.Screen], len(panels); ; {
		if i = (i + by + n) % n; !panels[i].Bare || i == 0 {
			w.focus[w.desk.Screen] = i
			return
		}
	}
}

func (w *Workbench) mouse(msg tea.MouseMsg) {
	if w.desk.Dialog != nil {
		if pointed, ok := w.desk.Dialog.(interface{ Mouse(tea.MouseMsg) }); ok {
			pointed.Mouse(msg)
		}
		return
	}
	at := msg.Mouse()
	switch msg.(type) {
	case tea.MouseWheelMsg:
		w.move(map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[at.Button])
	case tea.MouseMotionMsg:
		if w.drag != nil {
			w.drag(at.X, at.Y)
		}
	case tea.MouseReleaseMsg:
		w.drag = nil
	case tea.MouseClickMsg:
		w.desk.Message, w.drag = desk.Message{}, nil
		for _, t := range w.frame.targets {
			if at.Button != tea.MouseLeft || !t.Contains(at.X, at.Y) {
				continue
			}
			if t.press(at.X, at.Y); t.drags {
				w.drag = t.press
			}
		}
	}
}
