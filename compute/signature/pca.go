// Package signature learns how a target's signature varies, as the principal components of example chips: the
// basis φ of the robust deformable template (eq. 33 of Bitouk, Miller and Younes).
package signature

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"clutterlab/compute/grid"
	"clutterlab/compute/kernel"
	"clutterlab/compute/parallel"
)

// exactChips is the most chips whose components are found directly. More are done by iteration, in float32.
const exactChips = 256

// Components is the Euclidean PCA of chips less their mean, in order of falling variance.
type Components struct {
	Mean       grid.Grid
	Vectors    []grid.Grid // orthonormal, each with its largest pixel positive
	Deviations []float64   // of the chips along each vector
	Shares     []float64   // of the chips' whole variance
}

// Basis returns each vector at the length of its deviation.
func (c *Components) Basis() []grid.Grid {
	basis := make([]grid.Grid, len(c.Vectors))
	for k, v := range c.Vectors {
		basis[k] = v.Map(func(x float64) float64 { return x * c.Deviations[k] })
	}
	return basis
}

// PCA returns the first k components, or an error if the chips vary in fewer directions.
func PCA(ctx context.Context, chips []grid.Grid, k int) (*Components, error) {
	c, err := Leading(ctx, chips, k)
	if err == nil && len(c.Vectors) < k {
		return nil, fmt.Errorf("%d chips give only %d components, not %d: ask for fewer, or give more chips that differ", len(chips), len(c.Vectors), k)
	}
	return c, err
}

// Leading returns as many components as the chips give, up to atMost.
func Leading(ctx context.Context, chips []grid.Grid, atMost int) (*Components, error) {
	if len(chips) == 0 {
		return nil, errors.New("there are no example chips")
	}
	c := &Components{Mean: grid.New(chips[0].H, chips[0].W)}
	for i, chip := range chips {
		if chip.H != c.Mean.H || chip.W != c.Mean.W {
			return nil, fmt.Errorf("chip %d is %d×%d but the first is %d×%d: give chips of one size", i+1, chip.H, chip.W, c.Mean.H, c.Mean.W)
		}
		floats.Add(c.Mean.Data, chip.Data)
	}
	floats.Scale(1/float64(len(chips)), c.Mean.Data)
	scatter := 0.0
	for _, chip := range chips {
		for i, v := range chip.Data {
			scatter += (v - c.Mean.Data[i]) * (v - c.Mean.Data[i])
		}
	}
	// Equal chips still differ from their mean by its rounding error.
	if atMost <= 0 || scatter <= 1e-22*float64(len(chips))*kernel.Dot(c.Mean.Data, c.Mean.Data) {
		return c, nil
	}

	var span, scores [][]float64
	if len(chips) <= exactChips {
		for _, chip := range chips {
			span = append(span, floats.SubTo(make([]float64, len(chip.Data)), chip.Data, c.Mean.Data))
		}
		scores = span
	} else {
		var err error
		if span, scores, err = dominantSubspace(ctx, chips, c.Mean, scatter, atMost); err != nil {
			return nil, err
		}
	}
	return c, c.extract(span, scores, atMost, scatter, len(chips))
}

// extract combines the vectors of span by the eigenvectors of the Gram matrix of scores.
func (c *Components) extract(span, scores [][]float64, atMost int, scatter float64, chips int) error {
	n := len(span)
	gram := mat.NewSymDense(n, nil)
	parallel.Each(n, func(_, i int) {
		for j := i; j < n; j++ {
			gram.SetSym(i, j, kernel.Dot(scores[i], scores[j]))
		}
	})
	var eigen mat.EigenSym
	if math.IsInf(scatter, 0) || math.IsNaN(scatter) || !eigen.Factorize(gram, true) {
		return errors.New("the chips have no principal components: check that their pixels are finite")
	}
	var mixes mat.Dense
	eigen.VectorsTo(&mixes)
	values := eigen.Values(nil)
	for k := n - 1; k >= max(n-atMost, 0) && values[k] > 1e-12*scatter; k-- {
		c.Deviations = append(c.Deviations, math.Sqrt(values[k]/float64(chips-1)))
		c.Shares = append(c.Shares, values[k]/scatter)
	}
	c.Vectors = make([]grid.Grid, len(c.Shares))
	parallel.Each(len(c.Vectors), func(_, k int) {
		v := grid.New(c.Mean.H, c.Mean.W)
		for i, s := range span {
			kernel.AddScaled(v.Data, mixes.At(i, n-1-k), s)
		}
		floats.Scale(math.Copysign(1/floats.Norm(v.Data, 2), floats.Max(v.Data)+floats.Min(v.Data)), v.Data)
		c.Vectors[k] = v
	})
	return nil
}
