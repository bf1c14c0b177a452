package plot

import (
	"math"

	"github.com/charmbracelet/colorprofile"

	"clutterlab/model/figure"
	"clutterlab/tui/canvas"
)

// dots is a bitmap of two by four dots a cell. A cell has the colour of the last series to reach it.
type dots struct {
	canvas canvas.Canvas
	cells  []dotCell
	w, h   float64
}

type dotCell struct {
	bits   uint8
	colour canvas.Colour
	plain  rune // Stands in for the dots in ASCII.
}

var brailleBits = [4][2]uint8{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}

// pen is how one series is drawn. Its pattern has a bit for each of eight dots in a row.
type pen struct {
	colour  canvas.Colour
	plain   rune
	pattern uint8
}

const solid = 0xff

func penFor(look canvas.Look, s figure.Series) pen {
	p := pen{canvas.Series(s.Colour), '.', solid}
	if s.Colour != figure.Muted {
		p.plain = rune("*+x~^="[s.Colour%6])
	}
	switch {
	case s.Mark == figure.Bars:
		p.plain = '#'
	case s.Mark == figure.Dashed && !look.ASCII:
		p.pattern = 0x33
	case s.Colour > 0 && !look.ASCII && look.Profile < colorprofile.ANSI:
		p.pattern = []uint8{0x0f, 0x55, 0x11}[s.Colour%3] // With no colour, the dashes tell curves apart.
	}
	return p
}

func newDots(c canvas.Canvas) *dots {
	return &dots{c, make([]dotCell, c.W*c.H), float64(2 * c.W), float64(4 * c.H)}
}

func (d *dots) series(frame Frame, s figure.Series) {
	const longEnough = 1.5 // Cells. A shorter interval would show only as a speck beside its marker.
	p := penFor(d.canvas.Look, s)
	at := func(x, y float64) [2]float64 { return [2]float64{frame.x.Share(x), 1 - frame.y.Share(y)} }
	for i, point := range s.Points {
		switch {
		case s.Mark == figure.Bars:
			d.bar(at(point.X, point.Y), 0.36/float64(len(s.Points)), p)
		case s.Mark != figure.Dots:
			previous := s.Points[max(i-1, 0)]
			d.line(at(previous.X, previous.Y), at(point.X, point.Y), p)
		}
		if x := point.XInterval; (frame.x.Share(x[1])-frame.x.Share(x[0]))*float64(frame.W) > longEnough {
			d.line(clamp(at(x[0], point.Y), 0), clamp(at(x[1], point.Y), 0), pen{p.colour, '-', solid})
		}
		if y := point.YInterval; (frame.y.Share(y[1])-frame.y.Share(y[0]))*float64(frame.H) > longEnough {
			d.line(clamp(at(point.X, y[0]), 1), clamp(at(point.X, y[1]), 1), pen{p.colour, '|', solid})
		}
	}
}

func clamp(point [2]float64, along int) [2]float64 {
	point[along] = min(max(point[along], 0), 1)
	return point
}

func (d *dots) bar(top [2]float64, halfWidth float64, p pen) {
	if !(top[1] < 1) {
		return
	}
	for x := max(top[0]-halfWidth, 0); x <= min(top[0]+halfWidth, 1); x += 1 / d.w {
		d.line([2]float64{x, max(top[1], 0)}, [2]float64{x, 1}, p)
	}
}

// line draws the part of a segment that lies in the unit square.
func (d *dots) line(from, to [2]float64, p pen) {
	const slack = 1e-9
	enter, leave := 0.0, 1.0
	for i := range 2 {
		run := to[i] - from[i]
		if math.IsNaN(run) || math.IsInf(run, 0) || run == 0 && !within(from[i]) {
			return
		}
		if run != 0 {
			a, b := (-slack-from[i])/run, (1+slack-from[i])/run
			enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
		}
	}
	if enter > leave {
		return
	}
	dx, dy := (to[0]-from[0])*d.w, (to[1]-from[1])*d.h
	steps := math.Ceil((leave-enter)*max(math.Abs(dx), math.Abs(dy))) + 1
	for i := range int(steps) + 1 {
		t := enter + (leave-enter)*float64(i)/steps
		x, y := int(min(max(from[0]*d.w+t*dx, 0), d.w-1)), int(min(max(from[1]*d.h+t*dy, 0), d.h-1))
		phase := x
		if math.Abs(dy) > math.Abs(dx) {
			phase = y
		}
		if p.pattern>>(phase%8)&1 == 1 {
			cell := &d.cells[y/4*d.canvas.W+x/2]
			*cell = dotCell{cell.bits | brailleBits[y%4][x%2], p.colour, p.plain}
		}
	}
}

func (d *dots) flush() {
	for i, cell := range d.cells {
		if cell.bits == 0 {
			continue
		}
		glyph := 0x2800 + rune(cell.bits)
		if d.canvas.Look.ASCII {
			glyph = cell.plain
		}
		d.canvas.Set(i%d.canvas.W, i/d.canvas.W, glyph, canvas.Ink(cell.colour))
	}
}
