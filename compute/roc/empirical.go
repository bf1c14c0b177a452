package roc

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"
)

// Empirical is the ROC of scores drawn under each hypothesis. Either may have none. The zero value is empty.
type Empirical struct {
	scores [2][]float64 // rising
}

// NewEmpirical returns the ROC of the scores under H₀ and under H₁, none of which is NaN.
func NewEmpirical(h0, h1 []float64) *Empirical { return new(Empirical).With(h0, h1) }

// With returns the ROC of e's scores and some more. It sorts only the new ones.
func (e *Empirical) With(h0, h1 []float64) *Empirical {
	return &Empirical{[2][]float64{merge(e.scores[0], h0), merge(e.scores[1], h1)}}
}

func merge(sorted, more []float64) []float64 {
	all := make([]float64, 0, len(sorted)+len(more))
	for _, v := range slices.Sorted(slices.Values(more)) {
		below, _ := slices.BinarySearch(sorted, v)
		all, sorted = append(append(all, sorted[:below]...), v), sorted[below:]
	}
	return append(all, sorted...)
}

// Len returns the number of scores under hypothesis h.
func (e *Empirical) Len(h int) int { return len(e.scores[h]) }

// above counts the scores of hypothesis h that exceed mu.
func (e *Empirical) above(h int, mu float64) int {
	return e.Len(h) - sort.Search(e.Len(h), func(i int) bool { return e.scores[h][i] > mu })
}

func (e *Empirical) rate(h int, mu float64) float64 {
	return float64(e.above(h, mu)) / float64(max(e.Len(h), 1))
}

// PFC returns the share of the scores under H₀ that exceed mu.
func (e *Empirical) PFC(mu float64) Rate { return Proportion(e.above(0, mu), e.Len(0)) }

// PCC returns the share of the scores under H₁ that exceed mu.
func (e *Empirical) PCC(mu float64) Rate { return Proportion(e.above(1, mu), e.Len(1)) }

// Threshold returns the least μ at which P_FC is at most pfc: one of the scores, or infinite.
func (e *Empirical) Threshold(pfc float64) float64 {
	n := e.Len(0)
	switch {
	case pfc >= 1:
		return math.Inf(-1)
	case n == 0 || !(pfc >= 0):
		return math.Inf(1)
	}
	return e.scores[0][max(n-1-int(pfc*float64(n)+1e-9), 0)]
}

// PCCAt returns P_CC at Threshold(pfc). Its interval allows for the error of the threshold too, and so
// reaches down to 0 when there are too few scores to place it.
func (e *Empirical) PCCAt(pfc float64) Rate {
	r := e.PCC(e.Threshold(pfc))
	n := float64(max(e.Len(0), 1))
	slack := z95*math.Sqrt(max(pfc*(1-pfc), 0)/n) + 0.5/n
	strict, lax := e.rate(1, e.Threshold(pfc-slack)), e.rate(1, e.Threshold(pfc+slack+1/n))
	return Rate{P: r.P, Lo: max(r.P-math.Hypot(r.P-r.Lo, r.P-strict), 0), Hi: min(r.P+math.Hypot(r.Hi-r.P, lax-r.P), 1)}
}

// AUC returns the chance that a score under H₁ beats one under H₀, ties counting half. A detector worse than chance
// is below 0.5. The interval is Wilson's, for as many trials as would give DeLong's variance.
func (e *Empirical) AUC() Rate {
	fewest := min(e.Len(0), e.Len(1))
	if fewest == 0 {
		return Rate{P: 0.5, Hi: 1}
	}
	area, spread1 := stat.MeanVariance(placements(e.scores[1], e.scores[0]), nil)
	spread0 := stat.Variance(placements(e.scores[0], e.scores[1]), nil)
	trials := float64(fewest) // The variance of an AUC is never more than that of a proportion of so many.
	if variance := spread0/float64(e.Len(0)) + spread1/float64(e.Len(1)); variance > 0 {
		trials = area * (1 - area) / variance
	}
	return wilson(area, trials)
}

// placements returns for each score the share of the others that it beats. Both are sorted.
func placements(scores, others []float64) []float64 {
	shares := make([]float64, len(scores))
	below, upTo := 0, 0
	for i, v := range scores {
		for below < len(others) && others[below] < v {
			below++
		}
		for upTo < len(others) && others[upTo] <= v {
			upTo++
		}
		shares[i] = float64(below+upTo) / float64(2*len(others))
	}
	return shares
}

// Curve returns points from (0, 0) to (1, 1), at most one for each distinct score. With more than n scores
// it takes about n of them, closer together towards the ends, so that they serve linear, log and DET axes alike.
func (e *Empirical) Curve(n int) []Point { return curve(e.thresholds(n), e.rate) }

func (e *Empirical) thresholds(n int) (thresholds []float64) {
	if e.Len(0)+e.Len(1) <= n {
		return slices.Concat(e.scores[0], e.scores[1])
	}
	each := max(n/2, 2)
	for _, scores := range e.scores {
		count := float64(len(scores))
		for i := 0; i < each && count > 0; i++ {
			z := InverseQ(0.5/count) * (1 - 2*float64(i)/float64(each-1))
			thresholds = append(thresholds, scores[int(Q(z)*count)])
		}
	}
	return thresholds
}

// Density returns the histogram of hypothesis h in equal bins from low to high, as a probability density.
func (e *Empirical) Density(h int, low, high float64, bins int) []float64 {
	density, width := make([]float64, bins), (high-low)/float64(bins)
	for i := range density {
		density[i] = (e.rate(h, low+float64(i)*width) - e.rate(h, low+float64(i+1)*width)) / width
	}
	return density
}

// Gap returns the largest difference between a rate of f and the one counted here, at the same threshold.
// Sampling alone gives up to about 1.4/√n with n scores a hypothesis.
func (e *Empirical) Gap(f Formula) (gap float64) {
	for _, mu := range e.thresholds(400) {
		for h := range f {
			if e.Len(h) > 0 {
				gap = max(gap, math.Abs(e.rate(h, mu)-f.rate(h, mu)))
			}
		}
	}
	return gap
}
