package tcrnet

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// ridge is the share of R₂'s mean eigenvalue that is added to the diagonals of R₁ and R₂. Without it the leading
// eigenfilters are directions in which the clutter merely happens to be empty.
const ridge = 0.01

// Eigenfilter is a solution of eq. 5, R₁q = γR₂q, scaled so that qᵀR₂q = 1.
type Eigenfilter struct {
	Weights []float64
	Gamma   float64 // The ratio of the filter's mean energy on targets to that on clutter.
}

// Lambda maps an eigenvalue γ to [−1, 1], from pure clutter to pure target. It is eq. 9, which is printed upside down.
func Lambda(gamma float64) float64 { return (gamma - 1) / (gamma + 1) }

// Eigenfilters solves eq. 5 for the correlation matrices of targets and clutter, each with the ridge added.
// It returns the filters of the largest eigenvalues, largest first, and then those of the smallest, smallest first.
func Eigenfilters(r1, r2 mat.Symmetric, targets, clutter int) ([]Eigenfilter, error) {
	n := r1.SymmetricDim()
	if targets+clutter > n {
		return nil, fmt.Errorf("filters of %d pixels have only %d eigenvectors, not %d", n, n, targets+clutter)
	}
	floor := ridge * mat.Trace(r2) / float64(n)
	var factor mat.Cholesky
	if !factor.Factorize(mat.NewSymDense(n, plusDiagonal(r2, floor).Data)) {
		return nil, errors.New("the clutter is flat, so no filter can be fitted against it")
	}
	// With R₂ = UᵀU and v = Uq, eq. 5 becomes the ordinary problem U⁻ᵀR₁U⁻¹v = γv.
	u := factor.RawU().(*mat.TriDense).RawTriangular()
	whitened := plusDiagonal(r1, floor)
	blas64.Trsm(blas.Left, blas.Trans, 1, u, whitened)
	blas64.Trsm(blas.Right, blas.NoTrans, 1, u, whitened)
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(n, whitened.Data), true) {
		return nil, errors.New("the eigenfilters did not converge")
	}
	filters := make([]Eigenfilter, targets+clutter)
	for i := range filters {
		column := n - 1 - i
		if i >= targets {
			column = i - targets
		}
		q := mat.Col(nil, column, eigen.RawQ())
		blas64.Trsv(blas.NoTrans, u, blas64.Vector{N: n, Inc: 1, Data: q})
		if floats.Max(q) < -floats.Min(q) { // The sign is free: make the strongest weight positive.
			floats.Scale(-1, q)
		}
		filters[i] = Eigenfilter{Weights: q, Gamma: eigen.RawValues()[column]}
	}
	return filters, nil
}

func plusDiagonal(r mat.Symmetric, v float64) blas64.General {
	sum := mat.DenseCopyOf(r).RawMatrix()
	for i := range sum.Rows {
		sum.Data[i*sum.Stride+i] += v
	}
	return sum
}
