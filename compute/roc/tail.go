package roc

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// studentLevel would be 0.975 if the runs were log-normal. Short runs are more skewed than that, and where
// the answer is known such intervals covered only 93% of the time.
const studentLevel = 0.9875

// Weighted is a score that stands for so much probability.
type Weighted struct{ Score, Weight float64 }

// Tail estimates P_FC from independent runs of a rare-event method. The scores within a run may depend on each
// other in any way, since the interval comes only from how the runs differ.
type Tail struct {
	runs     [][]Weighted // by rising score, each with the weight of itself and all above it
	student  float64      // half-width of the interval, in standard errors
	smallest float64      // the least probability that every run can resolve
	plainest float64      // the share of one plain trial in the mean of the runs
}

// TailPoint is P_FC at one threshold.
type TailPoint struct {
	Mu float64
	Rate
}

// NewTail takes over two or more runs, each a sample of Λ under H₀ whose weights add up to 1.
func NewTail(runs [][]Weighted) *Tail {
	t := &Tail{runs: runs, student: distuv.StudentsT{Sigma: 1, Nu: float64(len(runs) - 1)}.Quantile(studentLevel)}
	for _, run := range runs {
		slices.SortFunc(run, func(a, b Weighted) int { return cmp.Compare(a.Score, b.Score) })
		t.plainest = max(t.plainest, run[0].Weight/float64(len(runs)))
		for i := len(run) - 2; i >= 0; i-- {
			run[i].Weight += run[i+1].Weight
		}
		t.smallest = max(t.smallest, run[len(run)-1].Weight)
	}
	return t
}

// PFC returns the probability that Λ exceeds mu under H₀. Beyond the reach of the runs its interval starts at 0.
func (t *Tail) PFC(mu float64) Rate {
	n, p, reached := float64(len(t.runs)), 0.0, true
	logs := make([]float64, len(t.runs))
	for r, run := range t.runs {
		if i := sort.Search(len(run), func(i int) bool { return run[i].Score > mu }); i < len(run) {
			p, logs[r] = min(p+run[i].Weight/n, 1), math.Log(run[i].Weight)
		} else {
			reached, logs[r] = false, math.Log(t.smallest)
		}
	}
	// A run's estimate is a product of many factors, and so skewed that a plain t interval covers too seldom.
	// The standard error is Cox's, for the logarithm of a log-normal mean.
	spread := stat.Variance(logs, nil)
	half := t.student * math.Sqrt(spread/n+spread*spread/(2*(n-1)))
	half = max(half, z95*z95*t.plainest) // Near 1 every run may count every trial, and so agree by chance.
	if !reached {
		return Rate{P: p, Hi: min(p*math.Exp(half)+z95*z95*t.smallest, 1)}
	}
	return Rate{P: p, Lo: p * math.Exp(-half), Hi: min(p*math.Exp(half), 1)}
}

// Curve returns n points at evenly spaced, rising thresholds, from P_FC near 1 to about 1e-9.
func (t *Tail) Curve(n int) []TailPoint {
	var tops []float64
	for _, run := range t.runs {
		deepest := sort.Search(len(run)-1, func(i int) bool { return run[i].Weight < 5e-10 })
		tops = append(tops, run[deepest].Score)
	}
	low, high := t.runs[0][0].Score, stat.Mean(tops, nil)
	points := make([]TailPoint, n)
	for i := range points {
		mu := low + (high-low)*float64(i)/float64(max(n-1, 1))
		points[i] = TailPoint{mu, t.PFC(mu)}
	}
	return points
}
