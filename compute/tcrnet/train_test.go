package tcrnet

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/grid"
	"clutterlab/compute/nn"
)

// spots returns noise with two warm spots in it.
func spots(seed uint64) (grid.Grid, Truth) {
	random := rand.New(rand.NewPCG(seed, 9))
	frame := grid.FromFunc(100, 160, func(int, int) float64 { return 0.3 * random.NormFloat64() })
	var truth Truth
	for i := range 2 {
		x, y := 10+80*float64(i)+50*random.Float64(), 10+80*random.Float64()
		floats.Add(frame.Data, blob(frame.H, frame.W, x, y, 2).Data)
		truth.Targets = append(truth.Targets, around(x, y))
	}
	return frame, truth
}

// small returns a recipe cut down to a moment's work.
func small(name string, loss Loss) Recipe {
	r, _ := NewRecipe(name)
	if name != Best {
		r.TargetFilters, r.ClutterFilters, r.FilterHeight, r.FilterWidth = 5, 3, 8, 10
	}
	if name != QCF {
		r.Loss, r.Steps, r.Batch, r.Rate = loss, 100, 4, 0.01
	}
	return r
}

func start(t *testing.T, r Recipe) *Training {
	t.Helper()
	p := r.Preprocessing(0, []Sighting{{}})
	examples := make([]Example, 12)
	for i := range examples {
		frame, truth := spots(uint64(i))
		examples[i], _ = p.Example(frame, 0, truth)
	}
	training, err := NewTraining(t.Context(), examples, p, Provenance{Recipe: r})
	if err != nil {
		t.Fatal(err)
	}
	return training
}

func advance(t *testing.T, training *Training, to int) (last Progress) {
	t.Helper()
	for training.Steps() < to {
		var err error
		if last, err = training.Step(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	return last
}

func TestEveryRecipeLearnsToFindTargets(t *testing.T) {
	for _, r := range []Recipe{small(QCF, ""), small(Paper, TCR), small(Paper, TCRCentre), small(Paper, MSE), small(Paper, Focal), small(Best, Focal)} {
		training := start(t, r)
		if last := advance(t, training, r.Steps); r.Steps > 0 && !(last.Ratio > 3) {
			t.Errorf("%s, %s: the target to clutter ratio ends at %v", r.Name, r.Loss, last.Ratio)
		}
		model := training.Model()
		var matched []Matched
		for seed := range uint64(10) {
			frame, truth := spots(100 + seed)
			response, err := model.Respond(t.Context(), frame, 0)
			if err != nil {
				t.Fatal(err)
			}
			matched = append(matched, truth.Match(response.Peaks(), 4))
		}
		if pd := NewCurve(matched).At(1).Pd; pd < 0.9 {
			t.Errorf("%s, %s: Pd is %v", r.Name, r.Loss, pd)
		}
	}
}

func TestEigenfiltersSumToZeroAndStayFixed(t *testing.T) {
	training := start(t, small(Paper, TCR))
	before := training.Model().Filters()
	advance(t, training, 3)
	if !reflect.DeepEqual(before, training.Model().Filters()) {
		t.Error("training changed the eigenfilters")
	}
	for i, f := range before {
		if sum := floats.Sum(f.Data); math.Abs(sum) > 1e-4*floats.Norm(f.Data, 1) {
			t.Errorf("filter %d sums to %v", i, sum)
		}
	}
}

func TestThePapersLayers(t *testing.T) {
	r, _ := NewRecipe(Paper)
	d := r.design()
	net, err := nn.New(d.layers, 0)
	if err != nil {
		t.Fatal(err)
	}
	var shapes [][]int
	for _, a := range net.Arrays() {
		if len(a.Shape) == 4 {
			shapes = append(shapes, a.Shape)
		}
	}
	h, w := net.OutputSize(d.chipH, d.chipW)
	vertical, horizontal := axesOf(net)
	if want := [][]int{{100, 1, 20, 40}, {50, 100, 3, 3}, {30, 50, 3, 3}, {1, 30, 1, 1}}; !reflect.DeepEqual(shapes, want) ||
		h != 17 || w != 37 || vertical.origin != 12 || horizontal.origin != 22 {
		t.Errorf("filters %v give %d×%d from (%v, %v)", shapes, h, w, vertical.origin, horizontal.origin)
	}
}

func TestResumingChangesNothing(t *testing.T) {
	for _, r := range []Recipe{small(Paper, TCR), small(Best, Focal)} {
		r.Mining = 0.5
		unbroken, resumed := start(t, r), start(t, r)
		advance(t, unbroken, 4)
		checkpoint := unbroken.Checkpoint()
		advance(t, unbroken, 8)
		if err := resumed.Resume(checkpoint); err != nil {
			t.Fatal(err)
		}
		advance(t, resumed, 8)
		if !reflect.DeepEqual(unbroken.Model().Net.Arrays(), resumed.Model().Net.Arrays()) {
			t.Errorf("%s: the weights differ", r.Name)
		}
		if r.Seed++; start(t, r).Resume(checkpoint) == nil {
			t.Errorf("%s: another run's checkpoint is taken", r.Name)
		}
	}
}

func TestDivergenceStops(t *testing.T) {
	r := small(Paper, MSE)
	r.Rate = 1e4
	training := start(t, r)
	var err error
	for err == nil && training.Steps() < r.Steps {
		_, err = training.Step(t.Context())
	}
	if !errors.Is(err, ErrDiverged) {
		t.Errorf("got %v", err)
	}
}

func TestAugmentedChipsAndTheirWantedPeaksAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	frame := plane{80, 80, nn.StackOf(blob(80, 80, 43.2, 37.9, 3)).Data}
	l := lattice{48, 48, axis{0.5, 1}, axis{0.5, 1}}
	for range 50 {
		c := augmented(place{0, 40 + within(random, 4), 40 + within(random, 4)}, 48, 48, random)
		c.gain = 1
		pixels, wanted := make([]float32, 48*48), make([]float32, 48*48)
		c.cut(pixels, frame, Reflect)
		c.want(wanted, Truth{Targets: []grid.Box{around(43.2, 37.9)}}, l, 3)
		if got := wanted[slices.Index(pixels, slices.Max(pixels))]; got < 0.9 {
			t.Errorf("%+v: the target's pixel wants %v", c, got)
		}
	}
}

func TestPreprocessingSuitsTheTargets(t *testing.T) {
	paper, _ := NewRecipe(Paper)
	for _, c := range []struct {
		given   float64
		targets []Sighting
		want    Preprocessing
	}{
		{375, []Sighting{{48, 100}}, Preprocessing{375, 0, Reflect}},
		{0, []Sighting{{48, 100}, {24, 200}, {900, 50}}, Preprocessing{200, 0, Reflect}},
		{0, []Sighting{{96, 0}}, Preprocessing{0, 0.25, Reflect}},
		{0, []Sighting{{3, 0}}, Preprocessing{0, 2, Reflect}},
		{0, []Sighting{{0, 1234}}, Preprocessing{1230, 0, Reflect}},
	} {
		if got := paper.Preprocessing(c.given, c.targets); got != c.want {
			t.Errorf("%v: got %v, want %v", c.targets, got, c.want)
		}
	}
}
