// Package tcrnet trains and runs detectors of small targets in infrared frames: TCRNet (McIntosh, Venkataramanan
// and Mahalanobis, "Target detection in cluttered environments using infra-red images"), its ablations, and a deeper
// network on the same layers and training loop. Equation and section numbers are that paper's.
//
// A [Recipe] and some [Example] frames start a [Training], which gives a [Model]. A model turns a frame into a
// [Response], whose peaks are detections. [Truth.Match] judges them, and [NewCurve] pools the verdicts.
//
// Positions are in pixels from a frame's top left corner, so the first pixel's centre is (0.5, 0.5).
package tcrnet

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"clutterlab/compute/grid"
	"clutterlab/compute/nn"
)

// Model is a trained detector. Once in use it must not change, and is then safe for concurrent use.
type Model struct {
	Net *nn.Network
	Description

	once   sync.Once
	runner *nn.Runner
}

// Description is all that a model holds beside its network.
type Description struct {
	Preprocessing `json:"preprocessing"`
	Output        Output `json:"output"`
	// Mirror averages the network's output with that for the frame mirrored left to right.
	Mirror bool `json:"mirror"`
	// Eigenvalues holds γ for each filter of the first layer, and is empty if that layer was learned.
	Eigenvalues []float64 `json:"eigenvalues,omitempty"`
	Provenance  `json:"provenance"`
}

// Provenance says what a model was taught, and how.
type Provenance struct {
	Classes []string `json:"classes"`
	Ignore  []string `json:"ignore,omitempty"` // Classes that are neither target nor clutter.
	Recipe  Recipe   `json:"recipe"`
	Credit  string   `json:"credit,omitempty"` // For the training data.
	Command string   `json:"command,omitempty"`
}

// Output is how a network's output becomes a score.
type Output string

// The outputs.
const (
	Energy      Output = "energy"      // Its square, as the TCR loss asks.
	Probability Output = "probability" // Its logistic function.
	Raw         Output = "raw"         // Itself.
)

func (o Output) score(v float32) float32 {
	switch o {
	case Energy:
		return v * v
	case Probability:
		return float32(logistic(float64(v)))
	default:
		return v
	}
}

func logistic(v float64) float64 { return 1 / (1 + math.Exp(-v)) }

// Check reports what is wrong with a model that came from a file.
func (m *Model) Check() error {
	first := m.Net.Layers()[0]
	switch {
	case !slices.Contains([]Output{Energy, Probability, Raw}, m.Output):
		return fmt.Errorf("its output %q is unknown", m.Output)
	case m.Edge != Reflect && m.Edge != Zero:
		return fmt.Errorf("its edge %q is unknown", m.Edge)
	case m.ReferenceRange < 0 || (m.ReferenceRange == 0) == (m.Zoom <= 0):
		return errors.New("it needs either a reference range or a zoom, above 0")
	case len(m.Eigenvalues) > 0 && len(m.Eigenvalues) != first.Filters:
		return fmt.Errorf("it has %d eigenvalues for %d filters", len(m.Eigenvalues), first.Filters)
	case !bounded(m.Net.Arrays(), math.MaxFloat32):
		return errors.New("its weights are not all finite")
	}
	return nil
}

// bounded reports whether no value is NaN or larger in size than limit.
func bounded(arrays []nn.Array, limit float32) bool {
	return !slices.ContainsFunc(arrays, func(a nn.Array) bool {
		return slices.ContainsFunc(a.Data, func(v float32) bool { return !(-limit <= v && v <= limit) })
	})
}

// Filters returns the first layer's filters. Eigenfilters come in the order of [Eigenfilters].
func (m *Model) Filters() []grid.Grid {
	first := m.Net.Layers()[0]
	stack := nn.Stack{N: first.Filters, H: first.Height, W: first.Width, Data: weightsOf(m.Net, 0)}
	filters := make([]grid.Grid, stack.N)
	for i := range filters {
		filters[i] = stack.Grid(i)
	}
	return filters
}

// weightsOf returns the live weights of a layer.
func weightsOf(net *nn.Network, layer int) []float32 {
	return net.Array(nn.ArrayName(layer, nn.Weight)).Data
}

// Runner returns the bare network, made ready to run on first use.
func (m *Model) Runner() *nn.Runner {
	m.once.Do(func() { m.runner = m.Net.Runner() })
	return m.runner
}
