package picker

import (
	"fmt"
	"math"
	"slices"

	tea "charm.land/bubbletea/v2"

	"clutterlab/compute/grid"
	"clutterlab/model/labels"
	"clutterlab/tui/canvas"
	"clutterlab/tui/picture"
)

// cropper chooses a box on a frame, which it shows whole and close up.
type cropper struct {
	*preview
	x, y, w, h int
	label      int // The labelled box that was last gone to.
	sizing     bool
	panes      [2]pane
	drag       *drag
}

// pane is a part of the frame, and where it was last drawn.
type pane struct {
	picture.Placement
	left, top int
}

// drag is a press of the mouse. The close-up stands still until it ends.
type drag struct {
	pane
	x, y    float64
	moved   bool
	closeUp grid.Box
}

const usualSide = 32

func newCropper(v *preview) *cropper {
	c := &cropper{preview: v, label: -1}
	c.place((v.first.W-usualSide)/2, (v.first.H-usualSide)/2, usualSide, usualSide)
	c.step(1)
	return c
}

func (c *cropper) box() string { return fmt.Sprintf("[%d,%d,%d,%d]", c.x, c.y, c.w, c.h) }

func (c *cropper) path() string { return c.first.Name + c.box() }

// place moves the box to the nearest place that is within the frame.
func (c *cropper) place(x, y, w, h int) {
	c.w, c.h = min(max(w, 1), c.first.W), min(max(h, 1), c.first.H)
	c.x, c.y = min(max(x, 0), c.first.W-c.w), min(max(y, 0), c.first.H-c.h)
}

// step goes to another labelled box. A labelled centre keeps the size that the box has.
func (c *cropper) step(by int) {
	if len(c.objects) == 0 {
		return
	}
	c.label = (c.label + by + len(c.objects)) % len(c.objects)
	b := c.objects[c.label].Box
	if b.Right-b.Left < 1 || b.Bottom-b.Top < 1 {
		c.place(int(b.Left)-c.w/2, int(b.Top)-c.h/2, c.w, c.h)
	} else {
		c.cover(b)
	}
}

func (c *cropper) cover(b grid.Box) {
	pixel := func(v float64, size int) int { return min(max(int(math.Round(v)), 0), size) }
	x, y := pixel(b.Left, c.first.W), pixel(b.Top, c.first.H)
	c.place(x, y, pixel(b.Right, c.first.W)-x, pixel(b.Bottom, c.first.H)-y)
}

func (c *cropper) keys() []string {
	verb, other := "move", "size"
	if c.sizing {
		verb, other = other, verb
	}
	keys := []string{"arrows", verb, "shift", "×10", "tab", other}
	if len(c.objects) > 0 {
		keys = append(keys, "n p", "label")
	}
	return append(keys, "+ -", "grow", "enter", "take", "esc", "back")
}

// strides holds how far each key moves, across and down.
var strides = map[string][2]int{
	"left": {-1, 0}, "right": {1, 0}, "up": {0, -1}, "down": {0, 1},
	"h": {-1, 0}, "l": {1, 0}, "k": {0, -1}, "j": {0, 1},
	"shift+left": {-10, 0}, "shift+right": {10, 0}, "shift+up": {0, -10}, "shift+down": {0, 10},
	"H": {-10, 0}, "L": {10, 0}, "K": {0, -10}, "J": {0, 10},
}

func (c *cropper) key(key string) {
	switch by := strides[key]; {
	case key == "tab":
		c.sizing = !c.sizing
	case key == "n":
		c.step(1)
	case key == "p":
		c.step(-1)
	case key == "+" || key == "=":
		c.place(c.x-1, c.y-1, c.w+2, c.h+2)
	case key == "-" && min(c.w, c.h) > 2:
		c.place(c.x+1, c.y+1, c.w-2, c.h-2)
	case c.sizing:
		c.place(c.x, c.y, c.w+by[0], c.h+by[1])
	default:
		c.place(c.x+by[0], c.y+by[1], c.w, c.h)
	}
}

func (p pane) point(at tea.Mouse) (x, y float64) {
	x, y = p.Pixel(at.X, at.Y)
	return x + float64(p.left), y + float64(p.top)
}

// mouse draws a box with a drag. A click goes to the label under it, or else moves the box there.
func (c *cropper) mouse(msg tea.MouseMsg) {
	at, d := msg.Mouse(), c.drag
	switch msg.(type) {
	case tea.MouseWheelMsg:
		c.key(map[tea.MouseButton]string{tea.MouseWheelUp: "+", tea.MouseWheelDown: "-"}[at.Button])
	case tea.MouseClickMsg:
		for _, p := range c.panes {
			if at.Button == tea.MouseLeft && p.Contains(at.X, at.Y) {
				x, y := p.point(at)
				c.drag = &drag{pane: p, x: x, y: y, closeUp: c.closeUp()}
			}
		}
	case tea.MouseMotionMsg:
		if d == nil {
			return
		}
		if x, y := d.point(at); d.moved || x != d.x || y != d.y {
			d.moved = true
			c.cover(grid.Box{Left: min(x, d.x), Top: min(y, d.y), Right: max(x, d.x), Bottom: max(y, d.y)})
		}
	case tea.MouseReleaseMsg:
		if c.drag = nil; d == nil || d.moved {
			return
		}
		if i := slices.IndexFunc(c.objects, func(o labels.Object) bool { return o.Contains(d.x, d.y) }); i >= 0 {
			c.step(i - c.label)
		} else {
			c.place(int(d.x)-c.w/2, int(d.y)-c.h/2, c.w, c.h)
		}
	}
}

// closeUp returns the square around the box that is shown enlarged, as far as the frame has it.
func (c *cropper) closeUp() grid.Box {
	if c.drag != nil {
		return c.drag.closeUp
	}
	side := max(c.w, c.h, 8) * 3 / 2
	w, h := min(side, c.first.W), min(side, c.first.H)
	left, top := min(max(c.x+(c.w-w)/2, 0), c.first.W-w), min(max(c.y+(c.h-h)/2, 0), c.first.H-h)
	return grid.Box{Left: float64(left), Top: float64(top), Right: float64(left + w), Bottom: float64(top + h)}
}

func (c *cropper) draw(screen canvas.Canvas, area canvas.Rect) {
	status, area := area.CutBottom(1)
	right, left := area.CutRight(area.W * 2 / 5)
	_, right = right.CutLeft(2)
	c.panes[0] = drawPane(screen, left, c.Picture, 0, 0)
	for _, o := range c.objects {
		if x, y := c.panes[0].Cell(o.Centre()); c.panes[0].Contains(x, y) {
			screen.Set(x, y, '+', canvas.Ink(canvas.Warn))
		}
	}
	near := c.closeUp()
	x, y := int(near.Left), int(near.Top)
	c.panes[1] = drawPane(screen, right, picture.New(c.first.Crop(y, x, int(near.Bottom)-y, int(near.Right)-x)), x, y)
	for _, p := range c.panes {
		c.outline(screen, p)
	}
	line := screen.Sub(status)
	end := line.Text(0, 0, c.box(), canvas.Bold(canvas.Accent))
	remark := "x, y, width, height. Drag to draw a box."
	if c.label >= 0 {
		remark = fmt.Sprintf("label %d of %d: %s. Drag to draw a box.", c.label+1, len(c.objects), c.objects[c.label].Class)
	}
	line.Text(end+2, 0, remark, canvas.Ink(canvas.Muted))
}

func drawPane(screen canvas.Canvas, area canvas.Rect, p picture.Picture, left, top int) pane {
	p.Draw(screen.Sub(area))
	return pane{p.Place(area), left, top}
}

// outline draws the box in the cells just outside it.
func (c *cropper) outline(screen canvas.Canvas, p pane) {
	left, top := p.Cell(float64(c.x-p.left), float64(c.y-p.top))
	right, bottom := p.Cell(float64(c.x+c.w-p.left)-0.5, float64(c.y+c.h-p.top)-0.5)
	left, top, right, bottom = left-1, top-1, right+1, bottom+1
	set := func(x, y int, glyph rune) {
		if p.Contains(x, y) {
			screen.Set(x, y, glyph, canvas.Bold(canvas.Accent))
		}
	}
	for x := left; x < right; x++ {
		set(x, top, '─')
		set(x, bottom, '─')
	}
	for y := top; y < bottom; y++ {
		set(left, y, '│')
		set(right, y, '│')
	}
	set(left, top, '┌')
	set(right, top, '┐')
	set(left, bottom, '└')
	set(right, bottom, '┘')
}
