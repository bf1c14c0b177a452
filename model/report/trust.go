package report

import (
	"fmt"
	"math"
	"strings"

	"clutterlab/compute/roc"
	"clutterlab/model/number"
)

// Trust is how far the formula's rates are from the real detector's.
type Trust struct {
	Level  TrustLevel
	Error  float64  // The largest difference in a probability.
	Causes []string // The likely ones, if it is off.
	// Far is the real P_FC where the formula gives farRate, if the far tail was estimated and differs from that.
	Far *roc.Rate
}

// TrustLevel grades the formula.
type TrustLevel int

// The grades.
const (
	Untested TrustLevel = iota
	Holds
	Rough
	Misleads
)

// Differences up to these are those of a formula that holds, and of one that is rough.
const HoldsWithin, RoughWithin = 0.02, 0.1

// samplingError is the difference that chance alone stays within, 19 times in 20, on both hypotheses
// (the Dvoretzky–Kiefer–Wolfowitz bound).
func samplingError(s *Sample) float64 {
	fewest := min(s.Len(0), s.Len(1))
	if fewest == 0 {
		fewest = max(s.Len(0), s.Len(1))
	}
	return math.Sqrt(math.Log(4/0.05) / float64(2*fewest))
}

// Evidence returns the scores that the formula is judged by: observed chips where there are any, or else the
// simulation. It is nil if there are neither.
func (r ROC) Evidence() *Sample {
	if observed := r.Own().Observed; observed != nil {
		return observed
	}
	return r.Own().Simulated
}

const farRate = 1e-6

// Trust judges the formula of the scenario's own detector.
func (r ROC) Trust() Trust {
	trust := r.trustInTheBulk()
	if r.Far != nil {
		const tolerated = 1.5
		if far := r.Far.PFC(r.Own().Analysis.Formula.Threshold(farRate)); far.Lo > tolerated*farRate || far.Hi < farRate/tolerated {
			trust.Far = &far
		}
	}
	return trust
}

func (r ROC) trustInTheBulk() Trust {
	evidence := r.Evidence()
	if evidence == nil {
		return Trust{}
	}
	switch chance := samplingError(evidence); {
	case evidence.Error > max(RoughWithin, chance):
		return Trust{Level: Misleads, Error: evidence.Error, Causes: r.causes(evidence)}
	case evidence.Error > max(HoldsWithin, chance):
		return Trust{Level: Rough, Error: evidence.Error, Causes: r.causes(evidence)}
	case chance > RoughWithin/2:
		return Trust{Error: evidence.Error}
	default:
		return Trust{Level: Holds, Error: evidence.Error}
	}
}

// causes lists the assumptions of the theorems that the scenario breaks. Where the same detector on Gaussian
// clutter is much nearer to the formula, the clutter comes first.
func (r ROC) causes(evidence *Sample) []string {
	var causes []string
	own, s := r.Own(), r.Scenario
	onGaussian := r.Gaussian
	if own.Analysis.Clutter.Real == nil {
		onGaussian = own.Simulated
	}
	if onGaussian != nil && evidence.Error > onGaussian.Error+samplingError(evidence) {
		if evidence == own.Observed {
			causes = append(causes, "chips unlike the model")
		} else {
			causes = append(causes, "clutter that is not Gaussian")
		}
		if onGaussian.Error <= HoldsWithin {
			return causes
		}
	}
	signatures := len(own.Analysis.Targets[0].Basis)+len(own.Analysis.Targets[1].Basis) > 0
	searches := s.Pose.Rotations > 1 || s.Pose.Shift > 0
	if !s.Pose.SearchesTruth() {
		causes = append(causes, "the true pose is not searched")
	}
	if r.Rivals > 0 {
		causes = append(causes, "many near poses")
	}
	if signatures && s.Components > 0 {
		causes = append(causes, "signature fit")
	}
	if signatures && s.Strength > 0 {
		causes = append(causes, "varying signatures")
	}
	if len(causes) == 0 && searches {
		causes = append(causes, "pose search")
	}
	return causes
}

// Lines returns the judgement in one line, in several lengths, longest first.
func (t Trust) Lines() []string {
	by := fmt.Sprintf("%.2f", math.Ceil(100*t.Error)/100)
	switch {
	case t.Level == Holds && t.Far != nil:
		return []string{
			fmt.Sprintf("The formula holds within %s, but not in the far tail: its P_FC of %s is really %s.", by, number.Exact(farRate), RateText(*t.Far)),
			fmt.Sprintf("Holds within %s, but its %s is really %s.", by, number.Exact(farRate), RateText(*t.Far)),
		}
	case t.Level == Untested:
		return []string{"Too few trials to judge the formula."}
	case t.Level == Holds:
		return []string{
			fmt.Sprintf("The formula holds here: it is within %s of the real detector.", by),
			fmt.Sprintf("The formula holds here, within %s.", by),
		}
	}
	verdict := map[TrustLevel]string{Rough: "The formula is only rough here", Misleads: "Do not trust the formula here"}[t.Level]
	if len(t.Causes) == 0 {
		return []string{fmt.Sprintf("%s: off by up to %s.", verdict, by)}
	}
	causes := strings.Join(t.Causes, ", ")
	return []string{
		fmt.Sprintf("%s: its rates are off by up to %s. Likely cause: %s.", verdict, by, causes),
		fmt.Sprintf("%s: off by up to %s (%s).", verdict, by, causes),
		fmt.Sprintf("The formula is off by up to %s: %s.", by, causes),
		fmt.Sprintf("Formula off by %s: %s.", by, causes),
		fmt.Sprintf("Formula off by %s: %s.", by, t.Causes[0]),
	}
}
