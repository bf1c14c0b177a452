package workbench

import (
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
)

// OfferRecovery puts the scenarios that were left unsaved, newest first, on one key, and says so if any is new.
func (w *Workbench) OfferRecovery(paths []string, news bool) {
	if len(paths) == 0 {
		return
	}
	d, next := w.desk, 0
	if news {
		d.Message = desk.Message{Text: "R restores the changes that you left unsaved last time.", Colour: canvas.Warn}
	}
	w.Extra = append(w.Extra, desk.Action{Keys: keys("R"), Help: "Restore unsaved changes", Do: func() {
		d.Load(paths[next], func() { d.Say("Restored. R again goes further back, and u undoes.") })
		next = (next + 1) % len(paths)
	}})
}
