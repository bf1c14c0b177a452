package workbench

import (
	"cmp"
	"context"

	"errors"

	"clutterlab/model/recovery"
	"clutterlab/model/scenario"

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
		path := paths[next]
		next = (next + 1) % len(paths)
		var pinned *scenario.Scenario
		d.Background(func(context.Context) error {
			pinned = recovery.Baseline(path)
			return nil
		}, func(error) {
			d.Load(path, func() {
				d.Pinned = cmp.Or(pinned, d.Pinned)
				d.Say("Restored. R again goes further back, and u undoes.")
			})
		})
	}})
}

// Leave has the screens keep their work, once the program has ended, and returns lines that say where it is.
func (w *Workbench) Leave() (notes []string, err error) {
	for _, s := range w.screens {
		if keeper, ok := s.(desk.Keeper); ok {
			more, lost := keeper.Leave()
			notes, err = append(notes, more...), errors.Join(err, lost)
		}
	}
	return notes, err
}
