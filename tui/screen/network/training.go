package network

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clutterlab/compute/tcrnet"
	"clutterlab/model/figure"
	"clutterlab/model/gallery"
	"clutterlab/model/number"
	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
)

const whileTraining = "This waits for training to end. t stops it."

// recipeOptions returns the choice of a recipe, and of what can be changed in it.
// A remote user shares the machine, and gets only the quick one.
func (s *Screen) recipeOptions() (recipe, loss, steps desk.Option) {
	recipe = desk.Option{
		Key: "tcrnet.recipe", Label: "recipe", Choices: gallery.Recipes,
		Help: "quick is a small TCRNet, paper the paper's, and best a deeper network.",
	}
	steps = desk.Option{Key: "tcrnet.steps", Label: "steps", Min: 1, Max: 1_000_000, Help: "Batches to learn from. Half of each are targets."}
	if s.desk.Remote != "" {
		recipe.Choices, steps.Max = recipe.Choices[:1], float64(gallery.NewRecipe(gallery.Quick).Steps)
	}
	usual := gallery.NewRecipe(recipe.Choices[s.desk.Index(recipe)])
	steps.Default, steps.Step = float64(usual.Steps), number.RoundStep(float64(usual.Steps)/8)
	loss = desk.Option{
		Key: "tcrnet.loss", Label: "loss", Default: float64(slices.Index(tcrnet.Losses, usual.Loss)),
		Help: "tcr is eq. 7: the log of the energy on clutter over that on targets.",
	}
	for _, l := range tcrnet.Losses {
		loss.Choices = append(loss.Choices, string(l))
	}
	return recipe, loss, steps
}

func (s *Screen) course() gallery.Course {
	d := s.desk
	recipe, loss, steps := s.recipeOptions()
	c := gallery.Course{Recipe: gallery.NewRecipe(recipe.Choices[d.Index(recipe)]), Shared: d.Remote != ""}
	c.Recipe.Loss, c.Recipe.Steps = tcrnet.Losses[d.Index(loss)], d.Index(steps)
	if d.Remote == "" && s.album.Fresh() && s.album.Value.Folder != "" {
		c.Album = s.album.Value
	}
	return c
}

func (s *Screen) toggleTraining() { s.setTraining(!s.training()) }

func (s *Screen) trainingActions() []desk.Action {
	train := desk.Action{Keys: []string{"t"}, Help: "Train a network, or stop", Do: s.toggleTraining}
	save := desk.Action{Keys: []string{"S"}, Help: "Save the model", Do: s.saveModel}
	switch {
	case s.trainer.job.Running():
		train.Hint = "stop"
	case s.view() == trainingView:
		train.Hint = "train"
	}
	if s.view() == trainingView && s.desk.Remote == "" {
		save.Hint = "save model"
	}
	return []desk.Action{train, save}
}

func (s *Screen) trainingRows() []desk.Row {
	d := s.desk
	recipe, loss, steps := s.recipeOptions()
	count := d.Option(steps)
	count.Slider, count.Value = false, number.Count(d.Index(steps))
	run := desk.Row{
		Key: trainKey, Label: "training", Value: "off", Help: "Trains on " + courseText(s.course()) + ". t does the same.",
		Nudge: func(steps int) { s.setTraining(steps > 0) },
		Enter: func(text string) error {
			if text = strings.ToLower(strings.TrimSpace(text)); text != "on" && text != "off" {
				return fmt.Errorf("%s must be on or off, got %q", trainKey, text)
			}
			s.setTraining(text == "on")
			return nil
		},
	}
	if s.training() {
		run.Value = "on"
	}
	run.Text = run.Value
	return []desk.Row{d.Option(recipe), d.Option(loss), count, run, s.imageRow(), s.thresholdRow()}
}

func courseText(c gallery.Course) string {
	if c.Album == nil {
		return "rendered scenes"
	}
	return "the frames of " + filepath.Base(c.Album.Folder)
}

func (s *Screen) measureTraining(set func(string, float64)) {
	if t := s.trainer.job.Value; s.trainer.trained() == nil {
		set("steps", 0)
	} else if set("steps", float64(t.Done)); len(t.Ratio) > 0 {
		set("ratio", last(t.Ratio))
		set("ratio_gain", last(t.Ratio)-t.Ratio[0].Y)
	}
}

func last(points []figure.Point) float64 { return points[len(points)-1].Y }

// trainingPanels puts the ratio and the loss over the image and the response that they explain.
func (s *Screen) trainingPanels(area canvas.Rect) []desk.Panel {
	status, settings, list, rest := s.frame(area, 4)
	image := s.sight.Value.Image
	lower, plots := rest.CutBottom(min(heightFor(rest.W/2, float64(image.W)/float64(image.H)), rest.H/2))
	ratio, loss := plots.Column(0, 2), plots.Column(1, 2)
	picture, response := lower.Column(0, 2), lower.Column(1, 2)
	if rest.H < 16 { // Beside a lesson, the ratio alone tells the story.
		ratio, rest = rest.CutLeft(rest.W * 3 / 5)
		loss, plots, picture, response = canvas.Rect{}, ratio, rest.Row(0, 2), rest.Row(1, 2)
	}
	t := s.trainer.job.Value
	curve := func(r canvas.Rect, title, label string, colour int, points []figure.Point) desk.Panel {
		p := desk.Panel{Rect: r, Title: title, Figure: &figure.Figure{
			Title: title, X: figure.Axis{Label: "step", Max: float64(t.Total)}, Y: figure.Axis{Label: label},
			Series: []figure.Series{{Colour: colour, Points: points}},
		}}
		if len(points) > 0 {
			p.Remark = number.Short(last(points))
		}
		return p
	}
	panels := []desk.Panel{curve(ratio, "Target to clutter", "dB", 2, t.Ratio), curve(loss, "Loss", "loss", 1, t.Loss)}
	if s.trainer.trained() == nil {
		text := "t trains a new network on " + courseText(s.course()) + ".\nIts response appears here as it learns."
		if s.trainer.job.Running() {
			text = s.trainingText()
		}
		panels = []desk.Panel{noticePanel(plots, "Training", text, canvas.Muted)}
	}
	line := linePanel(status, canvas.Plain, s.trainingText())
	if s.trainer.run == 0 {
		line = s.statusPanel(status)
	} else if err := s.trainer.job.Err; err != nil {
		line = linePanel(status, canvas.Bad, err.Error())
	}
	return append(panels, s.imagePanel(picture), s.responsePanel(response), settings, s.detectionsPanel(list), line)
}

func (s *Screen) trainingText() string {
	job := &s.trainer.job
	t := job.Value
	switch {
	case s.trainer.trained() == nil && !job.Running():
		return "Stopped before the first step."
	case !job.Fresh():
		return "Preparing the frames…"
	case t.Model == nil && t.Done < t.Total:
		return fmt.Sprintf("Preparing the frames, %d%%", 100*t.Done/t.Total)
	case t.Model == nil:
		return "Deriving the first layer…"
	}
	text := fmt.Sprintf("Step %s of %s", number.Count(t.Done), number.Count(t.Total))
	if len(t.Ratio) > 0 {
		text += fmt.Sprintf(". The ratio went from %.1f to %.1f dB", t.Ratio[0].Y, last(t.Ratio))
	}
	if job.Running() && t.Left > time.Second {
		text += ". " + t.Left.Round(time.Second).String() + " left"
	}
	return text + "."
}
