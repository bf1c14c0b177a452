package command

import (
	"fmt"
	"strings"

	"clutterlab/model/files"
	"clutterlab/model/number"
	"clutterlab/model/sweep"
	"clutterlab/tui/canvas"
	"clutterlab/tui/console"
	"clutterlab/tui/plot"
)

// printed returns how rows go to standard output: as CSV on request, as a table if nothing else keeps them,
// or not at all.
func (cmd *sweepCommand) printed(c *console.Console, sheet *sweep.Sheet) (header string, line func(sweep.Row) string) {
	switch {
	case cmd.Print == "csv":
		return sheet.Header(), sheet.Line
	case cmd.Print != "" || cmd.JSON || isCSV(cmd.Out):
		return "", nil
	}
	look := c.Look()
	layout := func(cells []string) string {
		var out strings.Builder
		for _, cell := range cells {
			fmt.Fprintf(&out, "%14s ", look.Spell(cell))
		}
		return strings.TrimRight(out.String(), " ") + "\n"
	}
	return look.Spell(sheet.Measure.Label(sheet.PFC)) + "\n" + layout(sheet.Headings()), func(row sweep.Row) string {
		sheet.Put(row)
		return layout(sheet.Cells(row.Index))
	}
}

// conclude prints the plot, the solutions and the verdict on the formula.
func (cmd *sweepCommand) conclude(c *console.Console, sheet *sweep.Sheet, rows int) error {
	if cmd.JSON {
		return c.JSON(solutionsJSON(sheet))
	}
	out, look := c.Out, c.Look()
	if cmd.Print != "" {
		out = c.Err
	}
	line := func(format string, args ...any) {
		_, _ = fmt.Fprintln(out, look.Spell(fmt.Sprintf(format, args...)))
	}
	whole := rows == sheet.Len()
	if c.Width > 0 && cmd.Print == "" && whole {
		const mostColumns, height = 78, 16
		page := canvas.New(min(c.Width, mostColumns), height, look)
		if sheet.IsMap() {
			plot.DrawMap(page, sheet.Figure(), nil)
		} else {
			plot.Draw(page, sheet.Figure())
		}
		c.Printf("\n%s\n\n", page)
	}
	if cmd.Solve != nil {
		line("Wanted: %s", sheet.Goal())
		for j := range sheet.Axes[1].Len() {
			if y := sheet.Axes[1]; y.Setting != nil {
				line("  %s", y.Text(y.Value(j)))
			}
			for _, source := range sheet.Sources() {
				line("    %-13s %s", sheet.SourceName(source), sheet.Texts(sheet.Solutions[source][j])[0])
			}
		}
	}
	if verdict, _ := sheet.Verdict(); cmd.Print == "" && rows > 0 {
		line("%s", verdict[0])
	}
	if isCSV(cmd.Out) && cmd.Print == "" {
		line("Rows in %s: %s.", files.Printable(cmd.Out), number.Count(rows))
	}
	return nil
}

// solutionJSON is a solution for scripts. What its outcome does not have is null.
type solutionJSON struct {
	Source    string        `json:"source"`
	Second    *float64      `json:"second,omitempty"`
	Outcome   sweep.Outcome `json:"outcome"`
	Value     *float64      `json:"value"`
	Interval  *[2]float64   `json:"interval"`
	Met       string        `json:"met,omitempty"`
	Measure   *float64      `json:"measure"`
	Crossings int           `json:"crossings"`
}

func solutionsJSON(sheet *sweep.Sheet) map[string]any {
	var all []solutionJSON
	for _, source := range sheet.Sources() {
		for _, s := range sheet.Solutions[source] {
			one := solutionJSON{Source: sheet.SourceName(source), Outcome: s.Outcome, Crossings: s.Crossings}
			if len(sheet.Varied()) == 2 {
				one.Second = &s.Point[1]
			}
			if s.Outcome != sweep.Unknown {
				one.Measure = &s.Value
			}
			if s.Found() {
				one.Value, one.Met = &s.Point[0], map[bool]string{true: "below", false: "above"}[s.Below]
			}
			if s.Found() && source == sweep.Real {
				one.Interval = &s.Interval
			}
			all = append(all, one)
		}
	}
	return map[string]any{"key": sheet.Axes[0].Setting.Key, "wanted": sheet.Wanted, "solutions": all}
}
