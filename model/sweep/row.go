package sweep

import (
	"cmp"
	"math"

	"clutterlab/compute/roc"
	"clutterlab/model/number"
	"clutterlab/model/study"
)

// Measure is one number that is read off a row.
type Measure int

// The measures, in the order of MeasureNames. The rates come first.
const (
	PCC    Measure = iota // P_CC at the plan's fixed P_FC.
	AUC                   // The area under the ROC.
	Hits                  // P_CC at the scenario's threshold.
	Alarms                // P_FC at the scenario's threshold.
	Beta                  // β₀, which is exact, and so is never simulated.
)

// MeasureNames names the measures as they are typed.
var MeasureNames = []string{"pcc", "auc", "hits", "alarms", "beta"}

// Name returns the measure as it is shown.
func (m Measure) Name() string {
	return []string{"P_CC", "AUC", "P_CC at μ", "P_FC at μ", "β₀"}[m]
}

// Label returns the name in full, given the fixed P_FC.
func (m Measure) Label(pfc float64) string {
	if m == PCC {
		return "P_CC at P_FC " + number.Exact(pfc)
	}
	return m.Name()
}

// Text returns a value of the measure.
func (m Measure) Text(v float64) string {
	if m == Beta {
		return number.Short(v)
	}
	return number.Probability(v)
}

// Row is the results at one point.
type Row struct {
	Index       int
	Point       [2]float64
	Beta, Gamma [2]float64
	Formula     [Beta]float64 // By Measure.
	// Simulated and Observed are nil where there are no such scores.
	Simulated, Observed *Counted
}

// Counted is the rates of the real detector on some scores.
type Counted struct {
	Trials int
	// Rates are by Measure. That at the fixed P_FC is NaN if the trials are too few to hold one false alarm.
	Rates [Beta]roc.Rate
}

var unknown = roc.Rate{P: math.NaN(), Lo: math.NaN(), Hi: math.NaN()}

func predicted(a *study.Analysis, pfc, mu float64) Row {
	f := a.Formula
	return Row{Beta: a.Beta, Gamma: a.Gamma, Formula: [Beta]float64{
		PCC: f.PCC(f.Threshold(pfc)), AUC: f.AUC(), Hits: f.PCC(mu), Alarms: f.PFC(mu),
	}}
}

func count(scores *roc.Empirical, pfc, mu float64) *Counted {
	c := &Counted{Trials: scores.Len(0), Rates: [Beta]roc.Rate{
		PCC: scores.PCCAt(pfc), AUC: scores.AUC(), Hits: scores.PCC(mu), Alarms: scores.PFC(mu),
	}}
	if float64(c.Trials) < 1/pfc {
		c.Rates[PCC] = unknown
	}
	return c
}

// Source is where a value comes from.
type Source int

// The sources. The Real detector is judged on observed chips where there are any, and else on the simulation.
const (
	Formula Source = iota
	Real
)

// Value returns a measure, or NaN if the row lacks it. The formula's interval has no width.
func (r Row) Value(m Measure, source Source) roc.Rate {
	exactly := func(v float64) roc.Rate { return roc.Rate{P: v, Lo: v, Hi: v} }
	switch {
	case source == Formula && m == Beta:
		return exactly(r.Beta[0])
	case source == Formula:
		return exactly(r.Formula[m])
	case m == Beta || r.Simulated == nil:
		return unknown
	default:
		return r.Evidence().Rates[m]
	}
}

// Evidence returns the rates that the Real detector is judged by, or nil.
func (r Row) Evidence() *Counted { return cmp.Or(r.Observed, r.Simulated) }
