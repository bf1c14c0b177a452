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
	// Far is the real P_FC where the formula gives the small rate Promised, if it is known to differ.
	Far      *roc.Rate
	Promised float64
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
const (
	HoldsWithin = 0.02
	RoughWithin = 0.1
)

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

// Trust judges the formula of the scenario's own detector.
func (r ROC) Trust() Trust {
	trust := r.trustInTheBulk()
	compare := func(promised float64, measure func(mu float64) roc.Rate) {
		const tolerated = 1.5
		if far := measure(r.Own().Analysis.Formula.Threshold(promised)); far.Lo > tolerated*promised || far.Hi < promised/tolerated {
			trust.Far, trust.Promised = &far, promised
		}
	}
	if evidence := r.Evidence(); evidence != nil && evidence.Len(0) > 0 {
		compare(1e-3, evidence.PFC)
	}
	if r.Far != nil && r.Gaussian == nil {
		compare(1e-6, r.Far.PFC)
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

// causes lists what the formula's error is put down to. The clutter is blamed where the same detector does much
// better on Gaussian fields, and the search where it does much better without one.
func (r ROC) causes(evidence *Sample) []string {
	var causes []string
	own, s := r.Own(), r.Scenario
	modelled := r.modelled()
	switch {
	case modelled == nil:
		modelled = evidence
	case evidence == own.Observed && evidence.Error > modelled.Error+samplingError(evidence):
		causes = append(causes, "chips unlike the model")
	case r.Gaussian != nil && (evidence.Error > modelled.Error+samplingError(evidence) || r.heavyTailed()):
		causes = append(causes, "clutter that is not Gaussian")
	}
	if causes != nil && modelled.Error <= HoldsWithin {
		return causes
	}
	unsearched, searched := modelled.Error, s.Pose.Rotations > 1 || s.Pose.Shift > 0
	if r.unsearched != nil {
		unsearched = r.unsearched.Error
	}
	switch {
	case !s.Pose.SearchesTruth():
		causes = append(causes, "the true pose is not searched")
	case searched && (r.unsearched == nil || unsearched < modelled.Error-HoldsWithin):
		causes = append(causes, "many near poses")
	}
	if !own.hasSignatures() || unsearched < modelled.Error/3 {
		return causes
	}
	if s.Strength > 0 {
		causes = append(causes, "varying signatures")
	}
	if s.Components > 0 {
		causes = append(causes, "signature fit")
	}
	return causes
}

// modelled returns the simulation on Gaussian clutter, or nil.
func (r ROC) modelled() *Sample {
	if r.Own().Analysis.Clutter.Real != nil {
		return r.Gaussian
	}
	return r.Own().Simulated
}

func (t Trace) hasSignatures() bool {
	return len(t.Analysis.Targets[0].Basis)+len(t.Analysis.Targets[1].Basis) > 0
}

// heavyTailed reports whether real patches clearly give more of the rare false alarms than Gaussian fields do.
func (r ROC) heavyTailed() bool {
	const rare = 1e-3
	patches := r.Own().Simulated
	return patches != nil && patches.PFC(r.Gaussian.Threshold(rare)).Lo > 2*rare
}

// Lines returns the judgement in one line, in several lengths, longest first.
func (t Trust) Lines() []string {
	by := fmt.Sprintf("%.2f", math.Ceil(100*t.Error)/100)
	switch {
	case t.Level == Holds && t.Far != nil:
		return []string{
			fmt.Sprintf("The formula holds within %s, but not in the tail: its P_FC of %s is really %s.", by, number.Exact(t.Promised), RateText(*t.Far)),
			fmt.Sprintf("Holds within %s, but its %s is really %s.", by, number.Exact(t.Promised), RateText(*t.Far)),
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
