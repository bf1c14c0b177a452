package signature_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"clutterlab/compute/grid"
	"clutterlab/compute/signature"
)

// varied returns chips on a pedestal that vary in rank directions, each less than the last, plus white noise.
func varied(n, h, w, rank int, noise float64) []grid.Grid {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(level, deviation float64) grid.Grid {
		return grid.FromFunc(h, w, func(_, _ int) float64 { return level + deviation*random.NormFloat64() })
	}
	chips := make([]grid.Grid, n)
	for i := range chips {
		chips[i] = draw(7000, noise)
	}
	for k := range rank {
		direction := draw(0, math.Pow(0.8, float64(k)))
		for _, chip := range chips {
			floats.AddScaled(chip.Data, random.NormFloat64(), direction.Data)
		}
	}
	return chips
}

func ExamplePCA() {
	var chips []grid.Grid
	for _, engine := range []float64{4, 6, 8} {
		chips = append(chips, grid.Grid{H: 1, W: 2, Data: []float64{1, engine}})
	}
	c, _ := signature.PCA(context.Background(), chips, 1)
	fmt.Printf("%.1f %.1f %.1f\n", c.Mean.Data, c.Deviations, c.Shares)
	// Output: [1.0 6.0] [2.0] [1.0]
}

func TestPCAAgreesWithAnSVD(t *testing.T) {
	for n, tolerance := range map[int]float64{40: 1e-9, 600: 1e-5} {
		chips := varied(n, 9, 11, 12, 0.05)
		data := mat.NewDense(n, 99, nil)
		for i, chip := range chips {
			data.SetRow(i, chip.Data)
		}
		var svd stat.PC
		var vectors mat.Dense
		svd.PrincipalComponents(data, nil)
		svd.VectorsTo(&vectors)
		variances := svd.VarsTo(nil)

		c, err := signature.PCA(t.Context(), chips, 8)
		if err != nil {
			t.Fatal(err)
		}
		for k, v := range c.Basis() {
			want := mat.Col(nil, k, &vectors)
			floats.Scale(math.Copysign(math.Sqrt(variances[k]), floats.Dot(want, v.Data)), want)
			if !floats.EqualApprox(v.Data, want, tolerance) || math.Abs(c.Shares[k]-variances[k]/floats.Sum(variances)) > tolerance {
				t.Errorf("%d chips: component %d is off by %g", n, k, floats.Distance(v.Data, want, 2))
			}
		}
	}
}

func TestPCARefusesMoreComponentsThanTheChipsGive(t *testing.T) {
	for _, c := range []struct {
		chips []grid.Grid
		give  int
	}{
		{varied(5, 6, 6, 3, 1), 4},
		{varied(40, 6, 6, 3, 0), 3},
		{varied(400, 9, 9, 3, 0), 3},
		{varied(400, 2, 2, 3, 1), 4},
		{varied(7, 6, 6, 0, 0), 0},
		{varied(1, 6, 6, 3, 1), 0},
	} {
		_, err := signature.PCA(t.Context(), c.chips, 6)
		if want := fmt.Sprintf("give only %d components", c.give); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%d chips: got %v, want %q", len(c.chips), err, want)
		}
	}
	if _, err := signature.PCA(t.Context(), []grid.Grid{grid.New(2, 3), grid.New(3, 2)}, 1); err == nil {
		t.Error("chips of two sizes were accepted")
	}
}

func BenchmarkPCA(b *testing.B) {
	for _, n := range []int{40, 256, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			chips := varied(n, 64, 64, 12, 0.05)
			for b.Loop() {
				if _, err := signature.Leading(b.Context(), chips, 32); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
