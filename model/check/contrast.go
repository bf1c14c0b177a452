package check

import (
	"cmp"
	"math"
	"slices"

	"clutterlab/compute/glrt"
	"clutterlab/compute/roc"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

// findContrast finds the factor on all the targets at which the last case begins to pass. Rates rise with it, so
// a case that passes at the factor found so far needs no search of its own.
func (c checker) findContrast(r *Result, cases []Case) (err error) {
	cases = slices.SortedStableFunc(slices.Values(cases), func(a, b Case) int {
		return cmp.Or(cmp.Compare(a.PD.P, b.PD.P), nearer(a, b))
	})
	for i, k := range cases {
		c.progress("Finding the contrast", i, len(cases)+1)
		needed := math.Inf(1)
		switch {
		case k.Pass && r.Needed >= 1 || math.IsInf(r.Needed, 1):
			continue
		case !k.Copy:
			if needed, err = c.contrastFor(k.Scenario, r.Needed); err != nil {
				return err
			}
			// Interpolation must not carry the factor across the one that the verdict was reached at.
			if k.Pass {
				needed = min(needed, 1)
			} else {
				needed = max(needed, 1.001)
			}
		}
		if needed > r.Needed {
			r.Hardest, r.Needed = k, needed
		}
	}
	if r.Euclidean = r.Needed; !r.AssumesWhite() && !math.IsInf(r.Needed, 1) {
		c.progress("Finding the contrast", len(cases), len(cases)+1)
		r.Euclidean, err = c.contrastFor(r.Hardest.Scenario.WithEuclideanNorm(), 0)
	}
	return err
}

// AssumesWhite reports whether the detector that was checked is the Euclidean one already.
func (r *Result) AssumesWhite() bool {
	norm := r.Alone.Scenario.Norm()
	return norm.Model == scenario.White && norm.Gains == scenario.Plain().True.Gains
}

// contrastFor returns the factor that a scenario needs, or 0 if it passes at a floor that is above 0.
func (c checker) contrastFor(s scenario.Scenario, floor float64) (float64, error) {
	a, simulation, err := c.simulation(s)
	if err != nil {
		return 0, err
	}
	few := min(c.Trials, c.TrialsNeeded())
	if floor > 0 {
		if passes, err := c.passesAt(simulation, floor, few); passes || err != nil {
			return 0, err
		}
	}
	// The formula, which knows nothing of the search or of heavy tails, says only where to start.
	guess := 2 * (roc.InverseQ(c.PFA) - roc.InverseQ(c.PD)) * a.Gamma[1] / (a.Beta[1] * a.Beta[1])
	if !(guess > 0 && guess < 1e12) {
		guess = 1
	}
	if guess, err = c.crossing(simulation, few, guess, ladder{3, 2}); err != nil || math.IsInf(guess, 1) {
		return guess, err
	}
	if s.Strength > 0 { // Rungs may not share their search if the true targets vary.
		return c.crossing(simulation, c.Trials, guess, ladder{2, 1.25})
	}
	return c.crossing(simulation, c.Trials, guess, ladder{4, 1.15})
}

// ladder is so many factors, each a ratio above the last.
type ladder struct {
	rungs int
	ratio float64
}

// passesAt tries a few trials first: if P_D is ample with no false alarm among them, the rest cannot matter.
func (c checker) passesAt(simulation *study.Simulation, factor float64, few int) (bool, error) {
	rates, err := c.ratesAt(simulation, few, factor)
	if err != nil || rates[0].PCCAt(0).P >= (1+c.PD)/2 {
		return true, err
	}
	rates, err = c.ratesAt(simulation, c.Trials, factor)
	return err == nil && rates[0].PCCAt(c.PFA).P >= c.PD, err
}

// crossing returns the factor at which P_D is reached, or +Inf. It tries the rungs of a ladder together, around
// a guess, and moves it up or down until two lie on either side of the answer.
func (c checker) crossing(simulation *study.Simulation, trials int, guess float64, l ladder) (float64, error) {
	const mostMoves = 10
	rungs, ratio := float64(l.rungs), l.ratio
	lowest := guess / math.Pow(ratio, (rungs-1)/2)
	var factors, margins []float64 // In deviations, which makes them nearly linear in the factor.
	for range mostMoves {
		tried := make([]float64, l.rungs)
		for i := range tried {
			tried[i] = lowest * math.Pow(ratio, float64(i))
		}
		rates, err := c.ratesAt(simulation, trials, tried...)
		if err != nil {
			return 0, err
		}
		for i, factor := range tried {
			at, _ := slices.BinarySearch(factors, factor)
			factors, margins = slices.Insert(factors, at, factor), slices.Insert(margins, at, c.margin(rates[i]))
		}
		switch i := slices.IndexFunc(margins, func(m float64) bool { return m >= 0 }); i {
		case -1:
			lowest = factors[len(factors)-1] * ratio
		case 0:
			lowest = factors[0] / math.Pow(ratio, rungs)
		default:
			return factors[i-1] + (factors[i]-factors[i-1])*margins[i-1]/(margins[i-1]-margins[i]), nil
		}
	}
	if margins[0] >= 0 {
		return factors[0], nil
	}
	return math.Inf(1), nil
}

// margin returns how far P_D is above what is wanted. It is finite, and negative just when the case fails.
func (c checker) margin(scores *roc.Empirical) float64 {
	edge := 0.5 / float64(scores.Len(1))
	deviate := func(p float64) float64 { return -roc.InverseQ(edge + p*(1-2*edge)) }
	pd := scores.PCCAt(c.PFA).P
	return math.Copysign(max(math.Abs(deviate(pd)-deviate(c.PD)), 1e-9), pd-c.PD)
}

// ratesAt returns the scores of the first so many trials at each factor.
func (c checker) ratesAt(simulation *study.Simulation, trials int, factors ...float64) ([]*roc.Empirical, error) {
	scores, step := make([]glrt.Scores, len(factors)), simulation.Step()
	for from := 0; from < trials; from += step {
		err := c.lab.Turn(c.ctx, func() error {
			more, err := simulation.RunAt(c.ctx, from, min(from+step, trials), factors)
			for i, m := range more {
				scores[i] = glrt.Scores{append(scores[i][0], m[0]...), append(scores[i][1], m[1]...)}
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	rates := make([]*roc.Empirical, len(factors))
	for i, s := range scores {
		rates[i] = roc.NewEmpirical(s[0], s[1])
	}
	return rates, nil
}
