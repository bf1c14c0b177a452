package desk

import "clutterlab/model/scenario"

const mostUndos = 1000

type history struct {
	past, future []scenario.Scenario
	// sound is the last scenario that could be analysed, and soundDepth the length of its past.
	sound      scenario.Scenario
	soundDepth int
}

// Edit changes the scenario, as a step that can be undone.
func (d *Desk) Edit(s scenario.Scenario) {
	if s == d.Scenario {
		return
	}
	h := &d.history
	h.past, h.future = append(h.past, d.Scenario), nil
	if len(h.past) > mostUndos {
		h.past, h.soundDepth = h.past[1:], max(h.soundDepth-1, 0)
	}
	d.Scenario = s
}

// Undo goes back one edit.
func (d *Desk) Undo() { d.travel(&d.history.past, &d.history.future, "Nothing to undo.") }

// Redo makes the last undone edit again.
func (d *Desk) Redo() { d.travel(&d.history.future, &d.history.past, "Nothing to redo.") }

func (d *Desk) travel(from, to *[]scenario.Scenario, otherwise string) {
	last := len(*from) - 1
	if last < 0 {
		d.Message = Message{Text: otherwise}
		return
	}
	*to = append(*to, d.Scenario)
	d.Scenario, *from = (*from)[last], (*from)[:last]
}

func (d *Desk) revert() {
	h := &d.history
	d.Scenario, h.past = h.sound, h.past[:min(h.soundDepth, len(h.past))]
}

// AsOneEdit makes all the edits of a function one step to undo.
func (d *Desk) AsOneEdit(edits func()) {
	before, kept := d.Scenario, d.history
	edits()
	after := d.Scenario
	d.Scenario, d.history = before, kept
	d.Edit(after)
}
