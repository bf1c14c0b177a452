package roc

import (
	"math"
	"slices"
)

// reach is how many deviations a curve spans on each side of a mean: out to rates of 4e-11.
const reach = 6.5

// Separation is the distance β from a true target to the wrong orbit (eq. 19), and the deviation γ of the
// clutter along that direction (eq. 29).
type Separation struct{ Beta, Gamma float64 }

// Formula is the asymptotic ROC of eq. 28: Λ is normal, with mean −β₀² under H₀ or β₁² under H₁, and deviation 2γ.
// It holds for each hypothesis the separation of each equally likely true pose, and averages their rates.
type Formula [2][]Separation

// mean returns the mean of Λ under hypothesis h.
func (s Separation) mean(h int) float64 { return float64(2*h-1) * s.Beta * s.Beta }

// exceeds returns the chance that a normal variable is above x. Without deviation it is a step.
func exceeds(x, mean, deviation float64) float64 {
	if deviation == 0 && x == mean {
		return 0
	}
	return Q((x - mean) / deviation)
}

func (f Formula) rate(h int, mu float64) (p float64) {
	for _, s := range f[h] {
		p += exceeds(mu, s.mean(h), 2*s.Gamma)
	}
	return p / float64(len(f[h]))
}

// PFC returns the probability of false classification at threshold mu.
func (f Formula) PFC(mu float64) float64 { return f.rate(0, mu) }

// PCC returns the probability of correct classification at threshold mu.
func (f Formula) PCC(mu float64) float64 { return f.rate(1, mu) }

// Density returns the density of Λ at mu under hypothesis h. A step has none, and counts as zero.
func (f Formula) Density(h int, mu float64) (density float64) {
	for _, s := range f[h] {
		if s.Gamma > 0 {
			z := (mu - s.mean(h)) / (2 * s.Gamma)
			density += math.Exp(-z*z/2) / (2 * s.Gamma * math.Sqrt(2*math.Pi))
		}
	}
	return density / float64(len(f[h]))
}

// Threshold returns the least μ at which P_FC is at most pfc. It is infinite unless pfc is between 0 and 1.
func (f Formula) Threshold(pfc float64) float64 {
	if !(pfc > 0 && pfc < 1) {
		return math.Copysign(math.Inf(1), 0.5-pfc)
	}
	// The mixture's threshold lies among those of its parts.
	low, high := f.limits(0, InverseQ(pfc), InverseQ(pfc))
	for range 64 {
		if middle := (low + high) / 2; f.PFC(middle) > pfc {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// AUC returns the area under the curve: the chance that Λ is greater under H₁ than under H₀, ties counting half.
func (f Formula) AUC() (area float64) {
	for _, a := range f[0] {
		for _, b := range f[1] {
			z := 0.0
			if gap := b.mean(1) - a.mean(0); gap > 0 {
				z = gap / (2 * math.Hypot(a.Gamma, b.Gamma))
			}
			area += Q(-z)
		}
	}
	return area / float64(len(f[0])*len(f[1]))
}

// limits returns the least value of Λ that is from deviations above a mean of hypothesis h, and the greatest that is to.
func (f Formula) limits(h int, from, to float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, s := range f[h] {
		low, high = min(low, s.mean(h)+2*s.Gamma*from), max(high, s.mean(h)+2*s.Gamma*to)
	}
	return low, high
}

// Span returns a range of Λ, never empty, that holds both densities out to four deviations.
func (f Formula) Span() (low, high float64) {
	low0, high0 := f.limits(0, -4, 4)
	low1, high1 := f.limits(1, -4, 4)
	if low, high = min(low0, low1), max(high0, high1); low == high {
		return -1, 1
	}
	return low, high
}

// Curve returns about n points from (0, 0) to (1, 1). They are evenly spaced in deviations of each hypothesis,
// so that they serve linear, log and DET axes alike, down to rates of 1e-10.
func (f Formula) Curve(n int) []Point {
	var thresholds []float64
	each := max(n/2, 2)
	for h := range f {
		low, high := f.limits(h, -reach, reach)
		for i := range each {
			thresholds = append(thresholds, low+(high-low)*float64(i)/float64(each-1))
		}
	}
	return curve(thresholds, f.rate)
}

// curve returns the points of the distinct thresholds, from the highest down, between the two ends.
func curve(thresholds []float64, rate func(h int, mu float64) float64) []Point {
	slices.Sort(thresholds)
	points := []Point{{Mu: math.Inf(1)}}
	for _, mu := range slices.Backward(slices.Compact(thresholds)) {
		points = append(points, Point{Mu: mu, PFC: rate(0, mu), PCC: rate(1, mu)})
	}
	return append(points, Point{Mu: math.Inf(-1), PFC: 1, PCC: 1})
}
