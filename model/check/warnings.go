package check

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/cutout"
	"clutterlab/compute/grid"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/number"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

// Warning is something to know before trusting a verdict. It does not change the verdict.
type Warning struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

type warnings []Warning

func (w *warnings) add(kind, format string, args ...any) {
	*w = append(*w, Warning{kind, files.Printable(fmt.Sprintf(format, args...))})
}

func (c checker) warnings(r *Result) []Warning {
	w := warnings{}
	w.ofEvidence(r)
	w.ofUnits(r, c.clutterSample(r.Alone.Scenario.True))
	template, origin := r.Target.Template, r.Target.Origin
	if flat(template, origin) {
		w.add("flat", "The template is flat: nothing in it stands out from its background.")
		return w
	}
	if origin.Images == 1 {
		w.ofClipping(origin.First)
		w.ofEdge(origin)
	}
	if origin.Images == 1 && origin.Cutout && r.Real && !r.Alone.Scenario.Mismatched() {
		// Matched clutter adds 1 to β² for each pixel.
		if plain := math.Sqrt(float64(len(origin.First.Data))); r.Alone.Beta/r.Alone.Scenario.H[1].Contrast < plain {
			w.add("faint", "The crop is no stronger than a piece of clutter of its size (β about %.0f), so its own grain "+
				"may be what is detected. Several examples, or --class, average that away.", plain)
		}
	}
	w.ofPlace(template, origin, r.Alone.Scenario.Pose)
	return w
}

func (w *warnings) ofEvidence(r *Result) {
	if !r.Enough() {
		what, remedy := "trials", "Raise --trials"
		if r.Real && r.Run < r.Trials {
			what, remedy = "real patches", "Give more frames"
		}
		rate := "P_FA " + number.Exact(r.PFA)
		if 1-r.PD < r.PFA {
			rate = "P_D " + number.Exact(r.PD)
		}
		w.add("few-trials", "Too few %s to judge %s: there are %s, and it takes %s. The verdict is provisional. %s.",
			what, rate, number.Count(r.Run), number.Count(r.TrialsNeeded()), remedy)
	} else if k := r.Hardest; k.PD.Lo < r.PD && r.PD < k.PD.Hi {
		w.add("close", "A close call: the wanted P_D is within the error of the simulation.")
	}
	if s := r.Alone.Scenario; s.True == scenario.Plain().True {
		w.add("no-clutter", "No clutter was given, so it is white noise of σ 1 in the template's units. Give frames with --clutter.")
	}
}

// clutterSample returns how the first frame of clutter is stored, or nothing if clutter is not from frames.
func (c checker) clutterSample(clutter scenario.Clutter) (sample imagefile.Sample) {
	if clutter.Model != scenario.Frames || !scenario.IsFile(clutter.Path) || clutter.Sigma != 0 {
		return sample
	}
	if paths, err := imagefile.List(c.lab.Files, clutter.Path); err == nil {
		_ = imagefile.Each(c.lab.Files, paths[0], func(image imagefile.Image) error { // The survey has read it.
			sample = image.Sample
			return nil
		})
	}
	return sample
}

func (w *warnings) ofUnits(r *Result, clutter imagefile.Sample) {
	whole := func(s imagefile.Sample) bool { return s.Bits > 0 && !s.Float }
	own := r.Target.Origin.First.Sample
	differs := func(other imagefile.Sample) bool {
		return own.Bits > 0 && other.Bits > 0 && (own.Bits <= 8) != (other.Bits <= 8) && (whole(own) && whole(other) || own.Bits <= 8)
	}
	if differs(clutter) {
		w.add("bit-depth", "The template is %v but the clutter is %v, which is likely a mistake: values are never rescaled. "+
			"Save both in the same units, or give --contrast.", own, clutter)
	}
	if own.Bits == 0 && whole(clutter) && r.Contrast == 1 && !r.sets("h1.contrast") {
		w.add("bit-depth", "A built-in template peaks near 1, but the clutter is in %v counts. Give its height with --contrast.", clutter)
	}
	if i := slices.IndexFunc(r.Confusers, func(k Case) bool { return differs(k.origin.First.Sample) }); i >= 0 {
		w.add("bit-depth", "The template is %v but %s is %v, which is likely a mistake: values are never rescaled.",
			own, r.Confusers[i].Name, r.Confusers[i].origin.First.Sample)
	}
}

// flat allows for the rounding error that taking a background off leaves.
func flat(template grid.Grid, origin study.Origin) bool {
	spread := slices.Max(template.Data) - slices.Min(template.Data)
	return spread == 0 || origin.Cutout && spread < 1e-12*peak(origin.First.Grid)
}

func peak(g grid.Grid) float64 { return floats.Norm(g.Data, math.Inf(1)) }

// ofClipping looks for pixels piled up at the limit of their type, or on a plateau atop an image that is graded.
func (w *warnings) ofClipping(image imagefile.Image) {
	const fewest, plateau, graded = 4, 0.1, 32
	background := image.BorderLevel()
	low, high := image.Sample.Limits()
	levels := len(slices.Compact(slices.Sorted(slices.Values(image.Data))))
	for _, extreme := range []float64{slices.Max(image.Data), slices.Min(image.Data)} {
		height := extreme - background
		piled := floats.Count(func(v float64) bool { return v == extreme }, image.Data)
		body := floats.Count(func(v float64) bool { return (v-background)/height > 0.25 }, image.Data)
		stands := math.Abs(height) > 0.5*max(slices.Max(image.Data)-background, background-slices.Min(image.Data))
		if stands && piled >= fewest && (extreme == low || extreme == high || levels > graded && float64(piled) > plateau*float64(body)) {
			w.add("clipped", "The template looks clipped: %d pixels are at %.6g.", piled, extreme)
			return
		}
	}
}

// ofEdge looks for something as strong as the target along the edge of the image.
func (w *warnings) ofEdge(origin study.Origin) {
	const fewest, strong = 3, 0.35
	background := origin.First.BorderLevel()
	height := origin.First.Map(func(v float64) float64 { return math.Abs(v - background) })
	least := max(strong*peak(height), 5*height.BorderLevel())
	switch {
	case floats.Count(func(v float64) bool { return v > least }, height.Border()) < fewest:
	case origin.Cutout:
		w.add("cut", "The target, or something beside it, is cut by the crop's edge. A crop needs plain ground all round.")
	default:
		w.add("cut", "The target is cut by the chip's edge, and the cut counts as part of it. Leave it a margin, or crop its frame, as FILE[x,y,w,h].")
	}
}

// ofPlace says whether the target is off centre, is lost in turning, or looks the same when turned.
func (w *warnings) ofPlace(template grid.Grid, origin study.Origin, search scenario.Pose) {
	const visible, mostLost, leastTurn, alike = 0.25, 0.05, 30, 0.1
	smooth := template.Resample(grid.Box{Right: float64(template.W), Bottom: float64(template.H)}, template.H, template.W, 2)
	body := grid.Box{Left: math.Inf(1), Top: math.Inf(1), Right: math.Inf(-1), Bottom: math.Inf(-1)}
	least, length, lost := visible*peak(smooth), floats.Norm(template.Data, 2), 0.0
	for i, v := range template.Data {
		y, x := float64(i/template.W)-float64(template.H-1)/2, float64(i%template.W)-float64(template.W-1)/2
		if math.Abs(smooth.Data[i]) > least {
			body = grid.Box{Left: min(body.Left, x), Top: min(body.Top, y), Right: max(body.Right, x), Bottom: max(body.Bottom, y)}
		}
		if math.Hypot(y, x) > float64(min(template.H, template.W))/2 {
			lost += (v / length) * (v / length)
		}
	}
	size := max(body.Right-body.Left, body.Bottom-body.Top)
	if x, y := body.Centre(); origin.Images > 0 && math.Hypot(x, y) > max(2.5, size/5) {
		w.add("off-centre", "The target is off centre, by %+.0f rows and %+.0f columns, and so swings round the chip as it turns.", y, x)
	}
	if search.Rotations == 1 {
		return
	}
	if lost > mostLost && search.Rotations > 2 {
		w.add("corners", "%.0f%% of the template's energy is in the chip's corners, which turning cuts off. "+
			"If that is background, give the image as a crop, FILE[x,y,w,h]; if not, --set chip.size.", 100*lost)
	}
	if m := cutout.Nearest(template, template, leastTurn); m.Rest < alike {
		w.add("symmetric", "The template is symmetric: turned by %.0f° it looks the same, so its pose is ambiguous.", m.Degrees)
	}
}
