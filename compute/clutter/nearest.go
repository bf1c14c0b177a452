package clutter

import (
	"math"

	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"clutterlab/compute/fourier"
	"clutterlab/compute/parallel"
)

// Nearest returns the parametric model closest to s, and the root mean square of their difference in decibels.
// DC and eigenvalues that are zero or dropped do not count, and each octave counts alike. A model with more
// parameters has to be clearly closer to win.
func Nearest(s Spectrum) (Model, float64) {
	target := newLogSpectrum(s)
	best, least := Model{Kind: White, Sigma: math.Sqrt(s.Variance())}, 0.0
	if len(target.logs) < 2 {
		return best, least
	}
	_, least = target.misfit(Model{Kind: White})
	kinds := []Kind{Exponential, Gaussian, PowerLaw}
	fits := make([]Model, len(kinds))
	parallel.Each(len(kinds), func(_, i int) { fits[i] = target.fit(kinds[i]) })
	for _, m := range fits {
		if level, misfit := target.misfit(m); misfit < 0.9*least-0.01 {
			best, least = m.withLevel(level, s.H, s.W), misfit
		}
	}
	return best, least
}

// logSpectrum is a sample of a spectrum's frequencies, with the logarithm of each eigenvalue.
type logSpectrum struct{ fy, fx, logs, weights []float64 }

func newLogSpectrum(s Spectrum) (l logSpectrum) {
	// Large chips are thinned above their lowest frequencies, so that a fit costs about the same at any size.
	const dense = 8
	strideY, strideX := (s.H+31)/32, (s.W+31)/32
	for i, v := range s.Data[:(s.H/2+1)*s.W] {
		ky, kx := i/s.W, min(i%s.W, s.W-i%s.W)
		stands := 1
		if max(ky, kx) > dense {
			stands = strideY * strideX
		}
		if i == 0 || v == 0 || math.IsInf(v, 1) || stands > 1 && ky%strideY+kx%strideX > 0 {
			continue
		}
		l.fy, l.fx = append(l.fy, fourier.Frequency(ky, s.H)), append(l.fx, fourier.Frequency(i%s.W, s.W))
		l.logs = append(l.logs, math.Log(v))
		l.weights = append(l.weights, float64(stands)*fourier.Copies(ky, s.H)/squaredFrequency(s.Grid, i))
	}
	return l
}

// misfit compares the spectrum with level × (m's profile + m.Floor), at the best level. While fitting, Floor is
// thus relative to the profile's peak, which spares a sum over the whole chip.
func (l logSpectrum) misfit(m Model) (level, decibels float64) {
	profile := m.profile()
	differences := make([]float64, len(l.logs))
	for i, log := range l.logs {
		differences[i] = log - math.Log(profile(l.fy[i], l.fx[i])+m.Floor)
	}
	mean, variance := stat.PopMeanVariance(differences, l.weights)
	return math.Exp(mean), 10 / math.Ln10 * math.Sqrt(max(variance, 0))
}

func (l logSpectrum) fit(kind Kind) Model {
	within := func(x, low, high float64) float64 { return low * math.Pow(high/low, 1/(1+math.Exp(-x))) }
	model := func(x []float64) Model {
		m := Model{
			Kind: kind, Length: within(x[0], 0.1, 64), Floor: within(x[1], 1e-10, 10),
			Anisotropy: math.Exp(2 * math.Tanh(math.Hypot(x[2], x[3]))),
			Angle:      math.Mod(math.Atan2(x[3], x[2])*90/math.Pi+180, 180),
		}
		if kind == PowerLaw {
			m.Exponent = within(x[4], 0.5, 6)
		}
		return m
	}
	problem := optimize.Problem{Func: func(x []float64) float64 {
		_, misfit := l.misfit(model(x))
		return misfit
	}}
	x := []float64{0, 0.5, 0, 0, 0}
	for range 2 { // A fresh simplex gets out of the valleys in which the first has shrunk.
		settings := optimize.Settings{FuncEvaluations: 400, Converger: &optimize.FunctionConverge{Absolute: 1e-4, Iterations: 40}}
		if result, err := optimize.Minimize(problem, x, &settings, &optimize.NelderMead{SimplexSize: 0.5}); err == nil {
			x = result.X
		}
	}
	return model(x)
}

// withLevel turns a fit, on the terms of misfit, into the Model that has its eigenvalues on an h×w chip.
func (m Model) withLevel(level float64, h, w int) Model {
	total := m.shape(h, w).Variance() + m.Floor
	m.Sigma, m.Floor = math.Sqrt(level*total), m.Floor/total
	return m
}
