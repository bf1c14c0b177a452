package tcrnet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"clutterlab/compute/nn"
)

// ErrDiverged is the error of a step whose loss or weights have grown without bound.
var ErrDiverged = errors.New("training diverged")

// divergence is far above any loss or learned weight of a sound run, which stay below a few hundred.
const divergence = 1e5

// Training is a run of a recipe. The same examples and recipe give the same model on any number of cores.
// It is not safe for concurrent use.
type Training struct {
	recipe      Recipe
	design      design
	description Description
	atlas       *atlas
	net         *nn.Network
	trainer     *nn.Trainer
	lattice     lattice
	batch       batch
	gradient    nn.Stack
	step        int
	mistakes    []place
}

// Progress is how one step went.
type Progress struct {
	Step int // The number of steps done.
	Loss float64
	// Ratio is the batch's mean output energy on targets over that on clutter, or NaN if it lacked either.
	Ratio float64
}

// NewTraining starts a run of the recipe in a provenance, on examples made by p, and derives its eigenfilters.
func NewTraining(ctx context.Context, examples []Example, p Preprocessing, provenance Provenance) (*Training, error) {
	r := provenance.Recipe
	if err := r.Check(); err != nil {
		return nil, err
	}
	d := r.design()
	t := &Training{
		recipe: r, design: d,
		description: Description{Preprocessing: p, Output: d.output, Mirror: d.mirror, Provenance: provenance},
	}
	var err error
	if t.atlas, err = newAtlas(examples); err != nil {
		return nil, err
	}
	if t.net, err = nn.New(d.layers, r.Seed); err != nil {
		return nil, err
	}
	if !r.Learned {
		if err := t.deriveFirstLayer(ctx); err != nil {
			return nil, err
		}
	}
	t.startLastLayer()
	if t.lattice.h, t.lattice.w = t.net.OutputSize(d.chipH, d.chipW); t.lattice.h == 0 {
		return nil, fmt.Errorf("the filters do not fit the recipe's %d×%d chips: make them smaller", d.chipH, d.chipW)
	}
	t.lattice.vertical, t.lattice.horizontal = axesOf(t.net)
	t.batch = batch{make([]chip, r.Batch), nn.NewStack(r.Batch, d.chipH, d.chipW), nn.NewStack(r.Batch, t.lattice.h, t.lattice.w)}
	t.gradient = nn.NewStack(r.Batch, t.lattice.h, t.lattice.w)
	t.trainer = nn.NewTrainer(t.net, d.optimiser)
	return t, nil
}

func (t *Training) deriveFirstLayer(ctx context.Context) error {
	filters, err := t.atlas.eigenfilters(ctx, t.recipe, t.design.edge)
	weights := weightsOf(t.net, 0)
	for i, f := range filters {
		for j, v := range f.Weights {
			weights[i*len(f.Weights)+j] = float32(v)
		}
		t.description.Eigenvalues = append(t.description.Eigenvalues, f.Gamma)
	}
	return err
}

func (t *Training) startLastLayer() {
	last := len(t.design.layers) - 1
	weights := weightsOf(t.net, last)
	if t.recipe.Name == QCF {
		// With each filter scaled to qᵀ(R₁ + R₂)q = 1, its energy counts λ times.
		for i, gamma := range t.description.Eigenvalues {
			weights[i] = float32(Lambda(gamma) / (1 + gamma))
		}
		return
	}
	// The output starts near "no target", so that the first steps are not spent on learning how rare targets are.
	for i := range weights {
		weights[i] /= 8
	}
	if t.design.output == Probability {
		t.net.Array(nn.ArrayName(last, nn.Bias)).Data[0] = -4
	}
}

// Steps returns the number of steps done. The run is over when it reaches the recipe's.
func (t *Training) Steps() int { return t.step }

// Step learns from one batch. If ctx has ended, the run is left as it was; after [ErrDiverged] it is spoiled.
func (t *Training) Step(ctx context.Context) (Progress, error) {
	if err := t.draw(ctx); err != nil {
		return Progress{}, err
	}
	out, err := t.trainer.Forward(t.batch.pixels)
	if err != nil {
		return Progress{}, err
	}
	p := Progress{Step: t.step + 1, Loss: t.recipe.Loss.evaluate(out, t.batch.wanted, t.gradient), Ratio: t.review(out)}
	t.trainer.Backward(t.gradient)
	t.trainer.Step(t.recipe.rate(t.step))
	t.step++
	learned := slices.DeleteFunc(t.net.Arrays(), func(a nn.Array) bool { return strings.HasSuffix(a.Name, nn.Variance) })
	if !(p.Loss < divergence) || !bounded(learned, divergence) {
		return p, fmt.Errorf("%w at step %d", ErrDiverged, p.Step)
	}
	return p, nil
}

// Model returns the model as it stands, sharing nothing that further steps change.
func (t *Training) Model() *Model { return &Model{Net: t.net.Clone(), Description: t.description} }
