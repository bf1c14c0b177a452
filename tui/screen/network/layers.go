package network

import (
	"context"
	"fmt"
	"strings"

	"clutterlab/compute/tcrnet"
	"clutterlab/model/figure"
	"clutterlab/model/gallery"
	"clutterlab/model/number"
	"clutterlab/model/report"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
	"clutterlab/tui/picture"
)

type activations struct {
	gallery.Activations
	model *tcrnet.Model
	layer int
}

// modelKnown reports whether the model in use is that of the settings, which may have changed since Update.
func (s *Screen) modelKnown() bool {
	m := s.model.Value
	return m.Model != nil && m.album.Model == s.source().Model
}

func (s *Screen) filterOption() desk.Option {
	return counter("tcrnet.filter", "filter", "Target filters come first, and then clutter filters; the best of each lead.",
		len(s.model.Value.filters), s.modelKnown())
}

func (s *Screen) layerOption() desk.Option {
	o := counter("tcrnet.layer", "layer", "The layer whose output is shown, for the pixels around the cursor.", 0, false)
	if o.Default = 3; s.modelKnown() { // The first ReLU.
		o.Max = float64(len(s.model.Value.Net.Layers()))
	}
	return o
}

func (s *Screen) channelOption() desk.Option {
	a := s.activations.Value
	return counter("tcrnet.channel", "channel", "The channel that is enlarged. Each is drawn on its own scale.",
		len(a.Channels), a.Channels != nil && a.layer == s.desk.Index(s.layerOption()))
}

func (s *Screen) wantActivations(wanted bool) {
	if !wanted {
		return
	}
	v, at, layer := s.sight.Value, s.cursor(), s.desk.Index(s.layerOption())
	if s.view() == filtersView {
		layer = 1
	}
	s.activations.Want(s.desk, [3]any{v.Sight, at, layer}, func(ctx context.Context, publish func(activations)) error {
		a, err := v.album.Activations(ctx, v.Sight, layer, at.x, at.y)
		if err == nil {
			publish(activations{a, v.Model, layer})
		}
		return err
	})
}

func (s *Screen) activationsStale() bool {
	return s.stale() || !s.activations.Fresh() && !s.trainer.job.Running()
}

func (s *Screen) measureFilter(set func(string, float64)) {
	if gammas := s.model.Value.Eigenvalues; len(gammas) > 0 {
		gamma := gammas[s.desk.Index(s.filterOption())-1]
		set("gamma", gamma)
		set("eigenvalue", tcrnet.Lambda(gamma))
	}
}

func (s *Screen) filterRows() []desk.Row {
	return append([]desk.Row{s.desk.Option(s.filterOption()), s.imageRow()}, s.cursorRows()...)
}

// filterPanels puts the sheet of filters over the chosen one, its output and the eigenvalues.
func (s *Screen) filterPanels(area canvas.Rect) []desk.Panel {
	status, settings, side, rest := s.frame(area, 6)
	m, a := s.model.Value, s.activations.Value
	chosen := min(s.desk.Index(s.filterOption()), len(m.filters)) - 1
	lower, sheet := rest.CutBottom(max(rest.H*2/5, 7))
	title, columns := "Learned filters", 2
	if len(m.Eigenvalues) > 0 {
		title, columns = "Eigenfilters", 3
	}
	output := lower.Column(1, columns)
	if columns == 3 && lower.W < 100 {
		columns = 2
		if side.H >= 2*heightFor(side.W, 2)-2 {
			side, output = side.Row(0, 2), side.Row(1, 2)
		} else {
			side, output = canvas.Rect{}, side
		}
	}
	panels := []desk.Panel{
		s.sheetPanel(sheet, title, m.filters, s.filterOption(), s.stale()),
		tilePanel(lower.Column(0, columns), fmt.Sprint("Filter ", chosen+1), m.filters[chosen], s.stale()),
	}
	if len(m.Eigenvalues) > 0 {
		panels = append(panels, s.eigenvaluePanel(lower.Column(columns-1, columns), chosen))
	}
	if a.layer == 1 && chosen < len(a.Channels) {
		panels = append(panels,
			tilePanel(output, "Its output", a.Channels[chosen], s.activationsStale()), tilePanel(side, "Input", a.Input, s.activationsStale()))
	}
	return append(panels, settings, linePanel(status, canvas.Plain, filterText(m, chosen)...))
}

func filterText(m model, i int) []string {
	if len(m.Eigenvalues) == 0 {
		return []string{"This first layer was learned from scratch, so it has no eigenvalues."}
	}
	gamma, more, less := m.Eigenvalues[i], "targets", "clutter"
	numbers := fmt.Sprintf("γ %s  λ %s", number.Short(gamma), number.Short(tcrnet.Lambda(gamma)))
	if gamma < 1 {
		gamma, more, less = 1/gamma, less, more
	}
	return []string{fmt.Sprintf("%s: %s times as much energy on %s as on %s.", numbers, number.Exact(number.Round(gamma, 3)), more, less), numbers}
}

func (s *Screen) eigenvaluePanel(r canvas.Rect, chosen int) desk.Panel {
	f := figure.Figure{Title: "Eigenvalues", X: figure.Axis{Label: "filter"}, Y: figure.Axis{Label: "λ", Min: -1, Max: 1}}
	m := s.model.Value
	sides := [2]figure.Series{{Colour: report.HypothesisColours[0]}, {Colour: report.HypothesisColours[1]}}
	var cursor []figure.Point
	for i, gamma := range m.Eigenvalues {
		p, side := figure.Point{X: float64(i + 1), Y: tcrnet.Lambda(gamma)}, &sides[0]
		if i < m.Recipe.TargetFilters {
			side = &sides[1]
		}
		if side.Points = append(side.Points, p); i == chosen {
			cursor = append(cursor, p)
		}
	}
	f.Series = append(sides[:], figure.Series{Mark: figure.Dots, Colour: figure.Muted, Points: cursor})
	return desk.Panel{Rect: r, Title: f.Title, Figure: &f, Stale: s.stale(), Pick: func(x, _ float64) {
		s.desk.Put(s.filterOption(), float64(int(x+0.5)))
	}}
}

func (s *Screen) layerRows() []desk.Row {
	d := s.desk
	return append([]desk.Row{d.Option(s.layerOption()), d.Option(s.channelOption()), s.imageRow()}, s.cursorRows()...)
}

// layerPanels puts the sheet of a layer's channels over the input and the chosen channel, beside the list of layers.
func (s *Screen) layerPanels(area canvas.Rect) []desk.Panel {
	a := s.activations.Value
	if a.Channels == nil || s.activations.Err != nil {
		return desk.Waiting(area, "Layers", s.activations.Err)
	}
	status, settings, side, rest := s.frame(area, 4)
	lower, sheet := rest.CutBottom(max(rest.H*2/5, 7))
	chosen, stale := min(s.desk.Index(s.channelOption()), len(a.Channels))-1, s.activationsStale()
	shape := func(layer int) string {
		return fmt.Sprintf("%d×%d×%d", a.Shapes[layer][0], a.Shapes[layer][1], a.Shapes[layer][2])
	}
	list := listPanel(side, len(a.Shapes)-1, a.layer-1, func(i int) item {
		it := item{label: fmt.Sprint(i+1, " ", gallery.LayerName(a.model, i+1)), value: shape(i + 1)}
		if side.W < 32 {
			it.value = fmt.Sprint(a.Shapes[i+1][0])
		}
		return it
	}, func(i int) { s.desk.Put(s.layerOption(), float64(i+1)) })
	list.Title = "Layers"
	name, tile := fmt.Sprintf("Layer %d, %s", a.layer, gallery.LayerName(a.model, a.layer)), a.Channels[chosen]
	return []desk.Panel{
		s.sheetPanel(sheet, name, a.Channels, s.channelOption(), stale),
		tilePanel(lower.Column(0, 2), "Input", a.Input, stale),
		tilePanel(lower.Column(1, 2), fmt.Sprint("Channel ", chosen+1), tile, stale),
		settings, list,
		linePanel(status, canvas.Plain, fmt.Sprintf("%s → %s. Channel %d runs from %s to %s.",
			shape(a.layer-1), shape(a.layer), chosen+1, number.Short(tile.Low), number.Short(tile.High))),
	}
}

// sheetPanel shows the page of tiles that holds the one which an option chooses. A click chooses another.
func (s *Screen) sheetPanel(r canvas.Rect, title string, tiles []figure.Tile, o desk.Option, stale bool) desk.Panel {
	chosen := min(s.desk.Index(o), len(tiles)) - 1
	across := 6
	if s.view() == filtersView {
		across = 4 // Their fine detail averages to grey in a smaller tile.
	}
	page := func(inside canvas.Rect) (cells []canvas.Rect, first int) {
		shape := tiles[0].Image
		least := min(max((inside.W+1)/across-1, 12), max(shape.W, 10), 2*(inside.H-1)*shape.W/shape.H)
		cells = picture.Tile(inside, shape, len(tiles), least)
		first = chosen / max(len(cells), 1) * len(cells)
		return cells[:min(len(cells), len(tiles)-first)], first
	}
	return desk.Panel{
		Rect: r, Title: title, Remark: fmt.Sprintf("%d of %d", chosen+1, len(tiles)), Stale: stale,
		Figure: &figure.Figure{Title: title, Tiles: tiles},
		Draw: func(c canvas.Canvas) {
			cells, first := page(c.Bounds())
			for i, cell := range cells {
				tile, style := tiles[first+i], canvas.Ink(canvas.Muted)
				if first+i == chosen {
					style = canvas.Style{Ink: canvas.Accent, Bold: true, Reverse: true}
				}
				count, _, _ := strings.Cut(tile.Caption, " ")
				picture.Of(tile).Captioned(c.Sub(cell), c.Sub(cell).Fitting(tile.Caption, count), style)
			}
		},
		Click: func(inside canvas.Rect, x, y int) {
			cells, first := page(inside)
			for i, cell := range cells {
				if cell.Contains(x, y) {
					s.desk.Put(o, float64(first+i+1))
				}
			}
		},
	}
}
