package check

import (
	"math"

	"clutterlab/model/files"
	"clutterlab/model/report"
)

// Summary is a result as check --json prints it. A factor that does not exist is null.
type Summary struct {
	Pass bool `json:"pass"`
	// PD is the least over clutter and the confusers, at PFA.
	PD              float64       `json:"pd"`
	PFA             float64       `json:"pfa"`
	PDWanted        float64       `json:"pd_wanted"`
	ContrastNeeded  *float64      `json:"contrast_needed"`
	EuclideanNeeded *float64      `json:"euclidean_contrast_needed"`
	Clutter         CaseSummary   `json:"clutter"`
	Confusers       []CaseSummary `json:"confusers"`
	Chip            [2]int        `json:"chip"`
	Trials          int           `json:"trials"`
	RealPatches     bool          `json:"real_patches"`
	EnoughTrials    bool          `json:"enough_trials"`
	Warnings        []Warning     `json:"warnings"`
}

// CaseSummary is one case in JSON.
type CaseSummary struct {
	Name       string       `json:"name,omitempty"`
	Beta       float64      `json:"beta"`
	Pose       *report.Pose `json:"pose,omitempty"`
	PD         float64      `json:"pd"`
	PDInterval [2]float64   `json:"pd_interval"`
	Pass       bool         `json:"pass"`
	Copy       bool         `json:"copy,omitempty"`
}

// Summary returns the result's numbers.
func (r *Result) Summary() Summary {
	finite := func(v float64) *float64 {
		if math.IsInf(v, 0) {
			return nil
		}
		return &v
	}
	s := Summary{
		Pass: r.Pass, PD: r.Alone.PD.P, PFA: r.PFA, PDWanted: r.PD, ContrastNeeded: finite(r.Needed), EuclideanNeeded: finite(r.Euclidean),
		Clutter: r.Alone.summary(), Confusers: []CaseSummary{}, Chip: [2]int{r.Chip.H, r.Chip.W},
		Trials: r.Run, RealPatches: r.Real, EnoughTrials: r.Enough(), Warnings: r.Warnings,
	}
	for _, k := range r.Confusers {
		s.PD, s.Confusers = min(s.PD, k.PD.P), append(s.Confusers, k.summary())
	}
	return s
}

func (k Case) summary() CaseSummary {
	s := CaseSummary{Name: files.Printable(k.Name), Beta: k.Beta, PD: k.PD.P, PDInterval: [2]float64{k.PD.Lo, k.PD.Hi}, Pass: k.Pass, Copy: k.Copy}
	if k.Name != "" {
		s.Pose = new(report.PoseOf(k.Pose))
	}
	return s
}
