// Package network is the TCRNet screen: a network's response to chips and frames, its filters and layers, its
// mistakes, its training, and its ROC beside the GLRT's.
package network

import (
	"context"
	"math"
	"slices"
	"time"

	"clutterlab/compute/tcrnet"
	"clutterlab/model/figure"
	"clutterlab/model/gallery"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
	"clutterlab/tui/picture"
)

// Screen is the TCRNet screen. Its jobs form a chain: the album, the model in use, and its sight of one image.
type Screen struct {
	desk  *desk.Desk
	views []view

	album desk.Job[*gallery.Album]
	model desk.Job[model]
	sight desk.Job[sight]
	// modelled is whether the first two links are those of the settings as they are now, and seen whether all are.
	modelled, seen bool
	opened         int               // Counts the paths entered, so that entering one again reads it again.
	ownPaths       map[string]string // The last that was not built in, by row.
	lens           lens

	activations desk.Job[activations]
	scan        scanner
	trainer     trainer
	contest     desk.Job[gallery.Contest]
	competing   bool // The contest is that of the settings.
}

// model is the network in use: the album's, or one from training.
type model struct {
	*tcrnet.Model
	album     *gallery.Album
	threshold float64 // The one to start from.
	filters   []figure.Tile
}

type sight struct {
	*gallery.Sight
	album   *gallery.Album
	index   int
	picture picture.Picture
	figure  figure.Figure // The image and the response.
}

// view is one of the screen's pages.
type view struct {
	name    string
	rows    func() []desk.Row
	actions func() []desk.Action
	panels  func(area canvas.Rect) []desk.Panel
}

// The views, in the order of viewOption's choices.
const (
	pictureView = iota
	filtersView
	layersView
	trainingView
	contestView
	mistakesView
)

// New returns the screen.
func New(d *desk.Desk) *Screen {
	s := &Screen{desk: d, ownPaths: map[string]string{}, trainer: trainer{unkept: map[time.Time]*tcrnet.Model{}}}
	s.views = []view{
		pictureView:  {"picture", s.pictureRows, s.imageActions, s.picturePanels},
		filtersView:  {"filters", s.filterRows, s.imageActions, s.filterPanels},
		layersView:   {"layers", s.layerRows, s.imageActions, s.layerPanels},
		trainingView: {"training", s.trainingRows, s.imageActions, s.trainingPanels},
		contestView:  {"GLRT", s.contestRows, s.contestActions, s.contestPanels},
		mistakesView: {"mistakes", s.mistakeRows, s.mistakeActions, s.mistakePanels},
	}
	return s
}

// Title returns the label of the screen's tab.
func (*Screen) Title() string { return "TCRNet" }

func (s *Screen) viewOption() desk.Option {
	o := desk.Option{Key: "tcrnet.view", Label: "view", Help: "Picture, filters, layers, training, against the GLRT, or mistakes."}
	for _, v := range s.views {
		o.Choices = append(o.Choices, v.name)
	}
	return o
}

func (s *Screen) view() int { return s.desk.Index(s.viewOption()) }

// show goes to a view. A mistake that was being looked at comes along, to be studied there.
func (s *Screen) show(view int) {
	if m, chosen := s.mistake(); chosen {
		s.desk.Put(s.imageOption(), float64(m.Frame+1))
		s.desk.Options[xKey], s.desk.Options[yKey] = math.Floor(m.X), math.Floor(m.Y)
	}
	if s.desk.Put(s.viewOption(), float64(view)); view == mistakesView {
		s.releaseCursor()
	}
}

// Update asks for what the view in front needs. Only training goes on behind other screens.
func (s *Screen) Update(front bool) {
	s.tendTraining()
	if s.modelled = front && s.wantAlbum(); s.modelled {
		s.wantTraining()
		s.modelled = s.wantModel()
	}
	// Every step of training gives another model, which long work would have to start again for.
	settled := s.modelled && !s.trainer.job.Running()
	s.wantScan(settled && s.view() == mistakesView)
	s.wantContest(settled && s.view() == contestView)
	if s.seen = s.modelled && s.wantSight(); s.seen {
		s.lens.follow(s.sight.Value.Image, s.cursor(), s.desk.Get(zoom), s.sight.Value.index)
	}
	s.wantActivations(s.seen && (s.view() == filtersView || s.view() == layersView))
}

func (s *Screen) wantAlbum() bool {
	d, source := s.desk, s.source()
	type key struct {
		gallery.Source
		opened int
	}
	s.album.Want(d, key{source, s.opened}, func(ctx context.Context, publish func(*gallery.Album)) error {
		album, err := gallery.Open(ctx, d.Lab, source)
		if err == nil {
			publish(album)
		}
		return err
	})
	return s.album.Fresh()
}

func (s *Screen) wantModel() bool {
	album, m := s.album.Value, s.album.Value.Network
	if s.trainer.shown != nil {
		m = s.trainer.shown
	}
	s.model.Want(s.desk, [2]any{album, m}, func(ctx context.Context, publish func(model)) error {
		publish(model{m, album, album.Threshold(ctx, m), gallery.Filters(m)})
		return nil
	})
	return s.model.Fresh()
}

func (s *Screen) wantSight() bool {
	m, index := s.model.Value, s.index()
	s.sight.Want(s.desk, [3]any{m.album, m.Model, index}, func(ctx context.Context, publish func(sight)) error {
		seen, err := m.album.Look(ctx, m.Model, index)
		if err != nil {
			return err
		}
		p := picture.New(seen.Image)
		publish(sight{seen, m.album, index, p, figure.Figure{Tiles: []figure.Tile{
			{Caption: seen.Name, Image: seen.Image, Low: p.Low, High: p.High},
			// One scale for all weak responses shows that they are weak.
			{Caption: "response", Image: seen.Scores(), High: max(seen.Score(), 2*m.threshold)},
		}}})
		m.album.LookAhead(ctx, m.Model, index+1)
		return nil
	})
	return s.sight.Fresh()
}

// stale reports whether what is drawn is out of date by more than a moment of training.
func (s *Screen) stale() bool {
	v := s.sight.Value
	return !s.seen && (s.trainer.shown == nil || v.album != s.album.Value || v.index != s.index())
}

// Rows returns the settings of the view, and then the files.
func (s *Screen) Rows() []desk.Row {
	row := s.desk.Option(s.viewOption())
	row.Nudge = func(steps int) { s.show(min(max(s.view()+steps, 0), len(s.views)-1)) }
	return slices.Concat([]desk.Row{row}, s.views[s.view()].rows(), s.sourceRows())
}

// Actions returns the screen's keys.
func (s *Screen) Actions() []desk.Action {
	turn := func(by int) func() {
		return func() { s.show((s.view() + by + len(s.views)) % len(s.views)) }
	}
	return slices.Concat(
		[]desk.Action{{Keys: []string{"v"}, Hint: "view", Help: "Next view", Do: turn(1)}, {Keys: []string{"V"}, Help: "Previous view", Do: turn(-1)}},
		s.trainingActions(), s.views[s.view()].actions(),
	)
}

// Panels lays out the view, once there is an image to show.
func (s *Screen) Panels(area canvas.Rect) []desk.Panel {
	err := s.album.Err
	if s.modelled && s.view() != contestView {
		err = s.sight.Err
	}
	if err != nil || s.model.Value.Model == nil || s.sight.Value.Sight == nil && s.view() != contestView {
		return desk.Waiting(area, s.Title(), err)
	}
	return s.views[s.view()].panels(area)
}

// frame cuts an area into a status line, the settings, what they leave of their side, and the rest.
// The side is left empty unless it has least rows to spare.
func (s *Screen) frame(area canvas.Rect, least int) (status canvas.Rect, settings desk.Panel, side, rest canvas.Rect) {
	status, area = area.CutBottom(1)
	left, rest := area.CutLeft(desk.SettingsWidth(area))
	const borderAndGap = 3
	top, side := left.CutTop(len(s.Rows()) + borderAndGap)
	if side.H < least {
		top, side = left, canvas.Rect{}
	}
	return status.Inset(1, 0), desk.SettingsPanel(top), side, rest
}

// Measures returns the results that a lesson can check.
func (s *Screen) Measures() map[string]float64 {
	measures := map[string]float64{}
	set := func(name string, v float64) {
		if figure.Finite(v) {
			measures["tcrnet."+name] = v
		}
	}
	s.measureTraining(set)
	if s.modelled {
		s.measureFilter(set)
		s.measureScan(set)
		s.measureContest(set)
	}
	if s.seen {
		s.measurePicture(set)
	}
	return measures
}
