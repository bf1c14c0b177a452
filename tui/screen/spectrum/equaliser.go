package spectrum

import (
	"fmt"
	"math"
	"strconv"

	"clutterlab/compute/clutter"
	"clutterlab/tui/canvas"
)

// fadersSpan is the gain, in decibels, at the top of a fader.
const fadersSpan = 20.0

// travel returns the row of zero gain, and the rows that a fader moves either way.
func travel(inside canvas.Rect) int { return max((inside.H-2)/2, 1) }

func (s *Screen) drawEqualiser(c canvas.Canvas) {
	middle := travel(c.Bounds())
	for band, gain := range s.gains() {
		fader, style := c.Sub(c.Bounds().Column(band, clutter.Bands)), canvas.Ink(canvas.Series(s.desk.Index(side)))
		if band == s.chosenBand() {
			style = canvas.Bold(canvas.Accent)
		}
		x := (fader.W - 1) / 2
		knob := middle - int(math.Round(min(max(gain/fadersSpan, -1), 1)*float64(middle)))
		for y := range 2*middle + 1 {
			if min(knob, middle) <= y && y <= max(knob, middle) {
				fader.Set(x, y, '┃', style)
			} else {
				fader.Set(x, y, '│', canvas.Ink(canvas.Faint))
			}
		}
		fader.Set(x, knob, '●', style)
		fader.Text(x, 2*middle+1, strconv.Itoa(band+1), canvas.Ink(canvas.Muted))
	}
}

func (s *Screen) clickEqualiser(inside canvas.Rect, x, y int) {
	d, middle := s.desk, travel(inside)
	key := s.bandKey(min(max(x*clutter.Bands/inside.W, 0), clutter.Bands-1))
	d.Selected[d.Screen] = key
	gain := fadersSpan * min(max(float64(middle-y)/float64(middle), -1), 1)
	d.Fail(d.Assign(fmt.Sprintf("%s=%.0f", key, gain)))
}
