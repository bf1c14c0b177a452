package tcrnet

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"clutterlab/compute/nn"
)

// Recipe is a way to train a model. Start from [NewRecipe]; changing one field gives an ablation.
type Recipe struct {
	// Name chooses the layers after the first, the optimiser, and the size of the chips.
	Name string `json:"name"`
	// Learned trains the first layer from scratch, in place of fixed eigenfilters.
	Learned        bool `json:"learned"`
	TargetFilters  int  `json:"target_filters"`
	ClutterFilters int  `json:"clutter_filters"`
	FilterHeight   int  `json:"filter_height"`
	FilterWidth    int  `json:"filter_width"`
	Loss           Loss `json:"loss"`
	// Augment varies each chip's rotation, scale, aspect and grey levels. Chips are flipped either way.
	Augment bool `json:"augment"`
	// Mining is the share of clutter chips that are cut where the network lately raised false alarms.
	Mining float64 `json:"mining"`
	Steps  int     `json:"steps"`
	Batch  int     `json:"batch"`
	Rate   float64 `json:"rate"` // The highest learning rate.
	Seed   uint64  `json:"seed"`
}

// The names of the recipes.
const (
	Paper = "paper" // TCRNet.
	Best  = "best"  // The best detector that we have found for real frames.
	QCF   = "qcf"   // The quadratic correlation filter of the paper's eigenfilters, which learns nothing more.
)

// NewRecipe returns the recipe with a name.
func NewRecipe(name string) (Recipe, error) {
	r := Recipe{Name: name, TargetFilters: 70, ClutterFilters: 30, FilterHeight: 20, FilterWidth: 40}
	switch name {
	case Paper:
		r.Loss, r.Steps, r.Batch, r.Rate = TCR, 2000, 48, 1e-3
	case Best:
		r = Recipe{
			Name: name, Learned: true, TargetFilters: 11, ClutterFilters: 5, FilterHeight: 5, FilterWidth: 5,
			Loss: Focal, Augment: true, Mining: 0.2, Steps: 60_000, Batch: 16, Rate: 4e-3,
		}
	case QCF:
	default:
		return r, fmt.Errorf("there is no recipe %q: choose %s, %s or %s", name, Best, Paper, QCF)
	}
	return r, nil
}

const (
	maxFilterPixels = 2500 // The eigenproblem costs their cube.
	maxFilters      = 512
	maxBatch        = 512
)

// Check reports the first setting that cannot be trained.
func (r Recipe) Check() error {
	if _, err := NewRecipe(r.Name); err != nil {
		return err
	}
	filters := r.TargetFilters + r.ClutterFilters
	switch {
	case min(r.FilterHeight, r.FilterWidth) < 2 || r.FilterHeight > maxFilterPixels/r.FilterWidth:
		return fmt.Errorf("the filter size must be from 2x2 up to %d pixels, got %dx%d", maxFilterPixels, r.FilterHeight, r.FilterWidth)
	case min(r.TargetFilters, r.ClutterFilters) < 0 || filters < 1 || filters > maxFilters:
		return fmt.Errorf("target and clutter filters must add up to between 1 and %d, got %d and %d", maxFilters, r.TargetFilters, r.ClutterFilters)
	case !r.Learned && filters >= r.FilterHeight*r.FilterWidth:
		return fmt.Errorf("%dx%d pixels give only %d eigenfilters, not %d: ask for fewer or larger filters",
			r.FilterHeight, r.FilterWidth, r.FilterHeight*r.FilterWidth-1, filters)
	case r.Name == QCF && (r.Learned || r.Augment || r.Loss != "" || r.Steps != 0 || r.Batch != 0 || r.Rate != 0 || r.Mining != 0):
		return fmt.Errorf("the recipe %s learns nothing: only its filters' number and size can be set", QCF)
	case r.Name == QCF:
		return nil
	case !slices.Contains(Losses, r.Loss):
		return fmt.Errorf("there is no loss %q: choose one of %v", r.Loss, Losses)
	case r.Steps < 1:
		return fmt.Errorf("steps must be at least 1, got %d", r.Steps)
	case r.Batch < 2 || r.Batch > maxBatch:
		return fmt.Errorf("the batch must be from 2 to %d chips, got %d", maxBatch, r.Batch)
	case !(r.Rate > 0 && r.Rate <= math.MaxFloat32):
		return fmt.Errorf("the rate must be a number above 0, got %g", r.Rate)
	case !(0 <= r.Mining && r.Mining <= 1):
		return fmt.Errorf("mining must be a share from 0 to 1, got %g", r.Mining)
	}
	return nil
}

// design is what a recipe's name settles.
type design struct {
	layers       []nn.Layer
	optimiser    nn.Optimiser
	chipH, chipW int
	centred      bool    // Half of the chips have a target at the centre, and the rest hold none.
	targetLength float64 // The longer side of a typical target's box, in prepared pixels.
	edge         Edge
	output       Output
	mirror       bool
}

func (r Recipe) design() design {
	first := nn.Layer{
		Kind: nn.Conv, Filters: r.TargetFilters + r.ClutterFilters,
		Height: r.FilterHeight, Width: r.FilterWidth, Frozen: !r.Learned,
	}
	last := nn.Layer{Kind: nn.Conv, Filters: 1, Height: 1, Width: 1, Bias: true}
	d := design{
		optimiser: nn.RMSprop(), chipH: r.FilterHeight + 20, chipW: r.FilterWidth + 40, centred: true,
		targetLength: 24, edge: Reflect, output: r.Loss.output(),
	}
	switch r.Name {
	case QCF:
		d.layers = []nn.Layer{first, {Kind: nn.Square}, last}
	case Paper:
		d.layers = slices.Concat(activated(first), activated(conv3(50)), activated(conv3(30)), []nn.Layer{last})
	case Best:
		first.Stride, first.Pad = 2, (min(r.FilterHeight, r.FilterWidth)-1)/2
		d = design{
			layers:    slices.Concat(activated(first), deepLayers(), []nn.Layer{last}),
			optimiser: nn.AdamW(0.1), chipH: 96, chipW: 96, centred: d.output == Energy,
			targetLength: 32, edge: Zero, output: d.output, mirror: d.output != Energy,
		}
	}
	return d
}

// deepLayers halves the map again, and then widens the field by residual pairs of dilated convolutions.
func deepLayers() []nn.Layer {
	const width = 64
	padded := func(stride, dilation int) []nn.Layer {
		layer := conv3(width)
		layer.Stride, layer.Dilation, layer.Pad = stride, dilation, dilation
		return activated(layer)
	}
	layers := padded(2, 1)
	for _, dilation := range []int{1, 2, 3, 2} {
		pair := slices.Concat(padded(1, dilation), padded(1, 1))
		layers = append(append(layers, pair...), nn.Layer{Kind: nn.Add, Back: len(pair)})
	}
	return layers
}

func conv3(filters int) nn.Layer {
	return nn.Layer{Kind: nn.Conv, Filters: filters, Height: 3, Width: 3}
}

func activated(conv nn.Layer) []nn.Layer { return []nn.Layer{conv, {Kind: nn.Norm}, {Kind: nn.ReLU}} }

// rate returns the learning rate at a step: a short rise, and then half a cosine down to zero.
func (r Recipe) rate(step int) float64 {
	const warmUp = 50
	return r.Rate * min(float64(step+1)/warmUp, 1) * (1 + math.Cos(math.Pi*float64(step)/float64(r.Steps))) / 2
}

// Sighting is the longer side of a target's box in pixels, and the range of its frame in metres or 0.
type Sighting struct {
	Length, Range float64
}

// Preprocessing returns the recipe's preprocessing. If referenceRange is 0, it chooses the range, or for frames
// without ranges the zoom, that gives the median of one or more targets the size which suits the network.
func (r Recipe) Preprocessing(referenceRange float64, targets []Sighting) Preprocessing {
	d := r.design()
	if referenceRange > 0 {
		return Preprocessing{ReferenceRange: referenceRange, Edge: d.edge}
	}
	var sizes, ranges []float64
	for _, t := range targets {
		metres := cmp.Or(t.Range, 1)
		sizes, ranges = append(sizes, t.Length*metres), append(ranges, metres)
	}
	reference := median(ranges) // Labelled centres have no size, and leave the usual frame as it is.
	if size := median(sizes); size > 0 {
		const mostZoom = 2 // More would add pixels and no detail.
		reference = max(size/d.targetLength, reference/mostZoom)
	}
	if targets[0].Range == 0 {
		return Preprocessing{Zoom: 1 / reference, Edge: d.edge}
	}
	unit := math.Pow(10, math.Floor(math.Log10(reference))-2)
	return Preprocessing{ReferenceRange: math.Round(reference/unit) * unit, Edge: d.edge}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
