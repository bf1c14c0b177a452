package sweepscreen

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"clutterlab/model/figure"
	"clutterlab/model/number"
	"clutterlab/model/report"
	"clutterlab/model/sweep"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
	"clutterlab/tui/plot"
)

// sheet returns what is known of a measure. While the formula's rows are those of an earlier question, it has
// them alone.
func (s *Screen) sheet(m sweep.Measure) *sweep.Sheet {
	if old := s.rows[sweep.Formula].Value; s.stale() {
		sheet := sweep.NewSheet(old.plan, m)
		sheet.Put(old.done...)
		return sheet
	}
	plan := s.plan()
	if s.believed() == sweep.Formula && s.done(sweep.Real) == nil { // No trials are on their way.
		plan.Trials = 0
	}
	sheet := sweep.NewSheet(plan, m)
	sheet.Put(slices.Concat(s.done(sweep.Formula), s.done(sweep.Real))...)
	if m == s.measure() {
		sheet.Wanted = s.desk.Get(s.wanted())
		for _, source := range s.sources() {
			sheet.Solutions[source] = s.solutions(source)
		}
	}
	return sheet
}

func (s *Screen) stale() bool { return s.done(sweep.Formula) == nil }

// Panels puts the settings on the left, and the plot over its solution on the right. With more room come the
// numbers, and the other measures.
func (s *Screen) Panels(area canvas.Rect) []desk.Panel {
	if s.stale() && (s.rows[sweep.Formula].Value.done == nil || s.err() != nil) {
		return desk.Waiting(area, "Sweep", s.err())
	}
	const shortScreen, tallScreen, wideScreen, tableWidth = 17, 36, 170, 50
	sheet := s.sheet(s.measure())
	status, area := area.CutBottom(1)
	side, right := area.CutLeft(desk.SettingsWidth(area))
	var table, others canvas.Rect
	if area.H >= tallScreen {
		others, right = right.CutBottom(area.H * 3 / 10)
	}
	if area.W >= wideScreen && !sheet.IsMap() {
		table, right = right.CutRight(tableWidth + 10*len(sheet.Varied()[1:]))
	}
	solution, right := right.CutBottom(2 + len(s.sources()))
	var panels []desk.Panel
	switch {
	case !sheet.IsMap():
		panels = append(panels, s.plot(right, "Sweep", sheet.Figure()))
	case area.H < shortScreen || len(sheet.Sources()) == 1:
		panels = append(panels, s.plot(right, sheet.Measure.Label(sheet.PFC), sheet.Figure()))
	default:
		formula, measured := sheet.Map(sweep.Formula), sheet.Map(sweep.Real)
		panels = append(panels, s.plot(right.Column(1, 2), "Real", measured, formula.Heat.Values.Data...),
			s.plot(right.Column(0, 2), "Formula", formula, measured.Heat.Values.Data...))
	}
	rest := slices.DeleteFunc([]sweep.Measure{sweep.PCC, sweep.AUC, sweep.Beta}, func(m sweep.Measure) bool { return m == sheet.Measure })
	for i := 0; i < 2 && others.H > 0; i++ {
		panel := s.plot(others.Column(i, 2), titles[rest[i]], s.sheet(rest[i]).Figure())
		panel.Remark = ""
		panels = append(panels, panel)
	}
	panels = append(panels, s.solutionPanel(solution, sheet))
	if table.W > 0 {
		panels = append(panels, desk.Panel{Rect: table, Title: "Points", Remark: sheet.Measure.Label(sheet.PFC), Stale: s.stale(), Draw: func(c canvas.Canvas) { s.drawTable(c, sheet) }})
	}
	return append(panels, desk.SettingsPanel(side), desk.Panel{Rect: status, Bare: true, Draw: func(c canvas.Canvas) { s.drawStatus(c, sheet) }})
}

var titles = map[sweep.Measure]string{sweep.PCC: "Hits at a fixed P_FC", sweep.AUC: "Area under the ROC", sweep.Beta: "Separation"}

// plot returns the panel of a figure, with the scenario marked on it. A click moves the scenario there.
// A heat map's colours span the values in also too.
func (s *Screen) plot(r canvas.Rect, title string, f figure.Figure, also ...float64) desk.Panel {
	panel := desk.Panel{Rect: r, Title: title, Figure: &f, Stale: s.stale(), Pick: s.pick}
	if f.Heat != nil {
		panel.Remark = "↑ " + strings.Split(f.Y.Label, " (")[0] // A narrow plot has no room for this label.
		var frame plot.Frame
		panel.Draw = func(c canvas.Canvas) { frame = plot.DrawMap(c, f, also) }
		panel.Click = func(_ canvas.Rect, x, y int) { s.pick(frame.X(x), frame.Y(y)) }
	}
	plan := s.plan()
	var now [2]float64
	for axis, a := range plan.Varied() {
		var exact bool
		if now[axis], exact = s.current(a.Setting); panel.Stale || (axis == 0 || plan.IsMap()) && !(exact && a.Holds(now[axis])) {
			return panel
		}
	}
	mark := figure.Series{Colour: figure.Muted, Mark: figure.Dots, Points: []figure.Point{{X: now[0], Y: now[1]}}}
	if !plan.IsMap() {
		mark.Mark, mark.Points = figure.Line, []figure.Point{{X: now[0], Y: f.Y.Min}, {X: now[0], Y: f.Y.Max}}
		panel.Remark = "now at " + plan.Axes[0].Text(now[0])
	}
	f.Series = slices.Insert(f.Series, 0, mark)
	return panel
}

func (s *Screen) pick(x, y float64) {
	plan := s.plan()
	point := [2]float64{x, y}
	for axis, a := range plan.Varied() {
		switch v := min(max(number.Round(point[axis], 3), min(a.From, a.To)), max(a.From, a.To)); {
		case axis == 1 && !plan.IsMap(): // The vertical axis is the measure.
			point[axis], _ = s.current(a.Setting)
		case a.Setting.Whole():
			point[axis] = math.Round(v)
		default:
			point[axis] = v
		}
	}
	s.moveTo(point)
}

func (s *Screen) solutionPanel(r canvas.Rect, sheet *sweep.Sheet) desk.Panel {
	panel := desk.Panel{Rect: r, Title: "Wanted", Stale: s.stale()}
	if !panel.Stale {
		panel.Title = "For " + sheet.Goal()
	}
	if y := s.plan().Axes[1]; y.Setting != nil {
		panel.Remark = "at " + y.Text(y.Value(s.nearest(1)))
	}
	panel.Draw = func(c canvas.Canvas) {
		const labelWidth = 11
		for y, source := range s.sources() {
			c.Text(1, y, []string{"formula", "simulated"}[source], canvas.Ink(canvas.Muted))
			line := c.Sub(canvas.Rect{X: labelWidth, Y: y, W: c.W - labelWidth, H: 1})
			solution, known := s.solution(source)
			style := canvas.Style{Bold: source == s.believed()}
			switch {
			case !known:
				line.Text(0, 0, "…", canvas.Ink(canvas.Muted))
				continue
			case solution.Outcome == sweep.Never:
				style.Ink = canvas.Warn
			}
			line.Text(0, 0, line.Fitting(sheet.Texts(solution)...), style)
		}
	}
	return panel
}

// drawTable lists the points, scrolled to the one nearest to the scenario.
func (s *Screen) drawTable(c canvas.Canvas, sheet *sweep.Sheet) {
	const column, intervalColumn = 10, 17
	headings := sheet.Headings()
	line := func(y int, cells []string, style canvas.Style) {
		for i, cell := range cells {
			at := canvas.Rect{X: i * column, Y: y, W: column, H: 1}
			if i == len(sheet.Varied())+2 {
				at.W = intervalColumn
			}
			c.Sub(at).Right(0, " "+cell, style)
		}
	}
	line(0, headings, canvas.Ink(canvas.Muted))
	now := s.nearest(0)*sheet.Axes[1].Len() + s.nearest(1)
	first := max(min(now-c.H/2, sheet.Len()-c.H+1), 0)
	for i := first; i < min(first+c.H-1, sheet.Len()); i++ {
		style := canvas.Style{}
		if i == now {
			style = canvas.Bold(canvas.Accent)
		}
		line(1+i-first, sheet.Cells(i), style)
	}
}

func (s *Screen) drawStatus(c canvas.Canvas, sheet *sweep.Sheet) {
	_, rest := c.Bounds().CutLeft(1)
	line := c.Sub(rest)
	if err := s.err(); err != nil {
		line.Text(0, 0, err.Error(), canvas.Ink(canvas.Bad))
		return
	}
	room, _ := line.Bounds().CutLeft(line.Right(0, s.progress()+" ", canvas.Ink(canvas.Muted)) - 1)
	line = line.Sub(room)
	switch verdict, level := sheet.Verdict(); {
	case s.stale():
	case s.done(s.believed()) == nil && s.isStopped():
		line.Text(0, 0, "The formula alone, untested: x runs the real detector.", canvas.Ink(canvas.Warn))
	case s.done(s.believed()) == nil, level <= report.Holds && len(s.done(sweep.Real)) < sheet.Len() && !s.isStopped():
		line.Text(0, 0, "Running the real detector…", canvas.Ink(canvas.Muted))
	default:
		colours := [...]canvas.Colour{report.Untested: canvas.Muted, report.Holds: canvas.Good, report.Rough: canvas.Warn, report.Misleads: canvas.Bad}
		line.Text(0, 0, line.Fitting(verdict...), canvas.Ink(colours[level]))
	}
}

func (s *Screen) progress() string {
	points := s.plan().Len()
	for _, source := range s.sources() {
		stage, done := []string{"Sweeping", "Simulating"}[source], len(s.done(source))
		switch {
		case s.solutions(source) != nil:
		case s.isStopped():
			return fmt.Sprintf("Stopped at %d of %d", done, points)
		case done < points:
			return fmt.Sprintf("%s %d%%", stage, 100*done/points)
		default:
			return "Solving"
		}
	}
	if done := s.done(sweep.Real); s.believed() == sweep.Real && done != nil {
		return number.Count(done[0].Evidence().Trials) + " trials each"
	}
	return number.Count(points) + " points"
}
