package tcrnet

import (
	"errors"
	"slices"

	"clutterlab/compute/nn"
)

// Checkpoint is all that a run needs in order to go on exactly as if it had not stopped.
type Checkpoint struct {
	Model *Model
	Steps int
	State []nn.Array // The optimiser's, and the false alarms that mining remembers.
}

const mistakesName = "mistakes"

// Checkpoint returns the run as it stands, sharing nothing that further steps change.
func (t *Training) Checkpoint() Checkpoint {
	c := Checkpoint{Model: t.Model(), Steps: t.step}
	for _, a := range t.trainer.Arrays() {
		a.Data = slices.Clone(a.Data)
		c.State = append(c.State, a)
	}
	if len(t.mistakes) > 0 {
		mistakes := nn.Array{Name: mistakesName, Shape: []int{len(t.mistakes), 3}}
		for _, p := range t.mistakes {
			mistakes.Data = append(mistakes.Data, float32(p.example), float32(p.x), float32(p.y))
		}
		c.State = append(c.State, mistakes)
	}
	return c
}

// Resume puts a new run into the state of a checkpoint of the same recipe and examples.
func (t *Training) Resume(c Checkpoint) error {
	errForeign := errors.New("the checkpoint does not fit this run")
	saved := map[string][]float32{}
	for _, a := range slices.Concat(c.Model.Net.Arrays(), c.State) {
		saved[a.Name] = a.Data
	}
	if c.Model.Recipe != t.recipe || c.Steps < 0 || c.Steps > t.recipe.Steps || len(saved[mistakesName])%3 != 0 {
		return errForeign
	}
	for _, a := range slices.Concat(t.net.Arrays(), t.trainer.Arrays()) {
		if copy(a.Data, saved[a.Name]) != len(a.Data) {
			return errForeign
		}
	}
	for p := range slices.Chunk(saved[mistakesName], 3) {
		if !(0 <= p[0] && int(p[0]) < len(t.atlas.examples)) {
			return errForeign
		}
		t.mistakes = append(t.mistakes, place{int(p[0]), float64(p[1]), float64(p[2])})
	}
	t.step = c.Steps
	return nil
}
