package tcr

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"clutterlab/compute/roc"
	"clutterlab/compute/tcrnet"
	"clutterlab/model/detector"
	"clutterlab/model/figure/export"
	"clutterlab/model/files"
	"clutterlab/model/report"
	"clutterlab/model/weights"
	"clutterlab/tui/console"
)

type evalCommand struct {
	Operands []string  `arg:"" name:"model-and-dir" help:"One or more models, and then a folder of labelled frames."`
	Class    []string  `placeholder:"NAME" help:"The class or classes that are targets (each model's own)."`
	Ignore   []string  `placeholder:"NAME" help:"Classes that are neither target nor clutter (each model's own)."`
	At       []float64 `default:"0.1,1,5" placeholder:"RATE" help:"False alarms a frame at which to give Pd (${default})."`
	FOV      string    `placeholder:"WxH" help:"The field of view in degrees, to count false alarms a square degree."`
	Range    *float64  `placeholder:"M" help:"The range of every frame in metres (from ranges.csv)."`
	Radius   *float64  `placeholder:"PIXELS" help:"How near to a target's centre a hit must lie (20)."`
	JSON     bool      `help:"Print JSON, with the whole curve."`
	Out      string    `placeholder:"FILE" help:"Write the curves as .png, .svg, .pdf or .csv."`
}

func (evalCommand) Help() string {
	return "Intervals are 95%, from resampling whole frames.\n\n" + examples(
		"eval builtin:synthetic far --fov 3.4x2.6", "eval tcrnet.safetensors mse.safetensors far --out curves.pdf")
}

func (e *evalCommand) Run(c *console.Console) error {
	radius, err := positive("--radius", e.Radius)
	fov, fovErr := parseFOV(e.FOV)
	if err := cmp.Or(e.check(), err, fovErr); err != nil {
		return err
	}
	names, dir := e.Operands[:len(e.Operands)-1], e.Operands[len(e.Operands)-1]
	models, sets := make([]*tcrnet.Model, len(names)), make([]detector.Set, len(names))
	for i, name := range names {
		if models[i], sets[i], err = e.load(c, name, dir); err != nil {
			return err
		}
	}
	var reports []detector.Report
	progress := c.Progress()
	for i, name := range names {
		evaluation, err := detector.Evaluate(c.Context, c.Files, models[i], sets[i].Frames, cmp.Or(radius, tcrnet.HitRadius), func(done int) {
			progress.Report(files.Printable(name), done, len(sets[i].Frames), "")
		})
		progress.Clear()
		if err != nil {
			return err
		}
		reports = append(reports, evaluation.Report(name, e.At, fov))
	}
	if e.Out != "" {
		if err := export.Write(e.Out, detector.Figure(reports...)); err != nil {
			return err
		}
	}
	if e.JSON {
		return c.JSON(map[string]any{"models": reports, "unlabelled_frames": sets[0].Unlabelled})
	}
	noteUnlabelled(c, sets[0])
	return printReports(c, reports)
}

func (e *evalCommand) check() error {
	switch {
	case len(e.Operands) < 2:
		return errors.New("name a model and then a folder, as in: clutterlab tcr eval builtin:synthetic frames")
	case len(e.At) == 0 || slices.ContainsFunc(e.At, func(rate float64) bool { return !(rate >= 0) || math.IsInf(rate, 0) }):
		return fmt.Errorf("--at must be rates of 0 or more, such as 0.1,1, got %v", e.At)
	case e.Out != "":
		return export.Check(e.Out)
	}
	return nil
}

// parseFOV returns the square degrees of a field of view, or 0 for "".
func parseFOV(text string) (float64, error) {
	if text == "" {
		return 0, nil
	}
	across, down, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x", " ", "").Replace(text), "x")
	w, _ := strconv.ParseFloat(across, 64) // A failure gives 0 or Inf.
	h, _ := strconv.ParseFloat(down, 64)
	if !(min(w, h) > 0 && max(w, h) <= 360) {
		return 0, fmt.Errorf("--fov must be two angles in degrees, such as 3.4x2.6, got %q", text)
	}
	return w * h, nil
}

// load returns a model, and the frames of dir with the targets that it is to find.
func (e *evalCommand) load(c *console.Console, name, dir string) (model *tcrnet.Model, set detector.Set, err error) {
	if model, err = weights.Load(c.Files, name); err != nil {
		return nil, set, err
	}
	metres, err := RangeFor(model, name, e.Range)
	if err != nil {
		return nil, set, err
	}
	classes, ignore := model.Classes, model.Ignore
	if e.Class != nil {
		classes = e.Class
	}
	if e.Ignore != nil {
		ignore = e.Ignore
	}
	set, err = detector.ReadSet(c.Files, dir, classes, ignore)
	for i, frame := range set.Frames {
		set.Frames[i].Range = cmp.Or(metres, frame.Range)
	}
	return model, set, err
}

// printReports writes a table for each model: Pd at each rate, over all frames and by range.
func printReports(c *console.Console, reports []detector.Report) error {
	table := tabwriter.NewWriter(c.Out, 0, 0, 2, ' ', 0)
	row := func(label string, points []detector.Operating, cell func(detector.Operating) string) {
		cells := []string{label}
		for _, p := range points {
			cells = append(cells, cell(p))
		}
		_, _ = fmt.Fprintln(table, c.Look().Spell(strings.Join(cells, "\t"))) // Flush reports a failure.
	}
	pd := func(p detector.Operating) string {
		if p.Pd == nil {
			return "no targets"
		}
		rate := roc.Rate{P: *p.Pd, Lo: p.Interval[0], Hi: p.Interval[1]}
		return fmt.Sprintf("%-6s %s", report.RateText(rate), report.IntervalText(rate))
	}
	for i, r := range reports {
		if i > 0 {
			c.Printf("\n")
		}
		c.Printf("%s: %s in %s, average precision %.3f\n",
			files.Printable(r.Model), counted(r.Targets, "target"), counted(r.Frames, "frame"), *r.AveragePrecision)
		row("False alarms/frame", r.Points, func(p detector.Operating) string { return fmt.Sprintf("%g", p.PerFrame) })
		if r.Points[0].PerSquareDegree != nil {
			row("  /square degree", r.Points, func(p detector.Operating) string { return fmt.Sprintf("%.3g", *p.PerSquareDegree) })
		}
		row("Threshold", r.Points, func(p detector.Operating) string {
			if p.Threshold == nil {
				return "none"
			}
			return fmt.Sprintf("%.4g", *p.Threshold)
		})
		row("Pd, 95% interval", r.Points, pd)
		for _, band := range r.ByRange {
			row(fmt.Sprintf("  %.0f–%.0f m", band.Near, band.Far), band.Points, pd)
		}
		if err := table.Flush(); err != nil {
			return err
		}
	}
	return nil
}
