// Package roc turns a test statistic Λ into error rates. The test decides H₁ when Λ > μ. P_FC, the probability of
// false classification, is the chance of that under H₀, and P_CC, of correct classification, the chance under H₁.
// A Formula predicts the rates, an Empirical counts them in scores, and a Tail estimates those too small to count.
package roc

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// z95 is the half-width of a 95% interval, in deviations.
const z95 = 1.959963984540054

// Point is a threshold and the rates that it gives. The ends of a curve have infinite thresholds.
type Point struct{ Mu, PFC, PCC float64 }

// Rate is an estimated probability with its 95% interval.
type Rate struct{ P, Lo, Hi float64 }

// Q returns the upper tail of the standard normal distribution, which the paper writes as erfc.
func Q(x float64) float64 { return math.Erfc(x/math.Sqrt2) / 2 }

// LogQ returns the natural logarithm of Q(x), and stays finite where Q underflows.
func LogQ(x float64) float64 {
	switch {
	case x < 0:
		return math.Log1p(-Q(-x))
	case x < 30:
		return math.Log(Q(x))
	}
	u := 1 / (x * x)
	return -x*x/2 - math.Log(x*math.Sqrt(2*math.Pi)) + math.Log1p(u*(-1+u*(3+u*(-15+u*105))))
}

// InverseQ returns the x at which Q is p, for p from 0 to 1.
func InverseQ(p float64) float64 { return -mathext.NormalQuantile(p) }

// Proportion returns the rate of k events in n trials, with Wilson's interval. No trials give all of 0 to 1.
func Proportion(k, n int) Rate {
	if n == 0 {
		return Rate{Hi: 1}
	}
	return wilson(float64(k)/float64(n), float64(n))
}

func wilson(p, n float64) Rate {
	pull := z95 * z95 / n
	centre, half := (p+pull/2)/(1+pull), math.Sqrt(pull*p*(1-p)+pull*pull/4)/(1+pull)
	r := Rate{P: p, Lo: centre - half, Hi: centre + half}
	if p == 0 {
		r.Lo = 0
	}
	if p == 1 {
		r.Hi = 1
	}
	return r
}
