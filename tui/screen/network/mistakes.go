package network

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"clutterlab/model/detector"
	"clutterlab/model/figure"
	"clutterlab/model/gallery"
	"clutterlab/model/number"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
)

const rankKey = "tcrnet.rank"

var kind = desk.Option{
	Key: "tcrnet.mistakes", Label: "list", Choices: []string{"false alarms", "misses"},
	Help: "False alarms come strongest first, and misses weakest first.",
}

// scanner is the search of the album for mistakes.
type scanner struct {
	desk.Job[*gallery.Scan]
	key            [2]any
	wanted, paused bool
}

func (s *Screen) wantScan(wanted bool) {
	d, m := s.desk, s.model.Value
	if s.scan.wanted = wanted; !wanted {
		s.scan.Suspend(d)
		s.scan.paused = false
		return
	}
	if key := [2]any{m.album, m.Model}; !s.scan.paused || key != s.scan.key {
		s.scan.key, s.scan.paused = key, false
		s.scan.Want(d, key, func(ctx context.Context, publish func(*gallery.Scan)) error {
			return m.album.Scan(ctx, m.Model, publish)
		})
	}
}

// mistake returns the one that the mistakes view is showing, if it is.
func (s *Screen) mistake() (detector.Mistake, bool) {
	all := s.mistakes()
	if len(all) == 0 {
		return detector.Mistake{}, false
	}
	return all[s.desk.Index(s.rankOption())-1], true
}

// scanned returns the scan of the model and album in use, as far as it has come, or nil.
func (s *Screen) scanned() *gallery.Scan {
	if s.scan.wanted && s.scan.Fresh() {
		return s.scan.Value
	}
	return nil
}

func (s *Screen) mistakes() []detector.Mistake {
	switch scan := s.scanned(); {
	case scan == nil:
		return nil
	case s.desk.Index(kind) == 0:
		return scan.FalseAlarms(s.threshold())
	default:
		return scan.Misses(s.threshold())
	}
}

func (s *Screen) rankOption() desk.Option {
	return counter(rankKey, "rank", "1 is the worst. n and p step through them from any row.", len(s.mistakes()), s.scanned() != nil)
}

func (s *Screen) measureScan(set func(string, float64)) {
	if scan := s.scanned(); scan != nil && scan.Done == scan.Total {
		at := scan.At(s.threshold())
		set("pd", at.Pd)
		set("false_alarm_rate", at.FalseAlarms)
	}
}

func (s *Screen) mistakeRows() []desk.Row {
	return []desk.Row{s.releasing(kind), s.releasing(s.rankOption()), s.thresholdRow(), s.rateRow(), s.zoomRow()}
}

// rateRow is the row that sets the threshold by the false alarms that it gives.
func (s *Screen) rateRow() desk.Row {
	row := desk.Row{Key: "tcrnet.rate", Label: "at FA/frame", Value: "…", Help: "Sets the threshold that gives this many false alarms a frame."}
	scan := s.scanned()
	if scan == nil {
		return row
	}
	now := number.Round(scan.At(s.threshold()).FalseAlarms, 3)
	row.Value, row.Text = number.Exact(now), number.Exact(now)
	row.Nudge = func(steps int) {
		// Three steps a decade, and at least one false alarm more or fewer.
		one := 1 / float64(scan.Done)
		rate := number.Round(math.Pow(10, number.StepFrom(math.Round(30*math.Log10(max(now, one/2)))/10, 1, steps)/3), 1)
		if steps > 0 {
			rate = max(rate, now+1.5*one)
		}
		s.aim(rate)
	}
	row.Enter = func(text string) error {
		rate, err := number.Parse(text)
		if err != nil || rate < 0 {
			return errors.New("false alarms a frame must be a number from 0 up, got " + strconv.Quote(text))
		}
		s.aim(rate)
		return nil
	}
	return row
}

func (s *Screen) aim(rate float64) {
	scan := s.scanned()
	threshold := scan.Curve.At(rate).Threshold
	if points := scan.Curve.Points; math.IsInf(threshold, 1) && len(points) > 1 {
		threshold = math.Nextafter(points[1].Threshold, threshold) // The strongest peak of all is a false alarm.
	}
	if figure.Finite(threshold) {
		s.desk.Put(s.thresholdOption(), threshold)
	}
}

func (s *Screen) mistakeActions() []desk.Action {
	d := s.desk
	pause := desk.Action{Keys: []string{"x"}, Help: "Stop the scan, or go on", Do: func() {
		s.scan.paused = s.scan.Running()
		s.scan.Suspend(d)
	}}
	if s.scan.Running() {
		pause.Hint = "stop"
	}
	return slices.Concat(pageActions("mistake", func() desk.Row { return s.releasing(s.rankOption()) }), []desk.Action{
		pause, {Keys: []string{"a"}, Hint: "other list", Help: "False alarms or misses", Do: func() {
			d.Cycle(kind)
			delete(d.Options, rankKey)
			s.releaseCursor()
		}},
	}, s.cursorActions())
}

// mistakePanels puts the chosen mistake, close up and in its frame, over the list and the curve.
func (s *Screen) mistakePanels(area canvas.Rect) []desk.Panel {
	status, settings, side, rest := s.frame(area, 6)
	scan := s.scanned()
	switch {
	case s.trainer.job.Running():
		return []desk.Panel{noticePanel(rest, "Mistakes", whileTraining, canvas.Muted), settings}
	case scan == nil:
		return desk.Waiting(area, "Mistakes", s.scan.Err)
	}
	lower, upper := rest.CutBottom(max(rest.H*2/5, 7))
	list, curve := lower.CutLeft(min(lower.W*2/5, 40))
	if side.H > 0 {
		list, curve = side, lower
	}
	closeUp, image := upper.CutLeft(upper.W * 2 / 5)
	at, f := scan.At(s.threshold()), scan.Figure
	f.Series = append(slices.Clip(f.Series), figure.Series{
		Mark: figure.Dots, Colour: figure.Muted, Points: []figure.Point{{X: max(at.FalseAlarms, f.X.Min), Y: at.Pd}},
	})
	return []desk.Panel{
		s.closeUpPanel(closeUp), s.imagePanel(image),
		{Rect: curve, Title: "Pd against false alarms", Figure: &f, Pick: func(rate, _ float64) { s.aim(rate) }},
		settings, s.mistakeList(list), {Rect: status, Bare: true, Draw: s.drawScan},
	}
}

func (s *Screen) mistakeList(r canvas.Rect) desk.Panel {
	d, all := s.desk, s.mistakes()
	p := listPanel(r, len(all), d.Index(s.rankOption())-1, func(i int) item {
		it := item{mark: []mark{falseAlarmMark, missMark}[d.Index(kind)], label: fmt.Sprint("image ", all[i].Frame+1), value: "no peak"}
		if r.W < 26 {
			it.label = fmt.Sprint(all[i].Frame + 1)
		}
		if figure.Finite(all[i].Score) {
			it.value = number.Short(all[i].Score)
		}
		return it
	}, func(i int) {
		d.Put(s.rankOption(), float64(i+1))
		s.releaseCursor()
	})
	p.Title, p.Remark = []string{"False alarms", "Misses"}[d.Index(kind)], number.Count(len(all))
	return p
}

func (s *Screen) drawScan(c canvas.Canvas) {
	scan := s.scanned()
	if s.scan.Err != nil {
		c.Text(0, 0, s.scan.Err.Error(), canvas.Ink(canvas.Bad))
		return
	}
	progress := number.Count(scan.Total) + " images"
	switch {
	case s.scan.paused:
		progress = fmt.Sprintf("Stopped at %s of %s", number.Count(scan.Done), number.Count(scan.Total))
	case scan.Done < scan.Total:
		progress = fmt.Sprintf("Scanning %d%%", 100*scan.Done/scan.Total)
	}
	room, _ := c.Bounds().CutLeft(c.Right(0, progress, canvas.Ink(canvas.Muted)) - 1)
	at, targets, line := scan.At(s.threshold()), scan.Curve.Targets, c.Sub(room)
	rate := number.Exact(number.Round(at.FalseAlarms, 3)) + " false alarms a frame"
	if at.Threshold <= scan.Floor {
		rate = "over " + rate
	}
	if targets == 0 {
		line.Text(0, 0, "No target yet, and "+rate, canvas.Style{})
		return
	}
	found := targets - len(scan.Misses(at.Threshold))
	pd := "Pd " + number.Probability(at.Pd)
	line.Text(0, 0, line.Fitting(fmt.Sprintf("%s (%s of %s) at %s", pd, number.Count(found), number.Count(targets), rate), pd+" at "+rate), canvas.Style{})
}
