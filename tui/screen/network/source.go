package network

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"clutterlab/model/gallery"
	"clutterlab/model/number"
	"clutterlab/model/scenario"
	"clutterlab/model/weights"
	"clutterlab/tui/desk"
)

// The keys of the screen's entries in Desk.Paths.
const (
	modelKey  = "tcrnet.model"
	imagesKey = "tcrnet.images"
	classKey  = "tcrnet.class"
)

var metres = desk.Option{
	Key: "tcrnet.range", Label: "range", Max: 1e6, Step: 50,
	Help: "Metres to the ground in every file. 0 reads each folder's ranges.csv.",
}

// Open brings the screen to the front of a desk, on a source's model and images.
func Open(d *desk.Desk, source gallery.Source) {
	d.Screen, d.Paths[modelKey], d.Paths[imagesKey] = "tcrnet", source.Model, source.Images
	d.Selected[d.Screen] = imageKey
	d.Put(metres, source.Range)
}

func (s *Screen) source() gallery.Source {
	paths := s.desk.Paths
	return gallery.Source{
		Model: cmp.Or(paths[modelKey], weights.Synthetic), Images: cmp.Or(paths[imagesKey], gallery.Chips),
		Class: paths[classKey], Range: s.desk.Get(metres),
	}
}

// setPath changes an entry of Desk.Paths, and resets the rows that only made sense for the old one.
func (s *Screen) setPath(key, path string, resets ...string) {
	s.opened++
	s.desk.Paths[key] = path
	for _, key := range resets {
		delete(s.desk.Options, key)
		delete(s.desk.Paths, key)
	}
}

func (s *Screen) sourceRows() []desk.Row {
	d, source := s.desk, s.source()
	model := s.pathRow(modelKey, source.Model, weights.Builtins(), thresholdKey, trainKey)
	model.Label, model.Help = "model", "A built-in model, or press enter for a file from tcr train."
	if s.trainer.shown != nil {
		model.Value, model.Help = "trained here", "The arrows go back to "+source.Model+"."
		model.Nudge = func(int) { s.setPath(modelKey, source.Model, thresholdKey, trainKey) }
	}
	generated := []string{gallery.Chips, gallery.Frames}
	images := s.pathRow(imagesKey, source.Images, generated, imageKey, xKey, yKey, rankKey, classKey, metres.Key)
	images.Label, images.Help = "images", "Rendered chips or frames, or press enter for a file or folder."
	if paths := strings.Count(source.Images, gallery.Separator) + 1; paths > 1 {
		images.Value = number.Count(paths) + " paths"
	}
	rows := []desk.Row{desk.Heading("Files"), model, images}
	if slices.Contains(generated, source.Images) {
		return rows
	}
	class := desk.Row{
		Key: classKey, Label: "targets", Text: source.Class, Value: cmp.Or(source.Class, "–"), Dim: source.Class == "",
		Help: "The labels that count as targets, with commas between.",
		Enter: func(text string) error {
			s.setPath(classKey, strings.TrimSpace(text))
			return nil
		},
	}
	distance := d.Option(metres)
	distance.Slider, distance.Value = false, distance.Value+" m"
	if v := s.sight.Value; v.Sight != nil && s.album.Err == nil {
		class.Value = cmp.Or(strings.Join(v.album.Classes, ","), class.Value)
		if distance.Dim = source.Range == 0; distance.Dim {
			distance.Value = rangeText(v.Range)
			distance.Nudge = func(steps int) { d.Put(metres, number.StepFrom(v.Range, metres.Step, steps)) }
		}
	}
	return append(rows, class, distance)
}

func rangeText(metres float64) string {
	if metres == 0 {
		return "unknown"
	}
	return fmt.Sprintf("%.5g m", metres)
}

// pathRow returns a row whose arrows go round the built-in choices and the last path that was entered.
func (s *Screen) pathRow(key, path string, builtins []string, resets ...string) desk.Row {
	if !slices.Contains(builtins, path) {
		s.ownPaths[key] = path
	}
	choices := builtins
	if own := s.ownPaths[key]; own != "" {
		choices = append(slices.Clip(builtins), own)
	}
	return desk.Row{
		Key: key, Text: path, Value: filepath.Base(strings.TrimPrefix(path, scenario.BuiltinPrefix)),
		Nudge: func(steps int) {
			if next := choices[min(max(slices.Index(choices, path)+steps, 0), len(choices)-1)]; next != path {
				s.setPath(key, next, resets...)
			}
		},
		Enter: func(text string) error {
			if text = strings.TrimSpace(text); text == "" {
				return errors.New(key + " needs a path, or " + strings.Join(builtins, " or "))
			}
			s.setPath(key, text, resets...)
			return nil
		},
	}
}
