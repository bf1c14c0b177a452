package network

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"clutterlab/compute/grid"
	"clutterlab/compute/tcrnet"
	"clutterlab/model/number"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
)

const thresholdKey = "tcrnet.threshold"

func (s *Screen) thresholdOption() desk.Option {
	return desk.Option{
		Key: thresholdKey, Label: "threshold", Min: -math.MaxFloat32, Max: math.MaxFloat32, Default: s.model.Value.threshold,
		Help: "A peak of the response that scores this or more is a detection.",
	}
}

func (s *Screen) threshold() float64 { return s.desk.Get(s.thresholdOption()) }

// thresholdRow returns a row whose slider fits the model's scores.
func (s *Screen) thresholdRow() desk.Row {
	o, m := s.thresholdOption(), s.model.Value
	top := 1.0
	if m.Model != nil && m.Output != tcrnet.Probability && m.threshold != 0 {
		top = 4 * math.Abs(m.threshold)
	}
	const stepsAcross = 50
	o.Step = number.RoundStep(top / stepsAcross)
	row := s.desk.Option(o)
	o.Default = math.NaN() // A typed value stays, though it equals the usual one of a model that is on its way out.
	row.Enter = s.desk.Option(o).Enter
	o.Default = m.threshold
	row.Position = min(max(s.threshold()/top, 0), 1)
	if m.Model != nil && m.Output == tcrnet.Probability {
		o.Min, o.Max = 0, 1
		row.Nudge = s.desk.Option(o).Nudge
	}
	return row
}

// detections returns those of the image that reach the threshold, strongest first.
func (s *Screen) detections() []tcrnet.Judged {
	if s.sight.Value.Sight == nil {
		return nil
	}
	all, threshold := s.sight.Value.Detections, s.threshold()
	return all[:sort.Search(len(all), func(i int) bool { return all[i].Score < threshold })]
}

// tally counts the image's detections and missed targets, by their marks.
func (s *Screen) tally() map[mark]int {
	counts := map[mark]int{}
	for _, d := range s.detections() {
		counts[s.detectionMark(d)]++
	}
	counts[missMark] = len(s.sight.Value.Found) - counts[hitMark]
	return counts
}

func (s *Screen) measurePicture(set func(string, float64)) {
	v, counts := s.sight.Value, s.tally()
	set("score", v.Score())
	set("detections", float64(len(s.detections())))
	if v.Labelled {
		set("is_target", float64(min(len(v.Found), 1)))
		set("hits", float64(counts[hitMark]))
		set("misses", float64(counts[missMark]))
		set("false_alarms", float64(counts[falseAlarmMark]))
	}
}

func (s *Screen) pictureRows() []desk.Row {
	return append([]desk.Row{s.imageRow(), s.thresholdRow(), s.zoomRow()}, s.cursorRows()...)
}

// picturePanels gives a frame most of the room, and a chip as much as its response.
func (s *Screen) picturePanels(area canvas.Rect) []desk.Panel {
	status, settings, list, rest := s.frame(area, 4)
	aspect := float64(s.sight.Value.Image.W) / float64(s.sight.Value.Image.H)
	var image, response, closeUp, values canvas.Rect
	switch wide := int(float64(rest.H-4)*aspect) + 2; {
	case aspect < 1.6:
		image, rest = rest.CutLeft(min(rest.W*2/3, int(float64(2*rest.H-4)*aspect)+2))
		response, closeUp = rest.CutTop(min(heightFor(rest.W, aspect), rest.H/2))
		if spare := image.H - heightFor(image.W, aspect); spare >= 5 {
			values, image = image.CutBottom(spare)
		}
	case wide < rest.W/2:
		image, response = rest.Column(0, 2), rest.Column(1, 2)
	default:
		if spare := rest.W - wide; spare >= 30 {
			closeUp, rest = rest.CutRight(spare)
			closeUp, values = closeUp.Row(0, 2), closeUp.Row(1, 2)
		}
		image, response = rest.Row(0, 2), rest.Row(1, 2)
	}
	return []desk.Panel{
		s.imagePanel(image), s.responsePanel(response), s.closeUpPanel(closeUp),
		{Rect: values, Title: "Pixels", Stale: s.stale(), Draw: s.drawValues},
		settings, s.detectionsPanel(list), s.statusPanel(status),
	}
}

// heightFor returns the height of a panel that a picture fills from side to side.
func heightFor(width int, aspect float64) int { return int(math.Ceil(float64(width-2)/aspect/2)) + 2 }

// panePanel returns a panel that shows a part of the image, and moves the cursor to a click.
func (s *Screen) panePanel(r canvas.Rect, title string, part func(inside canvas.Rect) grid.Box, draw func(canvas.Canvas, grid.Box)) desk.Panel {
	f := s.sight.Value.figure
	return desk.Panel{
		Rect: r, Title: title, Stale: s.stale(), Figure: &f,
		Draw: func(c canvas.Canvas) {
			if draw(c, part(c.Bounds())); c.W > r.W { // It is enlarged, and hides the status line.
				bottom, _ := c.Bounds().CutBottom(1)
				c.Sub(bottom).Clear(canvas.Plain)
				s.drawStatus(c.Sub(bottom.Inset(1, 0)))
			}
		},
		Click: func(inside canvas.Rect, x, y int) {
			p := fit(part(inside), inside)
			s.moveCursor(p.place(float64(x-p.X)+0.5, float64(2*(y-p.Y))+1))
		},
	}
}

func (s *Screen) inLens(canvas.Rect) grid.Box { return s.lens.Box }

func (s *Screen) imagePanel(r canvas.Rect) desk.Panel {
	v := s.sight.Value
	p := s.panePanel(r, v.Name, s.inLens, s.drawImage)
	p.Remark = fmt.Sprintf("%s of %s", number.Count(v.index+1), number.Count(v.album.Len()))
	return p
}

func (s *Screen) responsePanel(r canvas.Rect) desk.Panel {
	p := s.panePanel(r, "Response", s.inLens, s.drawResponse)
	p.Remark = "score " + number.Short(s.sight.Value.Score())
	return p
}

// closeUpPanel shows the pixels around the cursor.
func (s *Screen) closeUpPanel(r canvas.Rect) desk.Panel {
	image, at := s.sight.Value.Image, s.cursor()
	return s.panePanel(r, "Close-up", func(inside canvas.Rect) grid.Box {
		w, h := float64(inside.W), float64(2*inside.H)
		const usualWidth = 64 // A vehicle, with some ground.
		scale := w / min(usualWidth, math.Ceil(float64(image.W)/2))
		if scale > 0.7 {
			scale = math.Round(scale)
		}
		return around(image, at, math.Floor(w/scale), math.Floor(h/scale))
	}, s.drawImage)
}

// pixelText returns a pixel's value: whole if it is stored so.
func pixelText(v float64) string {
	if v == math.Trunc(v) && math.Abs(v) < 1e7 {
		return number.Exact(v)
	}
	return number.Short(v)
}

// drawValues draws the numbers around the cursor, under their columns and beside their rows.
func (s *Screen) drawValues(c canvas.Canvas) {
	const width, most = 8, 11
	image, at := s.sight.Value.Image, s.cursor()
	part := around(image, at, float64(min(c.W/width-1, most)), float64(min(c.H-1, most)))
	columns, rows := int(part.Right-part.Left), int(part.Bottom-part.Top)
	c = c.Sub(c.Bounds().Centred(width*(columns+1), rows+1))
	put := func(column, row int, text string, style canvas.Style) {
		c.Sub(canvas.Rect{X: width * column, W: width - 1, H: c.H}).Right(row, text, style)
	}
	for i := range rows {
		y := int(part.Top) + i
		put(0, i+1, fmt.Sprint(y), canvas.Ink(canvas.Muted))
		for j := range columns {
			x, style := int(part.Left)+j, canvas.Style{}
			if x == int(at.x) && y == int(at.y) {
				style = canvas.Style{Ink: canvas.Accent, Bold: true, Reverse: true}
			}
			put(j+1, 0, fmt.Sprint(x), canvas.Ink(canvas.Muted))
			put(j+1, i+1, pixelText(image.At(y, x)), style)
		}
	}
}

// detectionsPanel lists the peaks, strongest first, with those below the threshold greyed out.
func (s *Screen) detectionsPanel(r canvas.Rect) desk.Panel {
	all, found, at := s.sight.Value.Detections, len(s.detections()), s.cursor()
	chosen := slices.IndexFunc(all, func(d tcrnet.Judged) bool { return at.covers(d.X, d.Y) })
	p := listPanel(r, len(all), chosen, func(i int) item {
		d := all[i]
		return item{s.detectionMark(d), fmt.Sprintf("%d, %d", int(d.X), int(d.Y)), number.Short(d.Score), i >= found}
	}, func(i int) { s.moveCursor(point{all[i].X, all[i].Y}) })
	p.Title, p.Remark, p.Stale = "Detections", number.Count(found), s.stale()
	return p
}

func (s *Screen) statusPanel(r canvas.Rect) desk.Panel {
	return desk.Panel{Rect: r, Bare: true, Stale: s.stale(), Draw: s.drawStatus}
}

// drawStatus counts the detections in the marks that show them, and reads the pixel under the cursor.
func (s *Screen) drawStatus(c canvas.Canvas) {
	v, at, counts := s.sight.Value, s.cursor(), s.tally()
	marks, x := []mark{plainMark}, 0
	if v.Labelled {
		marks = []mark{hitMark, missMark, falseAlarmMark}
	}
	for _, m := range marks {
		style := canvas.Bold(m.colour)
		if counts[m] == 0 {
			style = canvas.Ink(canvas.Muted)
		}
		x = c.Text(x, 0, fmt.Sprintf("%c %s %d  ", m.glyph, m.name, counts[m]), style)
	}
	if v.Range == 0 && v.Model.ReferenceRange > 0 {
		x = c.Text(x, 0, "No range: not rescaled.  ", canvas.Ink(canvas.Warn))
	}
	_, rest := c.Bounds().CutLeft(x)
	pixel := fmt.Sprintf("(%d, %d) %s", int(at.x), int(at.y), pixelText(v.Image.At(int(at.y), int(at.x))))
	score := number.Short(v.InPixel(at.x, at.y))
	line := c.Sub(rest)
	line.Right(0, line.Fitting("pixel "+pixel+"  response "+score, pixel+" → "+score, pixel), canvas.Style{})
}
