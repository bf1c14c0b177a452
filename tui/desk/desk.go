// Package desk is what the screens of one workbench share: the scenario and its history, the results that are
// on their way, and the parts that a screen is described with. Only the program's event loop touches a Desk.
package desk

import (
	"context"
	"maps"
	"sync"

	"al.essio.dev/pkg/shellescape"
	tea "charm.land/bubbletea/v2"

	"clutterlab/model/lesson"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
	"clutterlab/tui/canvas"
)

// State is all that decides what is on the screen, apart from the terminal. A class follows its teacher's.
type State struct {
	Scenario scenario.Scenario
	Pinned   *scenario.Scenario // The baseline, or nil.
	Screen   string             // The name of the screen in front.
	Options  map[string]float64 // The screens' own choices, by key, where they are not the default.
	Paths    map[string]string  // Their choices that are text, such as the files that they show.
	Selected map[string]string  // The key of the chosen row, by screen.
}

// Clone returns a copy that shares nothing that can change.
func (s State) Clone() State {
	s.Options, s.Paths, s.Selected = maps.Clone(s.Options), maps.Clone(s.Paths), maps.Clone(s.Selected)
	return s
}

// Origin is the scenario file that the work started from, or a built-in one.
type Origin struct {
	Path     string
	Scenario scenario.Scenario
}

// Desk is the state of one workbench.
type Desk struct {
	State
	Origin Origin
	Lab    *study.Lab
	Look   canvas.Look
	// Remote is, for a user who is served over SSH and may write no file, the command that reaches the server.
	Remote string

	// Analysis is that of the scenario.
	Analysis Job[*study.Analysis]
	Message  Message
	Dialog   Dialog

	// Lessons is a teacher's own, or nil for the built-in ones. Step names the open step, if there is one,
	// and Finished holds those that this user has done.
	Lessons  []lesson.Lesson
	Step     string
	Finished map[string]bool
	// Shelved is the user's own work, while a lesson has the screen.
	Shelved *State

	history  history
	written  map[string]bool
	ctx      context.Context
	events   chan func()
	jobs     map[*run]bool
	workers  sync.WaitGroup
	saving   sync.WaitGroup
	commands []tea.Cmd
}

// New returns a desk on a scenario. Its jobs end with ctx.
func New(ctx context.Context, lab *study.Lab, origin Origin, s scenario.Scenario) *Desk {
	return &Desk{
		State:  State{Scenario: s, Options: map[string]float64{}, Paths: map[string]string{}, Selected: map[string]string{}},
		Origin: origin, Lab: lab, history: history{sound: s}, written: map[string]bool{}, Finished: map[string]bool{},
		ctx: ctx, events: make(chan func(), 64), jobs: map[*run]bool{},
	}
}

// Update asks for the analysis of the scenario. A scenario that has none is given up for the last that had.
func (d *Desk) Update() {
	d.analyse()
	if err := d.Analysis.Err; err != nil && d.Scenario != d.history.sound {
		d.Fail(err)
		d.revert()
		d.analyse()
	}
	if d.Analysis.Fresh() {
		d.history.sound, d.history.soundDepth = d.Scenario, len(d.history.past)
	}
}

func (d *Desk) analyse() {
	question := d.Scenario.Question()
	d.Analysis.Want(d, question, func(ctx context.Context, publish func(*study.Analysis)) error {
		analysis, err := d.Lab.Analyse(ctx, question)
		if err == nil {
			publish(analysis)
		}
		return err
	})
}

// PinArguments returns the shell words that give a command the pinned baseline.
func (d *Desk) PinArguments() string {
	if d.Pinned == nil {
		return ""
	}
	var words []string
	for _, assignment := range d.Pinned.Question().Since(d.Scenario.Question()) {
		words = append(words, "--pin", assignment)
	}
	return shellescape.QuoteCommand(words)
}

// Message is a line for the user, shown until their next key.
type Message struct {
	Text   string
	Colour canvas.Colour
}

// Say tells the user that something was done.
func (d *Desk) Say(text string) { d.Message = Message{text, canvas.Good} }

// Fail tells the user what went wrong, if anything did.
func (d *Desk) Fail(err error) {
	if err != nil {
		d.Message = Message{err.Error(), canvas.Bad}
	}
}

// Do asks the terminal program for something, such as the clipboard.
func (d *Desk) Do(command tea.Cmd) { d.commands = append(d.commands, command) }

// Commands returns what has been asked for since it was last called.
func (d *Desk) Commands() []tea.Cmd {
	commands := d.commands
	d.commands = nil
	return commands
}
