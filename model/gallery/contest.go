package gallery

import (
	"context"
	"errors"
	"math"

	"clutterlab/compute/grid"
	"clutterlab/compute/roc"
	"clutterlab/compute/scene"
	"clutterlab/compute/tcrnet"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

// Contest is the GLRT and a network, detecting one target on the same chips.
type Contest struct {
	GLRT, Network Entrant
	Done, Total   int
	Chips         [2]grid.Grid // The first trial: clutter alone, and with the target.
	// Zoom is how much the network enlarges each chip.
	Zoom float64
}

// Entrant is one detector's results.
type Entrant struct {
	*roc.Empirical
	Points []roc.Point
	Area   roc.Rate
}

// Detection returns the scenario of a contest: s's H₁ against clutter alone, on the paper's 40×80 chips.
func Detection(s scenario.Scenario) scenario.Scenario {
	s.H[0], s.Chip = scenario.Plain().H[0], scenario.Size{H: chipHeight, W: chipWidth}
	s.H[0].Template, s.H[1].Observed = scenario.None, ""
	return s.Question()
}

// trial is the scores of the GLRT and then of the network, under each hypothesis.
type trial [2][2]float64

// Compete runs so many trials of the Detection of a scenario, and reports the results so far. The network's score
// is its highest where the GLRT searches, or within a few pixels of there.
func Compete(ctx context.Context, lab *study.Lab, s scenario.Scenario, m *tcrnet.Model, trials int, report func(Contest)) error {
	if s.H[1].Template == scenario.None {
		return errors.New(`h1.template is "none", so there is no target to detect: choose one`)
	}
	analysis, err := lab.Analyse(ctx, Detection(s))
	if err != nil {
		return err
	}
	simulation, err := analysis.Simulation(ctx, study.Draws{})
	if err != nil {
		return err
	}
	metres := m.ReferenceRange // A template from a file is taken to be at the model's scale.
	if _, builtin := scenario.Builtin(s.H[1].Template); builtin {
		metres = rangeFor(m, scene.ChipSpan/chipHeight/scene.PixelAngle)
	}
	_, width, err := m.Size(chipHeight, chipWidth, metres)
	if err != nil {
		return err
	}
	c := Contest{
		Total: min(trials, simulation.Limit()), Zoom: float64(width) / chipWidth,
		Chips: [2]grid.Grid{simulation.Chip(0, 0), simulation.Chip(1, 0)},
	}
	type key struct {
		*study.Simulation
		model *tcrnet.Model
	}
	done, err := study.Shared(ctx, lab, key{simulation, m}, func() (*series[trial], int64, error) { return newSeries[trial](), 0, nil })
	if err != nil {
		return err
	}
	const slack, trialsPerTurn = 4, 8
	return done.follow(ctx, c.Total, func(from int) ([]trial, error) {
		more := make([]trial, min(trialsPerTurn, c.Total-from))
		return more, lab.Turn(ctx, func() error {
			scores, err := simulation.Run(ctx, from, from+len(more))
			for k := 0; k < 2*len(more) && err == nil; k++ {
				i, h := k/2, k%2
				more[i][0][h] = scores[h][i]
				more[i][1][h], err = central(ctx, m, simulation.Chip(h, from+i), metres, float64(s.Pose.Shift+slack))
			}
			return err
		})
	}, func(trials []trial) {
		c.Done, c.GLRT, c.Network = len(trials), entrant(trials, 0), entrant(trials, 1)
		report(c)
	})
}

// central returns a model's highest score within reach pixels of the middle of a chip, along each axis.
func central(ctx context.Context, m *tcrnet.Model, chip grid.Grid, metres, reach float64) (float64, error) {
	r, err := m.Respond(ctx, chip, metres)
	if err != nil {
		return 0, err
	}
	best := math.Inf(-1)
	for dy := -reach; dy <= reach; dy += min(r.StepY, 1) {
		for dx := -reach; dx <= reach; dx += min(r.StepX, 1) {
			best = max(best, r.At(float64(chip.W)/2+dx, float64(chip.H)/2+dy))
		}
	}
	return best, nil
}

func entrant(trials []trial, which int) Entrant {
	var scores [2][]float64
	for _, t := range trials {
		scores[0], scores[1] = append(scores[0], t[which][0]), append(scores[1], t[which][1])
	}
	const points = 200
	e := roc.NewEmpirical(scores[0], scores[1])
	return Entrant{e, e.Curve(points), e.AUC()}
}
