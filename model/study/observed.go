package study

import (
	"context"
	"fmt"

	"clutterlab/compute/grid"
	"clutterlab/compute/roc"
)

// Observed returns the ROC of the scenario's observed chips, or nil if it has none.
func (a *Analysis) Observed(ctx context.Context) (*roc.Empirical, error) {
	h := a.scenario.H
	if h[0].Observed == "" && h[1].Observed == "" {
		return nil, nil
	}
	type key struct {
		*Analysis
		sources [2]source
	}
	sources := [2]source{a.lab.source(h[0].Observed), a.lab.source(h[1].Observed)}
	return memo(ctx, a.lab.cache, key{a, sources}, func() (*roc.Empirical, int64, error) {
		var scores [2][]float64
		for i := range scores {
			chips, err := a.ObservedChips(ctx, i)
			if err == nil && len(chips) > 0 {
				scores[i], err = inLane(ctx, a.lab, bytesOf(chips...), func() ([]float64, error) {
					return a.detector.Score(ctx, chips, a.Clutter.Level)
				})
			}
			if err != nil {
				return nil, 0, err
			}
		}
		return roc.NewEmpirical(scores[0], scores[1]), 8 * int64(len(scores[0])+len(scores[1])), nil
	})
}

// ObservedChips returns the chips known to be of hypothesis i, less their background. Larger ones are cut to the chip.
func (a *Analysis) ObservedChips(ctx context.Context, i int) ([]grid.Grid, error) {
	h, setting := a.scenario.H[i], fmt.Sprintf("h%d.observed", i)
	read, err := a.lab.read(ctx, setting, h.Observed)
	if err != nil || h.Observed == "" {
		return nil, err
	}
	if read == nil {
		type key struct {
			targetKey
			batch
		}
		on := stage{a.Chip, a.scenario.Scene}
		need := on.size(on.count(observedChips[i]))
		return memoInLane(ctx, a.lab, key{targetKey{Hypothesis: h, stage: on}, observedChips[i]}, need, func() ([]grid.Grid, int64, error) {
			chips, err := on.chips(ctx, h, h.Observed, observedChips[i])
			return chips, bytesOf(chips...), about(setting, err)
		})
	}
	for _, image := range read.images {
		if image.H < a.Chip.H || image.W < a.Chip.W {
			return nil, fmt.Errorf("%s: %s has a chip of %d×%d, smaller than the scenario's %d×%d",
				setting, h.Observed, image.H, image.W, a.Chip.H, a.Chip.W)
		}
	}
	return allOnChip(read.images, h.Background, a.Chip), nil
}
