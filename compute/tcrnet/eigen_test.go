package tcrnet

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func randomCorrelation(random *rand.Rand, n, rank int) *mat.SymDense {
	x := mat.NewDense(n, rank, nil)
	x.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, x)
	var r mat.SymDense
	r.SymOuterK(1, x)
	return &r
}

func TestEigenfiltersSolveTheRegularisedProblem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		n := 5 + random.IntN(30)
		r1, r2 := randomCorrelation(random, n, 1+random.IntN(2*n)), randomCorrelation(random, n, 1+random.IntN(2*n))
		filters, err := Eigenfilters(r1, r2, 3, 2)
		if err != nil {
			t.Fatal(err)
		}
		floor := 0.01 * mat.Trace(r2) / float64(n)
		for i, f := range filters {
			q := mat.NewVecDense(n, f.Weights)
			var left, right mat.VecDense
			left.MulVec(r1, q)
			left.AddScaledVec(&left, floor, q)
			right.MulVec(r2, q)
			right.AddScaledVec(&right, floor, q)
			if energy := mat.Dot(q, &right); math.Abs(energy-1) > 1e-9 {
				t.Errorf("filter %d has clutter energy %v", i, energy)
			}
			if right.ScaleVec(f.Gamma, &right); !mat.EqualApprox(&left, &right, 1e-8) {
				t.Errorf("filter %d of size %d: R₁q ≠ γR₂q", i, n)
			}
		}
	}
}

func TestEigenfiltersComeFromBothEnds(t *testing.T) {
	filters, err := Eigenfilters(mat.NewDiagDense(4, []float64{3, 9, 0, 0.5}), mat.NewDiagDense(4, []float64{1, 1, 1, 1}), 2, 1)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []struct {
		pixel int
		gamma float64
	}{{1, 9.01 / 1.01}, {0, 3.01 / 1.01}, {2, 0.01 / 1.01}} {
		if f := filters[i]; floats.MaxIdx(f.Weights) != want.pixel || math.Abs(f.Gamma-want.gamma) > 1e-12 {
			t.Errorf("filter %d is %v, want %v", i, f, want)
		}
	}
	if Lambda(0) != -1 || Lambda(1) != 0 || Lambda(3) != 0.5 {
		t.Errorf("λ of 0, 1 and 3 is %v, %v and %v", Lambda(0), Lambda(1), Lambda(3))
	}
}

func TestFlatClutterIsRefused(t *testing.T) {
	if _, err := Eigenfilters(mat.NewDiagDense(2, []float64{1, 1}), mat.NewDiagDense(2, nil), 1, 0); err == nil {
		t.Error("no error")
	}
}

func TestCorrelationAveragesFlipsOfChipsLessTheirMean(t *testing.T) {
	// The chip 1 2 6 is −2 −1 3 less its mean, and 3 −1 −2 when flipped.
	a := atlas{examples: []Example{{plane: plane{1, 5, []float32{9, 1, 2, 6, 9}}}}}
	got, err := a.correlation(t.Context(), []place{{0, 2.5, 0.5}}, 1, 3, Reflect)
	want := mat.NewSymDense(3, []float64{6.5, -0.5, -6, -0.5, 1, -0.5, -6, -0.5, 6.5})
	if err != nil || !mat.EqualApprox(got, want, 1e-6) {
		t.Errorf("got %v, %v", mat.Formatted(got), err)
	}
}
