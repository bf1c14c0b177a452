package command

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"clutterlab/compute/grid"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/labels"
	"clutterlab/tui/console"
	"clutterlab/tui/picture"
)

type inspectCommand struct {
	File string  `arg:"" help:"An image, a stack or a folder."`
	At   []pixel `sep:"none" placeholder:"FRAME,ROW,COL" help:"Print this pixel's value, counting from 0 at the top left. May be repeated."`
	JSON bool    `help:"Print JSON, without the picture."`
}

// Help is the long text of --help.
func (*inspectCommand) Help() string {
	return `Reads PNG, JPEG, TIFF, PGM, .npy, .npz, .mat and CSV as every other command does: values as stored, colour as brightness. Labels and ranges found with the images are shown too.

Examples:

  clutterlab inspect frame.tif --at 0,120,64
  clutterlab inspect frames/ --json
  clutterlab inspect chips.mat:truck            # one variable
  clutterlab inspect 'chips.npy#3'              # one frame
  clutterlab inspect 'frame.png[194,424,25,41]' # a crop: x, y, width, height`
}

type pixel struct{ frame, row, column int }

// UnmarshalText reads FRAME,ROW,COL.
func (p *pixel) UnmarshalText(text []byte) error {
	parts := strings.Split(string(text), ",")
	for i, field := range []*int{&p.frame, &p.row, &p.column} {
		var err error
		if len(parts) == 3 {
			*field, err = strconv.Atoi(strings.TrimSpace(parts[i]))
		}
		if len(parts) != 3 || err != nil || *field < 0 {
			return fmt.Errorf("give FRAME,ROW,COL as whole numbers from 0, such as 0,12,30; got %q", text)
		}
	}
	return nil
}

func (p pixel) String() string { return fmt.Sprintf("%d,%d,%d", p.frame, p.row, p.column) }

// inspection is what was read. Its size and type are those of the first frame.
type inspection struct {
	Frames     int            `json:"frames"`
	Height     int            `json:"height"`
	Width      int            `json:"width"`
	Min        float64        `json:"min"`
	Max        float64        `json:"max"`
	Mean       float64        `json:"mean"`
	At         []float64      `json:"at"`
	Type       string         `json:"type"`
	Differs    string         `json:"differs,omitempty"` // The first frame of another size or type.
	Labelled   int            `json:"labelled_frames,omitempty"`
	Classes    map[string]int `json:"classes,omitempty"`
	Ranges     []float64      `json:"range,omitempty"` // The least and the greatest.
	LabelError string         `json:"label_error,omitempty"`

	first   imagefile.Image
	pixels  float64
	objects []labels.Object // Of a single whole frame.
}

// Run reads the images one file at a time, so that a folder may be of any length.
func (cmd *inspectCommand) Run(c *console.Console) error {
	paths, err := imagefile.List(c.Files, cmd.File)
	if err != nil {
		return err
	}
	in := &inspection{Min: math.Inf(1), Max: math.Inf(-1), At: make([]float64, len(cmd.At))}
	if err := in.readLabels(c.Files, cmd.File, paths); err != nil {
		return err
	}
	progress := c.Progress()
	err = imagefile.Each(c.Files, cmd.File, func(image imagefile.Image) error {
		progress.Report("Reading", in.Frames, max(len(paths), in.Frames+1), "")
		if err := in.add(image, cmd.At); err != nil {
			return err
		}
		return c.Context.Err()
	})
	progress.Clear()
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(cmd.At, func(p pixel) bool { return p.frame >= in.Frames }); i >= 0 {
		return fmt.Errorf("--at %v: the last frame of %s is %d", cmd.At[i], cmd.File, in.Frames-1)
	}
	if cmd.JSON {
		return c.JSON(in)
	}
	cmd.print(c, in)
	return nil
}

func (in *inspection) add(image imagefile.Image, at []pixel) error {
	if in.Frames == 0 {
		in.first, in.Height, in.Width, in.Type = image, image.H, image.W, image.Sample.String()
	}
	if in.Differs == "" && (image.H != in.Height || image.W != in.Width || image.Sample != in.first.Sample) {
		in.Differs = fmt.Sprintf("%s is %d wide, %d high, %v", image.Name, image.W, image.H, image.Sample)
	}
	for i, p := range at {
		if p.frame != in.Frames {
			continue
		}
		if p.row >= image.H || p.column >= image.W {
			return fmt.Errorf("--at %v: %s has rows 0 to %d and columns 0 to %d", p, image.Name, image.H-1, image.W-1)
		}
		in.At[i] = image.At(p.row, p.column)
	}
	n := float64(len(image.Data))
	lo, hi, mean := summarise(image.Grid)
	in.Frames, in.pixels, in.Min, in.Max = in.Frames+1, in.pixels+n, min(in.Min, lo), max(in.Max, hi)
	share := n / in.pixels
	in.Mean = min(max(in.Mean*(1-share)+mean*share, in.Min), in.Max)
	return nil
}

func summarise(g grid.Grid) (lo, hi, mean float64) {
	const shrink = 0x1p-32 // Exact, and keeps the sum of the largest numbers finite.
	lo, hi = g.Data[0], g.Data[0]
	for _, v := range g.Data {
		mean += v * shrink
		if v < lo {
			lo = v
		} else if v > hi {
			hi = v
		}
	}
	return lo, hi, mean / float64(len(g.Data)) / shrink
}

// readLabels fails only for a folder: a single image is still worth showing when a file near it is at fault.
func (in *inspection) readLabels(fsys fs.FS, path string, paths []string) error {
	if imagefile.File(fsys, path) != path {
		return nil // Labels belong to whole frames.
	}
	single := paths[0] == path
	frames, err := labels.Read(fsys, path)
	if err != nil && single {
		in.LabelError = err.Error()
	} else if err != nil {
		return err
	}
	in.Classes = labels.Count(frames)
	nearest, farthest := math.Inf(1), 0.0
	for _, frame := range frames {
		if frame.Labelled {
			in.Labelled++
		}
		if single {
			in.objects = frame.Objects
		}
		nearest, farthest = min(nearest, frame.Range), max(farthest, frame.Range)
	}
	if farthest > 0 {
		in.Ranges = []float64{nearest, farthest}
	}
	return nil
}

func (cmd *inspectCommand) print(c *console.Console, in *inspection) {
	const mostColumns, mostRows, mostObjects = 80, 16, 6
	look := c.Look()
	line := func(name, format string, args ...any) {
		c.Printf("%-8s %s\n", name, files.Printable(fmt.Sprintf(format, args...)))
	}
	columns := mostColumns
	if c.Width > 0 {
		columns = min(columns, c.Width)
	}
	c.Printf("%s\n\n", strings.TrimSuffix(picture.New(in.first.Grid).Render(look, columns, mostRows), "\n"))
	line("Picture", "%s", in.first.Name)
	line("Frames", "%d", in.Frames)
	line("Size", "%d wide, %d high, %s", in.Width, in.Height, in.Type)
	if in.Differs != "" {
		line("", "but %s", in.Differs)
	}
	line("Values", "%.10g to %.10g, mean %.6g", in.Min, in.Max, in.Mean)
	for i, p := range cmd.At {
		line("At", "%v = %.10g", p, in.At[i])
	}
	if ranges := slices.Compact(slices.Clone(in.Ranges)); len(ranges) == 1 {
		line("Range", "%g m", ranges[0])
	} else if len(ranges) == 2 {
		line("Range", "%g to %g m", ranges[0], ranges[1])
	}
	if in.LabelError != "" {
		line("Labels", "not read: %s", in.LabelError)
	} else if in.Labelled > 0 {
		line("Labels", "%s", in.describeLabels())
	}
	for _, o := range in.objects[:min(len(in.objects), mostObjects)] {
		line("", "%-18s %s", cropOf(o.Box, in.Height, in.Width), o.Class)
	}
	if len(in.objects) > mostObjects {
		line("", "and %d more", len(in.objects)-mostObjects)
	}
}

func (in *inspection) describeLabels() string {
	var counts []string
	for _, class := range slices.Sorted(maps.Keys(in.Classes)) {
		counts = append(counts, fmt.Sprintf("%d %s", in.Classes[class], class))
	}
	text := cmp.Or(strings.Join(counts, ", "), "no objects")
	if in.Labelled < in.Frames {
		text += fmt.Sprintf(" (on %d of the frames)", in.Labelled)
	}
	return text
}

// cropOf returns the suffix of a path that cuts a box out of an h×w frame.
func cropOf(b grid.Box, h, w int) string {
	pixel := func(v float64, size int) int { return min(max(int(math.Round(v)), 0), size) }
	x, y := pixel(b.Left, w-1), pixel(b.Top, h-1)
	return fmt.Sprintf("[%d,%d,%d,%d]", x, y, max(pixel(b.Right, w)-x, 1), max(pixel(b.Bottom, h)-y, 1))
}
