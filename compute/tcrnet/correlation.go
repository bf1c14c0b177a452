package tcrnet

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"clutterlab/compute/kernel"
	"clutterlab/compute/parallel"
)

// eigenfilters derives a recipe's first layer (section 2.1) from chips of the filters' size, each in all four flips.
func (a *atlas) eigenfilters(ctx context.Context, r Recipe, edge Edge) ([]Eigenfilter, error) {
	const clutterChips, mostTargets = 4000, 10_000
	random := rand.New(rand.NewPCG(r.Seed, eigenStream))
	var targets []place
	for _, i := range random.Perm(len(a.targets))[:min(len(a.targets), mostTargets)] {
		targets = append(targets, a.targets[i])
	}
	clutter := make([]place, clutterChips)
	for i := range clutter {
		var err error
		if clutter[i], err = a.clutter(random, float64(r.FilterHeight), float64(r.FilterWidth)); err != nil {
			return nil, err
		}
	}
	var correlations [2]*mat.SymDense
	err := parallel.For(ctx, 2, func(_, i int) (err error) {
		correlations[i], err = a.correlation(ctx, [][]place{targets, clutter}[i], r.FilterHeight, r.FilterWidth, edge)
		return err
	})
	if err != nil {
		return nil, err
	}
	return Eigenfilters(correlations[0], correlations[1], r.TargetFilters, r.ClutterFilters)
}

// correlation returns R = E{xxᵀ} of eqs. 2 and 3. Each chip x first loses its mean, which makes every eigenfilter
// but the constant one sum to zero.
func (a *atlas) correlation(ctx context.Context, places []place, h, w int, edge Edge) (*mat.SymDense, error) {
	const flips, block = 4, 128 // Sums are kept in float32 only within a block of places.
	n := h * w
	sum := make([]float64, n*n)
	chips, product := kernel.Floats(block*flips*n), kernel.Floats(n*n)
	for some := range slices.Chunk(places, block) {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		rows := len(some) * flips
		for i := range rows {
			p, pixels := some[i/flips], chips[i*n:][:n]
			flipped(p, h, w, i%flips).cut(pixels, a.examples[p.example].plane, edge)
			removeMean(pixels)
		}
		x := kernel.Dense(chips, rows, n)
		kernel.Mul(kernel.Dense(product, n, n), x.T(), x)
		for i, v := range product {
			sum[i] += float64(v) / float64(len(places)*flips)
		}
	}
	return mat.NewSymDense(n, sum), nil
}

func removeMean(values []float32) {
	mean := float32(meanOf(values))
	for i := range values {
		values[i] -= mean
	}
}

func meanOf(values []float32) float64 {
	sum := 0.0
	for _, v := range values {
		sum += float64(v)
	}
	return sum / float64(len(values))
}
