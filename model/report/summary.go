package report

import (
	"clutterlab/compute/glrt"
	"clutterlab/compute/roc"
)

// Summary is a report's numbers, as roc --json prints them.
type Summary struct {
	Beta0  float64 `json:"beta0"`
	Beta1  float64 `json:"beta1"`
	Gamma0 float64 `json:"gamma0"`
	Gamma1 float64 `json:"gamma1"`
	G01    Pose    `json:"g01"`
	G10    Pose    `json:"g10"`
	AUC    float64 `json:"auc"`
	// Trials is how many were run: with real clutter, no more than there are patches.
	Trials       int      `json:"trials"`
	SimulatedAUC *float64 `json:"simulated_auc,omitempty"`
	ObservedAUC  *float64 `json:"observed_auc,omitempty"`
	FormulaError *float64 `json:"formula_error,omitempty"`
	Points       []Point  `json:"points"`
}

// Pose is a pose in JSON.
type Pose struct {
	Degrees float64 `json:"degrees"`
	DY      int     `json:"dy"`
	DX      int     `json:"dx"`
}

// PoseOf returns a pose for JSON.
func PoseOf(p glrt.Pose) Pose { return Pose(p) }

// Point is the rates at one threshold: the formula's, and those of each set of scores that there is.
type Point struct {
	Mu        float64 `json:"mu"`
	PFC       float64 `json:"p_fc"`
	PCC       float64 `json:"p_cc"`
	Simulated *Rates  `json:"simulated,omitempty"`
	Gaussian  *Rates  `json:"gaussian,omitempty"`
	Observed  *Rates  `json:"observed,omitempty"`
}

// Rates is a measured pair of rates with their 95% intervals. A rate with no scores behind it is null.
type Rates struct {
	PFC         *float64   `json:"p_fc"`
	PCC         *float64   `json:"p_cc"`
	PFCInterval [2]float64 `json:"p_fc_interval"`
	PCCInterval [2]float64 `json:"p_cc_interval"`
}

// Text returns each rate with its interval.
func (r Rates) Text() (pfc, pcc string) {
	text := func(p *float64, interval [2]float64) string {
		if p == nil {
			return "–"
		}
		rate := roc.Rate{P: *p, Lo: interval[0], Hi: interval[1]}
		return RateText(rate) + " (" + IntervalText(rate) + ")"
	}
	return text(r.PFC, r.PFCInterval), text(r.PCC, r.PCCInterval)
}

// Summary returns the numbers of the scenario's own detector, with its rates at some finite thresholds.
func (r ROC) Summary(thresholds []float64) Summary {
	own := r.Own()
	a := own.Analysis
	s := Summary{
		Beta0: a.Beta[0], Beta1: a.Beta[1], Gamma0: a.Gamma[0], Gamma1: a.Gamma[1],
		G01: PoseOf(a.Nearest[0]), G10: PoseOf(a.Nearest[1]), AUC: own.AUC,
	}
	if own.Simulated != nil {
		s.Trials, s.SimulatedAUC = own.Simulated.Len(0), &own.Simulated.Area.P
	}
	if own.Observed != nil && own.Observed.Len(0) > 0 && own.Observed.Len(1) > 0 {
		s.ObservedAUC = &own.Observed.Area.P
	}
	if evidence := r.Evidence(); evidence != nil {
		s.FormulaError = &evidence.Error
	}
	// The far tail is of Gaussian clutter, and so never stands for real patches.
	simulatedTail, gaussianTail := r.Far, r.Far
	if r.Gaussian != nil {
		simulatedTail = nil
	}
	for _, mu := range thresholds {
		s.Points = append(s.Points, Point{
			Mu: mu, PFC: a.Formula.PFC(mu), PCC: a.Formula.PCC(mu),
			Simulated: own.Simulated.rates(mu, simulatedTail), Gaussian: r.Gaussian.rates(mu, gaussianTail),
			Observed: own.Observed.rates(mu, nil),
		})
	}
	return s
}

func (s *Sample) rates(mu float64, tail *roc.Tail) *Rates {
	if s == nil {
		return nil
	}
	pfc, pcc := s.PFC(mu), s.PCC(mu)
	if tail != nil {
		pfc = tail.PFC(mu)
	}
	rates := &Rates{PFCInterval: [2]float64{pfc.Lo, pfc.Hi}, PCCInterval: [2]float64{pcc.Lo, pcc.Hi}}
	if s.Len(0) > 0 {
		rates.PFC = &pfc.P
	}
	if s.Len(1) > 0 {
		rates.PCC = &pcc.P
	}
	return rates
}
