package detector

import (
	"math"

	"clutterlab/compute/tcrnet"
	"clutterlab/model/figure"
)

// Report is an evaluation in figures, for people and for JSON. What is not defined is null.
type Report struct {
	Model string `json:"model"`
	Summary
	AveragePrecision *float64      `json:"average_precision"`
	ByRange          []BandSummary `json:"by_range"`
	Curve            []Operating   `json:"curve"`
}

// Summary is the result on some frames.
type Summary struct {
	Frames  int         `json:"frames"`
	Targets int         `json:"targets"`
	Points  []Operating `json:"points"`
}

// BandSummary is the result on the frames from Near to Far metres, at the thresholds of the whole set
// and with the false alarms that those give here.
type BandSummary struct {
	Near float64 `json:"near"`
	Far  float64 `json:"far"`
	Summary
}

// Operating is the best Pd within an allowance of false alarms, and the threshold that gives it.
type Operating struct {
	PerFrame        float64    `json:"false_alarms_per_frame"`
	PerSquareDegree *float64   `json:"false_alarms_per_square_degree"`
	Pd              *float64   `json:"pd"`
	Interval        [2]float64 `json:"pd_interval"` // 95%, by resampling frames.
	Threshold       *float64   `json:"threshold"`
}

const rangeBands = 3

// Report sums up the evaluation of a named model at rates of false alarms a frame.
// A frame covers fov square degrees, or 0 if that is not known.
func (e *Evaluation) Report(model string, rates []float64, fov float64) Report {
	r := Report{Model: model, Summary: summarise(e.Curve, rates, fov), AveragePrecision: finite(e.Curve.AveragePrecision), ByRange: []BandSummary{}}
	thresholds := make([]float64, len(rates))
	for i, rate := range rates {
		thresholds[i] = e.Curve.At(rate).Threshold
	}
	for _, band := range e.ByRange(rangeBands) {
		s := Summary{Frames: band.Curve.Frames, Targets: band.Curve.Targets}
		for i, interval := range band.Curve.IntervalsAbove(thresholds) {
			p := band.Curve.Above(thresholds[i])
			p.Threshold = thresholds[i]
			s.Points = append(s.Points, operating(p, interval, fov))
		}
		r.ByRange = append(r.ByRange, BandSummary{band.Near, band.Far, s})
	}
	var steps []float64
	for i := -2 * curveSteps; i <= curveSteps; i++ {
		steps = append(steps, math.Pow(10, float64(i)/curveSteps))
	}
	r.Curve = summarise(e.Curve, steps, fov).Points
	return r
}

// curveSteps is the number of points in each decade of a report's curve, from 0.01 to 10 false alarms a frame.
const curveSteps = 20

func summarise(c *tcrnet.Curve, rates []float64, fov float64) Summary {
	s := Summary{Frames: c.Frames, Targets: c.Targets}
	for i, interval := range c.Intervals(rates) {
		p := c.At(rates[i])
		p.FalseAlarms = rates[i]
		s.Points = append(s.Points, operating(p, interval, fov))
	}
	return s
}

func operating(p tcrnet.Point, interval [2]float64, fov float64) Operating {
	return Operating{p.FalseAlarms, finite(p.FalseAlarms / fov), finite(p.Pd), interval, finite(p.Threshold)}
}

func finite(v float64) *float64 {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return nil
	}
	return &v
}

// Figure draws the curves of reports on sets with targets, against false alarms a square degree if the
// reports know them. Intervals stand at every half decade.
func Figure(reports ...Report) figure.Figure {
	f := figure.Figure{
		Title: "Detection against false alarms",
		X:     figure.Axis{Label: "False alarms a frame", Scale: figure.Log},
		Y:     figure.Axis{Label: "Pd", Max: 1},
	}
	for i, r := range reports {
		series := figure.Series{Name: r.Model, Colour: i}
		for j, o := range r.Curve {
			p := figure.Point{X: o.PerFrame, Y: *o.Pd}
			if o.PerSquareDegree != nil {
				p.X, f.X.Label = *o.PerSquareDegree, "False alarms a square degree"
			}
			if j%(curveSteps/2) == 0 {
				p.YInterval = o.Interval
			}
			series.Points = append(series.Points, p)
		}
		f.Series = append(f.Series, series)
	}
	return f
}
