package command

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"clutterlab/compute/grid"
	"clutterlab/model/check"
	"clutterlab/model/files"
	"clutterlab/model/number"
	"clutterlab/model/report"
	"clutterlab/tui/canvas"
	"clutterlab/tui/console"
	"clutterlab/tui/picture"
)

// sheet prints a report in blocks, each as high as it needs to be.
type sheet struct {
	*console.Console
	width int
}

func (s sheet) block(rows int, draw func(canvas.Canvas)) {
	page := canvas.New(s.width, rows, s.Look())
	draw(page)
	s.Printf("%s\n", page)
}

// item prints wrapped text beside a label.
func (s sheet) item(label string, style canvas.Style, text string) {
	const indent = 10
	// A flag or a path must not break at a hyphen, so while the text is wrapped they are all non-breaking.
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		glued := strings.ReplaceAll(s.Look().Spell(files.Printable(paragraph)), "-", "\u2011")
		lines = append(lines, strings.Split(strings.ReplaceAll(ansi.Wrap(glued, s.width-indent, ""), "\u2011", "-"), "\n")...)
	}
	s.block(len(lines), func(c canvas.Canvas) {
		c.Text(0, 0, label, style)
		for y, line := range lines {
			c.Text(indent, y, line, canvas.Style{})
		}
	})
}

func printVerdict(c *console.Console, r *check.Result) {
	const leastWidth, usualWidth, mostWidth = 60, 80, 100
	s := sheet{c, min(max(cmp.Or(c.Width, usualWidth), leastWidth), mostWidth)}
	muted := canvas.Ink(canvas.Muted)
	s.pictures(r)
	s.Printf("\n")
	s.item("Template", muted, describeTemplate(r))
	s.item("Clutter", muted, describeClutter(r))
	search := r.Alone.Scenario.Pose
	s.item("Search", muted, fmt.Sprintf("%d angles and ±%d pixels, on chips of %d×%d", search.Rotations, search.Shift, r.Chip.H, r.Chip.W))
	s.Printf("\n")
	s.cases(r)
	s.Printf("\n")
	for _, warning := range r.Warnings {
		s.item("Warning", canvas.Bold(canvas.Warn), warning.Message)
	}
	if len(r.Warnings) > 0 {
		s.Printf("\n")
	}
	if r.Pass {
		s.item("PASS", canvas.Bold(canvas.Good), describeVerdict(r))
	} else {
		s.item("FAIL", canvas.Bold(canvas.Bad), describeVerdict(r))
	}
	s.item("Contrast", muted, describeContrast(r))
}

// pictures shows the template, how it looks in clutter, and the nearest confuser at its confusing pose.
func (s sheet) pictures(r *check.Result) {
	const mostSide = 24
	images, captions := []grid.Grid{r.Target.Template}, []string{"template"}
	if len(r.Confusers) > 0 {
		k := r.Confusers[0]
		images, captions = append(images, k.Pose.Apply(k.Other)), append(captions, "nearest, posed")
	}
	pictures := append(picture.Alike(images...), picture.New(r.InClutter))
	captions = append(captions, "in clutter")
	side := min((s.width-4)/3, mostSide)
	s.block(min((side*r.Chip.H/r.Chip.W+1)/2, side/2)+2, func(c canvas.Canvas) {
		for i, p := range pictures {
			p.Captioned(c.Sub(canvas.Rect{X: i * (side + 2), Y: 1, W: side, H: c.H - 1}), captions[i], canvas.Ink(canvas.Muted))
		}
	})
}

func (s sheet) cases(r *check.Result) {
	all := slices.SortedStableFunc(slices.Values(append(slices.Clone(r.Confusers), r.Alone)),
		func(a, b check.Case) int { return cmp.Compare(a.Beta, b.Beta) })
	rows := [][]string{{"  Against", "β", "its pose", "P_D at P_FA " + number.Exact(r.PFA)}}
	styles := []canvas.Style{canvas.Ink(canvas.Muted)}
	for _, k := range all {
		row := []string{"✓ " + against(k), number.Short(k.Beta), report.PoseText(k.Pose), fmt.Sprintf("%.3f (%.3f–%.3f)", k.PD.P, k.PD.Lo, k.PD.Hi)}
		style := canvas.Style{}
		if !k.Pass {
			row[0], style = "✗ "+against(k), canvas.Ink(canvas.Bad)
		}
		if k.Name == "" {
			row[2] = "–"
		}
		if k.PD.Lo == 0 && k.PD.P > 0.5 { // Too few patches place the threshold, as a note below says.
			row[3] = fmt.Sprintf("%.3f, provisional", k.PD.P)
		}
		if k.Copy {
			row[3] = "chance: a copy"
		}
		rows, styles = append(rows, row), append(styles, style)
	}
	s.block(len(rows), func(c canvas.Canvas) {
		const betaWidth, poseWidth, rateWidth = 9, 17, 20
		nameWidth := 0
		for _, row := range rows {
			nameWidth = min(max(nameWidth, c.Width(row[0])+2), c.W-betaWidth-poseWidth-rateWidth)
		}
		for y, row := range rows {
			c.Sub(canvas.Rect{Y: y, W: nameWidth - 1, H: 1}).Text(0, 0, shortened(row[0], nameWidth-2), styles[y])
			for i, x := range []int{0, betaWidth, betaWidth + poseWidth} {
				c.Text(nameWidth+x, y, row[i+1], styles[y])
			}
		}
	})
}

// shortened cuts a marked name at its start, since paths differ at their ends.
func shortened(marked string, width int) string {
	if runes := []rune(marked); len(runes) > width {
		return string(runes[:2]) + "…" + string(runes[len(runes)-width+3:])
	}
	return marked
}

func against(k check.Case) string { return cmp.Or(files.Printable(k.Name), "clutter alone") }

func describeTemplate(r *check.Result) string {
	origin, s := r.Target.Origin, r.Alone.Scenario
	text := files.Printable(r.Template)
	switch {
	case origin.Class != "":
		text += fmt.Sprintf(": the mean of %s of its %s %s boxes", number.Count(origin.Images), number.Count(origin.Boxes), origin.Class)
		if origin.Cut > 0 {
			text += fmt.Sprintf(" (%s cut by a frame's edge)", number.Count(origin.Cut))
		}
	case origin.Images > 1:
		text += fmt.Sprintf(": the mean of %s chips", number.Count(origin.Images))
	}
	if s.Components > 0 && len(r.Target.Basis) > 0 {
		text += fmt.Sprintf(", with %d components", s.Components)
	}
	if s.H[1].Contrast != 1 {
		text += ", " + factor(s.H[1].Contrast)
	}
	return text
}

func describeClutter(r *check.Result) string {
	clutter, trials := r.Alone.Scenario.True, "Gaussian fields"
	if r.Real {
		trials = "real patches"
	}
	return fmt.Sprintf("%s: %s %s, σ %s", cmp.Or(clutter.Path, clutter.Model), number.Count(r.Run), trials, number.Exact(number.Round(r.Deviation, 3)))
}

func describeVerdict(r *check.Result) string {
	wanted := fmt.Sprintf("P_D %s at P_FA %s", number.Exact(r.PD), number.Exact(r.PFA))
	var failed []string
	for _, k := range append([]check.Case{r.Alone}, r.Confusers...) {
		if !k.Pass {
			failed = append(failed, against(k))
		}
	}
	const mostNamed = 3
	text := "It meets " + wanted
	switch {
	case r.Hardest.Copy:
		return fmt.Sprintf("%s is the template itself, once turned by %s°.", r.Hardest.Name, number.Exact(r.Hardest.Pose.Degrees))
	case len(failed) > mostNamed:
		text = fmt.Sprintf("It misses %s against %s and %d more", wanted, strings.Join(failed[:mostNamed-1], ", "), len(failed)-mostNamed+1)
	case len(failed) > 0:
		text = fmt.Sprintf("It misses %s against %s", wanted, strings.Join(failed, ", "))
	}
	if !r.Enough() {
		text += ", as far as so few trials can tell"
	}
	return text + "."
}

func describeContrast(r *check.Result) string {
	if math.IsInf(r.Needed, 1) {
		return fmt.Sprintf("No contrast is enough against %s.", against(r.Hardest))
	}
	text := factor(r.Needed) + " would just meet it."
	if len(r.Confusers) > 0 {
		text = fmt.Sprintf("%s on every target would just meet it; the limit is %s.", factor(r.Needed), against(r.Hardest))
	}
	if given := r.Contrast; given != 1 {
		text += " That is --contrast " + number.Exact(number.Round(given*r.Needed, 3)) + "."
	}
	switch loss := 20 * math.Log10(r.Euclidean/r.Needed); {
	case r.AssumesWhite():
		return text + "\nA Euclidean matched filter loses nothing: it is this detector."
	case math.IsInf(loss, 1):
		return text + "\nA Euclidean matched filter would meet it at no contrast."
	case loss < 0:
		return fmt.Sprintf("%s\nA Euclidean matched filter would need %s, and so gain %.1f dB.", text, factor(r.Euclidean), -loss)
	default:
		return fmt.Sprintf("%s\nA Euclidean matched filter would need %s, and so lose %.1f dB.", text, factor(r.Euclidean), loss)
	}
}

func factor(v float64) string { return "×" + number.Exact(number.Round(v, 3)) }
