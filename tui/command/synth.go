package command

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"clutterlab/compute/scene"
	"clutterlab/model/files"
	"clutterlab/model/synth"
	"clutterlab/tui/console"
)

type synthCommand struct {
	Chips  synthChips  `cmd:"" help:"Render small scenes of one vehicle, or of clutter alone, as a .npy stack."`
	Frames synthFrames `cmd:"" help:"Render whole frames, with the labels and ranges that tcr train reads."`
}

func (synthCommand) Help() string {
	return synthHelp("chips --vehicle tank --out tanks.npy", "frames --count 200 --out train")
}

// synthHelp lists examples, and the vehicles.
func synthHelp(examples ...string) string {
	var text strings.Builder
	text.WriteString("Examples:\n\n")
	for _, example := range examples {
		fmt.Fprintf(&text, "  clutterlab synth %s\n", example)
	}
	text.WriteString("\nVehicles:\n\n")
	for _, v := range scene.Vehicles() {
		fmt.Fprintf(&text, "  %-9s %s\n", v.Name, v.Description)
	}
	return text.String()
}

// scenery is the flags that chips and frames share.
type scenery struct {
	Trees float64 `default:"0.2" placeholder:"SHARE" help:"The share of the ground that trees hide, 0 to 0.9 (${default})."`
	Noise float64 `default:"0.02" placeholder:"SIGMA" help:"The sensor's noise, where an engine is about 1 (${default})."`
	Seed  uint64  `default:"1" placeholder:"S" help:"One seed gives one set of scenes (${default})."`
}

type synthChips struct {
	Out       string   `required:"" placeholder:"FILE.npy" help:"The stack to write, [count, height, width]."`
	Vehicle   string   `default:"tank" placeholder:"NAME" help:"A vehicle, or none for clutter alone (${default})."`
	Count     int      `default:"100" placeholder:"N" help:"How many chips (${default})."`
	Size      string   `default:"64" placeholder:"WxH" help:"Width and height in pixels, or one number for both (${default})."`
	Heading   *float64 `placeholder:"DEGREES" help:"Counter-clockwise; 0 points right, as the templates do (random)."`
	Elevation float64  `default:"90" placeholder:"DEGREES" help:"The camera's angle above the horizon, 5 to 90 (${default})."`
	Scenery   scenery  `embed:""`
}

func (synthChips) Help() string {
	return synthHelp("chips --vehicle tank --count 1000 --out tanks.npy",
		"chips --vehicle truck --size 32 --heading 0 --out trucks.npy", "chips --vehicle none --trees 0.5 --out woods.npy")
}

func (s *synthChips) Run(c *console.Console) (err error) {
	chips := scene.Chips{AnyHeading: s.Heading == nil, Trees: s.Scenery.Trees, Noise: s.Scenery.Noise, Seed: s.Scenery.Seed}
	if s.Heading != nil {
		chips.Heading = *s.Heading
	}
	if chips.View, err = parseView(s.Size, s.Elevation); err != nil {
		return err
	}
	if !strings.EqualFold(s.Vehicle, "none") {
		if chips.Vehicle, err = scene.Find(s.Vehicle); err != nil {
			return err
		}
	}
	progress := c.Progress()
	err = synth.WriteChips(c.Context, s.Out, chips, s.Count, func(done int) { progress.Report("Rendering", done, s.Count, "") })
	progress.Clear()
	if err == nil {
		c.Printf("Wrote %s, a stack of shape [%d, %d, %d].\n", files.Printable(s.Out), s.Count, chips.Height, chips.Width)
	}
	return err
}

type synthFrames struct {
	Out       string   `required:"" placeholder:"DIR" help:"A new or empty folder for the frames, labels and ranges.csv."`
	Vehicle   []string `placeholder:"NAME" help:"The vehicles to draw from (all)."`
	Count     int      `default:"100" placeholder:"N" help:"How many frames (${default})."`
	Targets   int      `default:"4" placeholder:"N" help:"Vehicles in each frame; 0 gives clutter alone (${default})."`
	Size      string   `default:"640x512" placeholder:"WxH" help:"Width and height in pixels (${default})."`
	Ranges    string   `default:"1000:3500" placeholder:"NEAR:FAR" help:"Each frame's range is drawn between these, in metres (${default})."`
	Elevation float64  `default:"12" placeholder:"DEGREES" help:"The camera's angle above the horizon, 5 to 90 (${default})."`
	ByKind    bool     `help:"Label each vehicle by its name, in place of \"vehicle\"."`
	Scenery   scenery  `embed:""`
}

func (synthFrames) Help() string {
	return synthHelp("frames --count 200 --ranges 1000:2000 --out near",
		"frames --count 100 --ranges 2500:3500 --seed 2 --out far", "frames --vehicle tank,truck --by-kind --out pairs")
}

func (s *synthFrames) Run(c *console.Console) (err error) {
	frames := scene.Frames{Targets: s.Targets, Trees: s.Scenery.Trees, Noise: s.Scenery.Noise, Seed: s.Scenery.Seed}
	if frames.View, err = parseView(s.Size, s.Elevation); err != nil {
		return err
	}
	if frames.Near, frames.Far, err = parsePair(s.Ranges, ":", func(v string) (float64, error) { return strconv.ParseFloat(v, 64) }); err != nil {
		return fmt.Errorf("--ranges must be metres, such as 2500 or 1000:2000, got %q", s.Ranges)
	}
	for _, name := range s.Vehicle {
		v, err := scene.Find(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		frames.Vehicles = append(frames.Vehicles, v)
	}
	progress := c.Progress()
	vehicles, err := synth.WriteFrames(c.Context, s.Out, frames, s.Count, s.ByKind, func(done int) { progress.Report("Rendering", done, s.Count, "") })
	progress.Clear()
	if err != nil {
		return err
	}
	c.Printf("Wrote %s (frames: %d, vehicles: %d).\n", files.Printable(s.Out), s.Count, vehicles)
	if vehicles > 0 && !s.ByKind {
		c.Printf("Train on them with --class %s --reference-range %d.\n", synth.Class, scene.ReferenceRange)
	}
	return nil
}

func parseView(size string, elevation float64) (scene.View, error) {
	width, height, err := parsePair(strings.NewReplacer("X", "x", "×", "x").Replace(size), "x", strconv.Atoi)
	if err != nil {
		return scene.View{}, fmt.Errorf("--size must be pixels, such as 64 or 640x512, got %q", size)
	}
	if elevation == 0 { // To a View, zero would mean the default.
		return scene.View{}, fmt.Errorf("elevation must be from %d to 90, got 0", scene.MinElevation)
	}
	return scene.View{Height: height, Width: width, Elevation: elevation}, nil
}

// parsePair reads two values with a separator between them, or one value that stands for both.
func parsePair[T any](text, separator string, parse func(string) (T, error)) (first, second T, err error) {
	before, after, _ := strings.Cut(text, separator)
	first, errFirst := parse(strings.TrimSpace(before))
	second, errSecond := parse(strings.TrimSpace(cmp.Or(after, before)))
	return first, second, errors.Join(errFirst, errSecond)
}
