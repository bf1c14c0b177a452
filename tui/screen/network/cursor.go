package network

import (
	"math"

	tea "charm.land/bubbletea/v2"

	"clutterlab/compute/grid"
	"clutterlab/model/number"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
)

const (
	imageKey = "tcrnet.image"
	xKey     = "tcrnet.x"
	yKey     = "tcrnet.y"
	// unknown is the end of a range that is not known yet. A value is kept, and held to the range when that is.
	unknown = 1 << 30
)

var zoom = desk.Option{Key: "tcrnet.zoom", Label: "zoom", Min: 1, Max: 64, Default: 1, Help: "Enlarges the picture about the cursor. Click, or press i, to move that."}

// point is a place on an image, in pixels.
type point struct{ x, y float64 }

// counter returns an option that counts from 1 to n, if n is known.
func counter(key, label, help string, n int, known bool) desk.Option {
	if !known {
		n = unknown
	}
	return desk.Option{Key: key, Label: label, Help: help, Min: 1, Max: float64(max(n, 1)), Step: 1, Default: 1}
}

func (s *Screen) imageOption() desk.Option {
	n, known := 0, s.album.Fresh() && s.album.Value.Source == s.source()
	if known {
		n = s.album.Value.Len()
	}
	return counter(imageKey, "image", "n and p page through the images from any row.", n, known)
}

// index returns the number of the image to show, from 0.
func (s *Screen) index() int {
	if m, chosen := s.mistake(); chosen {
		return m.Frame
	}
	return s.desk.Index(s.imageOption()) - 1
}

func (s *Screen) imageRow() desk.Row { return s.releasing(s.imageOption()) }

// releasing returns the row of an option that leads to another image, on which the cursor starts afresh.
func (s *Screen) releasing(o desk.Option) desk.Row {
	row := s.desk.Option(o)
	nudge, enter := row.Nudge, row.Enter
	row.Nudge = func(steps int) {
		nudge(steps)
		s.releaseCursor()
	}
	row.Enter = func(text string) error {
		s.releaseCursor()
		return enter(text)
	}
	return row
}

func (s *Screen) releaseCursor() {
	delete(s.desk.Options, xKey)
	delete(s.desk.Options, yKey)
}

// cursorOptions returns the cursor's column and row. Until it is moved, it rests on the chosen mistake
// or the strongest detection.
func (s *Screen) cursorOptions() (x, y desk.Option) {
	x = desk.Option{Key: xKey, Label: "cursor x", Max: unknown, Step: 1, Default: -1, Help: "The column of the pixel that is read, from 0."}
	y = desk.Option{Key: yKey, Label: "cursor y", Max: unknown, Step: 1, Default: -1, Help: "The row of the pixel that is read, from 0."}
	if v := s.sight.Value; v.Sight != nil && s.seen && v.index == s.index() {
		x.Max, y.Max = float64(v.Image.W-1), float64(v.Image.H-1)
	}
	return x, y
}

// cursor returns the middle of the pixel under the cursor, on the image that is drawn.
func (s *Screen) cursor() point {
	v := s.sight.Value
	if v.Sight == nil {
		return point{}
	}
	p := point{float64(v.Image.W) / 2, float64(v.Image.H) / 2}
	if m, chosen := s.mistake(); chosen && m.Frame == v.index {
		p = point{m.X, m.Y}
	} else if len(v.Detections) > 0 {
		p = point{v.Detections[0].X, v.Detections[0].Y}
	}
	along := func(key string, otherwise float64, size int) float64 {
		at, moved := s.desk.Options[key]
		if !moved {
			at = otherwise
		}
		return min(max(math.Floor(at), 0), float64(size-1)) + 0.5
	}
	return point{along(xKey, p.x, v.Image.W), along(yKey, p.y, v.Image.H)}
}

func (s *Screen) moveCursor(to point) {
	x, y := s.cursorOptions()
	s.desk.Put(x, math.Floor(to.x))
	s.desk.Put(y, math.Floor(to.y))
}

func (s *Screen) cursorRows() []desk.Row {
	x, y := s.cursorOptions()
	at := s.cursor()
	rows := []desk.Row{s.desk.Option(x), s.desk.Option(y)}
	for i, v := range []float64{math.Floor(at.x), math.Floor(at.y)} {
		o := []desk.Option{x, y}[i]
		rows[i].Value, rows[i].Text, rows[i].Position = number.Exact(v), number.Exact(v), min(v/max(o.Max, 1), 1)
		rows[i].Nudge = func(steps int) { s.desk.Put(o, v+float64(steps)) }
	}
	return rows
}

func (s *Screen) zoomRow() desk.Row {
	d := s.desk
	row := d.Option(zoom)
	row.Value, row.Position = row.Value+"×", math.Log2(d.Get(zoom))/math.Log2(zoom.Max)
	row.Nudge = func(steps int) { d.Put(zoom, math.Exp2(number.StepFrom(math.Log2(d.Get(zoom)), 1, steps))) }
	return row
}

// lens is the part of an image that is shown. It centres on the cursor when the image or the zoom changes,
// and otherwise moves only to keep the cursor in view.
type lens struct {
	grid.Box
	zoom  float64
	index int
}

func (l *lens) follow(image grid.Grid, cursor point, zoom float64, index int) {
	w, h := float64(image.W)/zoom, float64(image.H)/zoom
	x, y := l.Centre()
	if zoom != l.zoom || index != l.index || math.Abs(cursor.x-x) > w || math.Abs(cursor.y-y) > h {
		x, y = cursor.x, cursor.y
	}
	const reach = 0.4 // Of the width and the height, from the middle.
	centre := point{min(max(x, cursor.x-reach*w), cursor.x+reach*w), min(max(y, cursor.y-reach*h), cursor.y+reach*h)}
	*l = lens{around(image, centre, w, h), zoom, index}
}

// around returns the box of w×h whole pixels, or at least as many as it has, that lies in an image nearest to a centre.
func around(image grid.Grid, centre point, w, h float64) grid.Box {
	span := func(middle, length float64, size int) (from, to float64) {
		length = min(max(math.Round(length), 1), float64(size))
		from = min(max(math.Floor(middle-length/2+0.5), 0), float64(size)-length)
		return from, from + length
	}
	var b grid.Box
	b.Left, b.Right = span(centre.x, w, image.W)
	b.Top, b.Bottom = span(centre.y, h, image.H)
	return b
}

func (s *Screen) imageActions() []desk.Action {
	return append(pageActions("image", s.imageRow), s.cursorActions()...)
}

func pageActions(noun string, row func() desk.Row) []desk.Action {
	return []desk.Action{
		{Keys: []string{"n", "pgdown"}, Hint: "next", Help: "Next " + noun, Do: func() { row().Nudge(1) }},
		{Keys: []string{"p", "pgup"}, Help: "Previous " + noun, Do: func() { row().Nudge(-1) }},
	}
}

func (s *Screen) cursorActions() []desk.Action {
	return []desk.Action{
		{Keys: []string{"+", "="}, Hint: "zoom", Help: "Zoom in", Do: func() { s.zoomRow().Nudge(1) }},
		{Keys: []string{"-"}, Help: "Zoom out", Do: func() { s.zoomRow().Nudge(-1) }},
		{Keys: []string{"i"}, Hint: "pixels", Help: "Pan, and read pixels", Do: func() { s.desk.Dialog = roaming{s} }},
		{Keys: []string{"d"}, Help: "Go to the next detection", Do: s.nextDetection},
	}
}

func (s *Screen) nextDetection() {
	found, at := s.detections(), s.cursor()
	if len(found) == 0 {
		s.desk.Message = desk.Message{Text: "Nothing scores above the threshold."}
		return
	}
	next := found[0]
	for i, d := range found {
		if at.covers(d.X, d.Y) {
			next = found[(i+1)%len(found)]
		}
	}
	s.moveCursor(point{next.X, next.Y})
}

// covers reports whether a place lies in the pixel that p is the middle of.
func (p point) covers(x, y float64) bool { return math.Abs(x-p.x) <= 0.5 && math.Abs(y-p.y) <= 0.5 }

// roaming is the dialog in which the arrows move the cursor.
type roaming struct{ *Screen }

func (r roaming) Update(msg tea.Msg) {
	const stridesAcross = 8
	stride := math.Ceil((r.lens.Right - r.lens.Left) / stridesAcross)
	moves := map[string]point{
		"left": {-1, 0}, "h": {-1, 0}, "shift+left": {-stride, 0}, "H": {-stride, 0},
		"right": {1, 0}, "l": {1, 0}, "shift+right": {stride, 0}, "L": {stride, 0},
		"up": {0, -1}, "k": {0, -1}, "shift+up": {0, -stride}, "K": {0, -stride},
		"down": {0, 1}, "j": {0, 1}, "shift+down": {0, stride}, "J": {0, stride},
	}
	switch key, at := desk.KeyName(msg), r.cursor(); key {
	case "+", "=":
		r.zoomRow().Nudge(1)
	case "-":
		r.zoomRow().Nudge(-1)
	case "d":
		r.nextDetection()
	case "q":
		r.desk.Do(tea.Quit)
	default:
		if by, moving := moves[key]; moving {
			r.moveCursor(point{at.x + by.x, at.y + by.y})
		} else {
			r.desk.Dialog = nil
		}
	}
}

func (roaming) Draw(screen canvas.Canvas) {
	bottom, _ := screen.Bounds().CutBottom(1)
	line, x := screen.Sub(bottom), 1
	line.Clear(canvas.Plain)
	for _, hint := range [][2]string{{"arrows", "move"}, {"shift", "strides"}, {"+ -", "zoom"}, {"d", "next detection"}, {"esc", "done"}} {
		x = line.Text(line.Text(x, 0, hint[0], canvas.Ink(canvas.Accent)), 0, " "+hint[1]+"  ", canvas.Ink(canvas.Muted))
	}
}
