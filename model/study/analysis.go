package study

import (
	"cmp"
	"context"
	"fmt"

	"clutterlab/compute/clutter"
	"clutterlab/compute/glrt"
	"clutterlab/model/scenario"
)

// Analysis is what the formula says of a scenario, and the way to everything else about it. It never changes.
type Analysis struct {
	glrt.Prediction
	Chip    scenario.Size
	Targets [2]*Target
	Clutter glrt.Clutter
	Assumed clutter.Spectrum

	lab        *Lab
	scenario   scenario.Scenario
	detector   *glrt.Detector
	separation *glrt.Separation
	truth      glrt.Truth
}

type (
	detectorKey struct {
		targets                      [2]*Target
		components, rotations, shift int
		norm                         *shape
		cropped                      bool
	}
	separationKey struct {
		detector *glrt.Detector
		pose     scenario.TruePose
	}
	analysisKey struct {
		separation *glrt.Separation
		actual     *shape
		question   scenario.Scenario
	}
)

// Analyse returns the analysis of a scenario. Errors name the setting or file at fault.
func (l *Lab) Analyse(ctx context.Context, s scenario.Scenario) (*Analysis, error) {
	a := &Analysis{lab: l, scenario: s.Question(), truth: glrt.Truth{
		Pose:   glrt.Pose{Degrees: s.Pose.True.Degrees, DY: s.Pose.True.DY, DX: s.Pose.True.DX},
		Random: s.Pose.True.Random, Strength: s.Strength,
	}}
	if err := s.Check(); err != nil {
		return nil, err
	}
	if err := a.loadTargets(ctx); err != nil {
		return nil, err
	}
	actual, norm, err := a.loadClutter(ctx)
	if err != nil {
		return nil, err
	}
	if err := a.search(ctx, norm, actual.real != nil || norm.real != nil); err != nil {
		return nil, err
	}
	return memo(ctx, l.cache, analysisKey{a.separation, actual, a.scenario}, func() (*Analysis, int64, error) {
		a.Clutter = glrt.Clutter{True: actual.Scaled(actual.level(s.True.Sigma)), Level: norm.level(s.Norm().Sigma), Real: actual.real}
		a.lab = l.Watched(nil) // Others will share this analysis.
		a.Assumed = norm.Scaled(a.Clutter.Level)
		a.Prediction, err = a.separation.Predict(a.Clutter)
		return a, bytesOf(a.Assumed.Grid, a.Clutter.True.Grid), about(normKey(s), err)
	})
}

// Scenario returns what was analysed, without its threshold.
func (a *Analysis) Scenario() scenario.Scenario { return a.scenario }

func (a *Analysis) loadTargets(ctx context.Context) (err error) {
	s, l := a.scenario, a.lab
	var read [2]targetFiles
	if read, a.Chip, err = l.readTargets(ctx, s); err != nil {
		return err
	}
	if need := a.memory() + a.tableMemory(); need > l.limits.Memory {
		return fmt.Errorf("this scenario needs %s, past the limit of %s%s; lower pose.rotations, pose.shift, "+
			"signature.components or the chip size (%d×%d)", gibibytes(need), gibibytes(l.limits.Memory), l.setBy("--max-scenario"), a.Chip.H, a.Chip.W)
	}
	for i := range s.H {
		if a.Targets[i], err = l.target(ctx, s, i, read[i], a.Chip); err != nil {
			return err
		}
	}
	return nil
}

// shift returns how far the search goes. Shifts wrap round, so past half of the chip they only repeat.
func (a *Analysis) shift() int {
	const alwaysCheap = 8 // Up to here the search is as stated, and so is which of two equal poses is reported.
	return min(a.scenario.Pose.Shift, max(a.Chip.H/2, a.Chip.W/2, alwaysCheap))
}

func (a *Analysis) memory() int64 {
	return glrt.Memory(a.Chip.H, a.Chip.W, a.scenario.Pose.Rotations, a.shift(), a.scenario.Components) - glrt.TableBytes
}

// tableMemory is the most that a simulation keeps of its true poses and signatures.
func (a *Analysis) tableMemory() int64 {
	if a.truth.Random || a.truth.Strength != 0 {
		return glrt.TableBytes
	}
	return 0
}

// truthsSize estimates the bytes that a separation or a simulation adds to its detector: a few chips and a table
// of correlations for each true pose.
func (a *Analysis) truthsSize() int64 {
	s, poses := a.scenario, 1
	if s.Pose.True.Random {
		poses = s.Pose.Rotations
	}
	lags := 2*a.shift() + 1
	return min(16*int64(poses)*int64(2*a.Chip.H*a.Chip.W+lags*lags*s.Pose.Rotations*(s.Components+1)), a.memory())
}

// normKey returns the table whose settings define the detector's norm.
func normKey(s scenario.Scenario) string {
	if s.Mismatched() {
		return "clutter.assumed"
	}
	return "clutter.true"
}

func (a *Analysis) loadClutter(ctx context.Context) (actual, norm *shape, err error) {
	s := a.scenario
	on := stage{a.Chip, s.Scene}
	if actual, err = a.lab.shape(ctx, s.True, on); err == nil {
		err = about(cmp.Or(s.True.Path, s.True.Model), actual.CheckTrue())
	}
	if err != nil {
		return nil, nil, about("clutter.true", err)
	}
	if norm, err = a.lab.shape(ctx, s.Norm(), on); err == nil && norm.real == nil {
		err = about(cmp.Or(s.Norm().Path, s.Norm().Model), norm.CheckAssumed())
	}
	return actual, norm, about(normKey(s), err)
}

// search finds the nearest wrong poses. Of the clutter, it depends only on the shape of the detector's norm.
func (a *Analysis) search(ctx context.Context, norm *shape, cropped bool) (err error) {
	s := a.scenario
	key := detectorKey{a.Targets, s.Components, s.Pose.Rotations, a.shift(), norm, cropped}
	a.detector, err = memoInLane(ctx, a.lab, key, a.memory(), func() (*glrt.Detector, int64, error) {
		detector, err := glrt.NewDetector(ctx, glrt.Design{
			Targets: [2]glrt.Target{a.Targets[0].Target, a.Targets[1].Target}, Components: s.Components,
			Rotations: s.Pose.Rotations, Shift: key.shift, Shape: norm.Spectrum, Cropped: cropped,
		})
		return detector, a.memory(), err
	})
	if err != nil {
		return err
	}
	a.separation, err = memoInLane(ctx, a.lab, separationKey{a.detector, s.Pose.True}, a.truthsSize(), func() (*glrt.Separation, int64, error) {
		separation, err := a.detector.Separate(ctx, a.truth)
		return separation, a.truthsSize(), err
	})
	return err
}

// Explain returns why hypothesis h is as near to the other as it is.
func (a *Analysis) Explain(ctx context.Context, h int) (*glrt.Explanation, error) {
	type key struct {
		*Analysis
		h int
	}
	return memoInLane(ctx, a.lab, key{a, h}, a.truthsSize(), func() (*glrt.Explanation, int64, error) {
		e := a.separation.Explain(h, a.Clutter.Level)
		return &e, 4 * bytesOf(e.Truth), nil
	})
}
