// Package clutter describes background clutter as a stationary field that is periodic on the chip. The
// eigenfunctions of its covariance (eq. 8 of Bitouk, Miller and Younes) are then the unitary DFT, and a Spectrum
// of eigenvalues says all there is to say of Gaussian clutter. A Spectrum comes from a Model, from a grid of
// eigenvalues, or from a Survey of real frames.
package clutter

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/fourier"
	"clutterlab/compute/grid"
)

// Spectrum holds the eigenvalues λ of a clutter covariance, with DC at row 0 and column 0. None is negative,
// and λ(−f) = λ(f). In a detector's norm, +Inf drops a frequency. Methods return copies and leave it as it is.
type Spectrum struct{ grid.Grid }

// FromEigenvalues checks a grid of eigenvalues and returns it as a Spectrum, forgiving rounding error.
func FromEigenvalues(g grid.Grid) (Spectrum, error) {
	rounding := 0.0
	for _, v := range g.Data {
		if v > 0 && !math.IsInf(v, 1) {
			rounding = max(rounding, 1e-14*v)
		}
	}
	if i := slices.IndexFunc(g.Data, func(v float64) bool { return !(v >= -rounding) }); i >= 0 {
		return Spectrum{}, fmt.Errorf("%s is %g: eigenvalues are variances, numbers that cannot be negative", place(g, i), g.Data[i])
	}
	for i, v := range g.Data {
		j := opposite(g, i)
		if twin := g.Data[j]; v != twin && math.Abs(v-twin) > 1e-5*min(v, twin)+2*rounding {
			return Spectrum{}, fmt.Errorf("%s is %g but %s is %g: a spectrum must be symmetric, λ(−f) = λ(f), with DC at row 0, column 0",
				place(g, i), v, place(g, j), twin)
		}
	}
	return symmetric(g.Map(func(v float64) float64 { return max(v, 0) })), nil
}

// CheckTrue reports why s cannot make clutter, if it cannot.
func (s Spectrum) CheckTrue() error {
	if i := slices.Index(s.Data, math.Inf(1)); i >= 0 {
		return fmt.Errorf("%s is infinite: only the assumed clutter may drop a frequency", place(s.Grid, i))
	}
	return nil
}

// CheckAssumed reports why s cannot define a detector's norm, if it cannot.
func (s Spectrum) CheckAssumed() error {
	if i := slices.Index(s.Data, 0); i >= 0 {
		return fmt.Errorf("%s is zero, and the detector's norm divides by it: add a noise floor, or make it inf to drop that frequency", place(s.Grid, i))
	}
	if !slices.ContainsFunc(s.Data, func(v float64) bool { return !math.IsInf(v, 1) }) {
		return errors.New("every eigenvalue is infinite, which leaves the detector nothing to look at: keep some frequencies")
	}
	return nil
}

// Variance returns the variance of a pixel: the mean eigenvalue, with dropped frequencies as zero.
func (s Spectrum) Variance() float64 { return floats.Sum(s.kept().Data) / float64(len(s.Data)) }

// Scaled returns s with every eigenvalue multiplied by c.
func (s Spectrum) Scaled(c float64) Spectrum {
	return Spectrum{s.Map(func(v float64) float64 {
		if math.IsInf(v, 1) {
			return v
		}
		return c * v
	})}
}

// WithSigma returns s scaled to a pixel deviation of sigma. A spectrum of zeros stays so.
func (s Spectrum) WithSigma(sigma float64) Spectrum {
	if variance := s.Variance(); variance > 0 {
		return s.Scaled(sigma * sigma / variance)
	}
	return s
}

// Draw returns the Gaussian field of this spectrum that seed chooses (eq. 26).
func (s Spectrum) Draw(seed uint64) grid.Grid {
	random := rand.New(rand.NewPCG(seed, 0))
	white := grid.FromFunc(s.H, s.W, func(_, _ int) float64 { return random.NormFloat64() })
	return s.Colour(fourier.Forward(white))
}

// Colour undoes Whiten, but for what that leaves out, given the DFT of the whitened image.
func (s Spectrum) Colour(white fourier.Half) grid.Grid {
	return white.Filtered(s.kept().Map(math.Sqrt))
}

// Whiten returns the image whose Euclidean norm is the H_K norm of g (eq. 9). Frequencies whose eigenvalue is
// zero or infinite are left out.
func (s Spectrum) Whiten(g grid.Grid) grid.Grid {
	return fourier.Forward(g).Filtered(s.Map(whitening))
}

func whitening(eigenvalue float64) float64 {
	if eigenvalue == 0 {
		return 0
	}
	return 1 / math.Sqrt(eigenvalue)
}

// kept returns the eigenvalues with zero for those dropped.
func (s Spectrum) kept() grid.Grid {
	return s.Map(func(v float64) float64 {
		if math.IsInf(v, 1) {
			return 0
		}
		return v
	})
}

// symmetric averages each value with that of the opposite frequency, in place.
func symmetric(g grid.Grid) Spectrum {
	for i := range g.Data {
		if j := opposite(g, i); j > i {
			mean := g.Data[i]/2 + g.Data[j]/2
			g.Data[i], g.Data[j] = mean, mean
		}
	}
	return Spectrum{g}
}

// opposite returns the index of −f, given that of f.
func opposite(g grid.Grid, i int) int { return (g.H-i/g.W)%g.H*g.W + (g.W-i%g.W)%g.W }

func place(g grid.Grid, i int) string {
	return fmt.Sprintf("the eigenvalue at row %d, column %d", i/g.W, i%g.W)
}
