package signature

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/grid"
	"clutterlab/compute/kernel"
	"clutterlab/compute/parallel"
)

const (
	spareVectors   = 16 // iterated beyond those wanted, which then converge faster
	mostIterations = 20 // reached only by components of nearly equal variance, which are ill-defined anyway
)

// dominantSubspace returns orthonormal vectors whose span holds the first k components, by subspace iteration,
// and for each vector the chips' coordinates along it.
func dominantSubspace(ctx context.Context, chips []grid.Grid, mean grid.Grid, scatter float64, k int) (span, scores [][]float64, err error) {
	n, pixels, width := len(chips), len(mean.Data), kernel.Pad(k+spareVectors)
	matrix := func(rows, cols int) kernel.Matrix { return kernel.Dense(kernel.Floats(rows*cols), rows, cols) }
	data, vectors, along := matrix(n, pixels), matrix(pixels, width), matrix(n, width)
	unit := math.Sqrt(scatter) // keeps float32 in range
	parallel.Each(n, func(_, i int) {
		for j, v := range chips[i].Data {
			data.Data[i*pixels+j] = float32((v - mean.Data[j]) / unit)
		}
	})
	random := rand.New(rand.NewPCG(1, 1))
	for i := range vectors.Data {
		vectors.Data[i] = float32(random.NormFloat64())
	}
	for iteration, captured := 0, 0.0; ; iteration++ {
		span = columns(vectors, 1)
		for j, v := range span {
			Orthonormalise(v, span[:j], 0)
			for i, x := range v {
				vectors.Data[i*width+j] = float32(x)
			}
		}
		if err := multiply(ctx, along, data, vectors); err != nil {
			return nil, nil, err
		}
		scores = columns(along, unit)
		last := floats.Norm(scores[k-1], 2)
		if iteration == mostIterations || iteration > 2 && math.Abs(last-captured) <= 1e-6*last {
			return span, scores, nil
		}
		captured = last
		if err := multiply(ctx, vectors, data.T(), along); err != nil {
			return nil, nil, err
		}
	}
}

func columns(m kernel.Matrix, scale float64) [][]float64 {
	out := make([][]float64, m.Cols)
	for j := range out {
		out[j] = make([]float64, m.Rows)
		for i := range out[j] {
			out[j][i] = scale * float64(m.At(i, j))
		}
	}
	return out
}

// multiply sets c to a·b on every core.
func multiply(ctx context.Context, c, a, b kernel.Matrix) error {
	const block = 240
	return parallel.For(ctx, (c.Rows+block-1)/block, func(_, i int) error {
		rows := min(block, c.Rows-i*block)
		kernel.Mul(c.Slice(i*block, 0, rows, c.Cols), a.Slice(i*block, 0, rows, a.Cols), b)
		return nil
	})
}
