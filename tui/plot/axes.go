package plot

import (
	"fmt"

	"clutterlab/model/figure"
	"clutterlab/tui/canvas"
)

// drawAxes draws both axes with their ticks and labels, and returns the frame that is left for the data.
// In a small plot both labels lie on the horizontal axis, to leave the data every row that they can have.
func drawAxes(c canvas.Canvas, area canvas.Rect, f figure.Figure) Frame {
	var frame Frame
	frame.x, frame.y = f.Spans()
	below, area := area.CutBottom(2)
	const roomForHeading = 12
	ticked := f.Y.Label != ""
	if ticked && area.H >= roomForHeading {
		var heading canvas.Rect
		heading, area = area.CutTop(1)
		c.Sub(heading).Text(1, 0, f.Y.Label, canvas.Style{})
		f.Y.Label = ""
	}
	var yTicks []figure.Tick
	margin := 0
	if ticked {
		yTicks = frame.y.Ticks(max(min((area.H+2)/2, 4+area.H/5), 2))
		for _, tick := range yTicks {
			margin = max(margin, len(tick.Label))
		}
	}
	left, data := area.CutLeft(margin + 1)
	frame.Rect = data
	if data.W == 0 || data.H == 0 {
		return frame
	}
	line, text := canvas.Ink(canvas.Faint), canvas.Ink(canvas.Muted)
	for y := range data.H {
		c.Set(margin, data.Y+y, '│', line)
	}
	for _, tick := range yTicks {
		y := min(max(int((1-frame.y.Share(tick.Value))*float64(data.H)), 0), data.H-1)
		c.Sub(left).Text(0, y, fmt.Sprintf("%*s", margin, tick.Label), text)
		c.Set(margin, data.Y+y, '┤', line)
	}
	c.Set(margin, below.Y, '└', line)
	drawXAxis(c.Sub(below), frame, f)
	return frame
}

func drawXAxis(c canvas.Canvas, frame Frame, f figure.Figure) {
	line, text := canvas.Ink(canvas.Faint), canvas.Ink(canvas.Muted)
	for x := range frame.W {
		c.Set(frame.Rect.X+x, 0, '─', line)
	}
	free := 0
	for _, tick := range frame.x.Ticks(max(min(frame.W/6+1, 4+frame.W/14), 2)) {
		x := frame.Rect.X + min(max(int(frame.x.Share(tick.Value)*float64(frame.W)), 0), frame.W-1)
		c.Set(x, 0, '┬', line)
		if start := max(min(x-len(tick.Label)/2, c.W-len(tick.Label)), 0); start >= free {
			free = c.Text(start, 1, tick.Label, text) + 1
		}
	}
	rule := c.Sub(canvas.Rect{X: frame.Rect.X, W: frame.W, H: 1})
	end := rule.W
	if f.X.Label != "" {
		end = rule.Right(0, " "+f.X.Label+" →", canvas.Style{})
	}
	if label := "↑ " + f.Y.Label + " "; f.Y.Label != "" && rule.Width(label) <= end {
		rule.Text(0, 0, label, canvas.Style{})
	}
}
