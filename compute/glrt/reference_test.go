package glrt_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"clutterlab/compute/clutter"
	"clutterlab/compute/glrt"
	"clutterlab/compute/grid"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*max(1, math.Abs(want))) {
		t.Errorf("%s is %.12g, want %.12g", what, got, want)
	}
}

func white(h, w int) clutter.Spectrum {
	return must(clutter.Model{Kind: clutter.White, Sigma: 1}.Spectrum(h, w))
}

func randomSpectrum(random *rand.Rand, h, w int) clutter.Spectrum {
	return must(clutter.Model{
		Kind: clutter.Exponential, Sigma: 1, Length: 0.5 + random.Float64(),
		Anisotropy: 1 + random.Float64(), Angle: 180 * random.Float64(), Floor: 0.05,
	}.Spectrum(h, w))
}

// randomImage returns noise inside a border of zeros.
func randomImage(random *rand.Rand, h, w int, deviation float64) grid.Grid {
	return grid.FromFunc(h-2, w-2, func(_, _ int) float64 { return deviation * random.NormFloat64() }).Crop(-1, -1, h, w)
}

// randomDesign returns a small search with bases of unequal size.
func randomDesign(random *rand.Rand) glrt.Design {
	h, w := 6+random.IntN(4), 6+random.IntN(4)
	d := glrt.Design{Components: random.IntN(4), Rotations: 1 + random.IntN(8), Shift: random.IntN(3), Shape: randomSpectrum(random, h, w)}
	for i := range d.Targets {
		d.Targets[i].Template = randomImage(random, h, w, 0.3)
		for range random.IntN(5) {
			d.Targets[i].Basis = append(d.Targets[i].Basis, randomImage(random, h, w, 0.1))
		}
	}
	return d
}

// mapped returns d with f applied to each pixel of each template.
func mapped(d glrt.Design, f func(float64) float64) glrt.Design {
	for h := range d.Targets {
		d.Targets[h].Template = d.Targets[h].Template.Map(f)
	}
	return d
}

func predict(t testing.TB, d glrt.Design, truth glrt.Truth, c glrt.Clutter) glrt.Prediction {
	return must(must(must(glrt.NewDetector(t.Context(), d)).Separate(t.Context(), truth)).Predict(c))
}

func simulator(t testing.TB, d glrt.Design, truth glrt.Truth, c glrt.Clutter, seed uint64) *glrt.Simulator {
	return must(must(glrt.NewDetector(t.Context(), d)).Simulator(truth, c, seed))
}

// plainFit is the nearest image of a target, found by least squares on pixels at every pose in turn.
type plainFit struct {
	beta     float64
	pose     glrt.Pose
	whitened grid.Grid
	byAngle  []float64
	all      []float64
}

func plainNearest(d glrt.Design, h int, chip grid.Grid) plainFit {
	best, target := plainFit{beta: math.Inf(1)}, d.Targets[h]
	lags := 2*d.Shift + 1
	for angle := range d.Rotations {
		for shift := range lags * lags {
			pose := glrt.Pose{Degrees: 360 * float64(angle) / float64(d.Rotations), DY: shift/lags - d.Shift, DX: shift%lags - d.Shift}
			r := d.Shape.Whiten(chip)
			floats.Sub(r.Data, d.Shape.Whiten(pose.Apply(target.Template)).Data)
			if k := min(d.Components, len(target.Basis)); k > 0 {
				basis, residual := mat.NewDense(len(r.Data), k, nil), mat.NewVecDense(len(r.Data), r.Data)
				for j := range k {
					basis.SetCol(j, d.Shape.Whiten(pose.Apply(target.Basis[j])).Data)
				}
				var mix, fitted mat.VecDense
				must(0, mix.SolveVec(basis, residual))
				fitted.MulVec(basis, &mix)
				residual.SubVec(residual, &fitted)
			}
			beta := floats.Norm(r.Data, 2)
			if best.all = append(best.all, beta); beta < best.beta*(1-1e-10) {
				best.beta, best.pose, best.whitened = beta, pose, r
			}
		}
		best.byAngle = append(best.byAngle, floats.Min(best.all[angle*lags*lags:]))
	}
	return best
}

func plainStatistic(d glrt.Design, chip grid.Grid) float64 {
	return math.Pow(plainNearest(d, 0, chip).beta, 2) - math.Pow(plainNearest(d, 1, chip).beta, 2)
}
