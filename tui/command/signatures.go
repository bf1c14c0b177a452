package command

import (
	"cmp"

	"clutterlab/model/figure"
	"clutterlab/model/report"
	"clutterlab/tui/canvas"
	"clutterlab/tui/console"
	"clutterlab/tui/picture"
)

type signaturesCommand struct {
	scenarioFlags
	figureFlags
	Of string `enum:"h0,h1" default:"h1" placeholder:"H" help:"The hypothesis to show: h0 or h1 (the default)."`
}

// Help is the long text of --help.
func (*signaturesCommand) Help() string {
	return `Shows the template and as many components as the scenario fits, each with its share of the signatures' variance.

Examples:

  clutterlab signatures builtin:tank --out tank.pdf
  clutterlab signatures --set h1.signatures=chips.npy --set signature.components=8`
}

// Run prints the pictures, and writes them.
func (cmd *signaturesCommand) Run(c *console.Console) error {
	if err := cmd.check(c); err != nil {
		return err
	}
	s, analysis, err := cmd.analyse(c)
	if err != nil {
		return err
	}
	target := analysis.Targets[map[string]int{"h0": 0, "h1": 1}[cmd.Of]]
	tiles := append([]figure.Tile{report.Template(target)}, report.Components(target)[:min(s.Components, len(target.Basis))]...)
	if err := cmd.write(c, figure.Figure{Tiles: tiles}); err != nil || cmd.Print != "" {
		return err
	}
	const usualWidth, side = 80, 19
	width := max(cmp.Or(c.Width, usualWidth), side)
	across := (width + 1) / (side + 1)
	page := canvas.New(width, (len(tiles)+across-1)/across*((side*analysis.Chip.H/analysis.Chip.W+1)/2+1), c.Look())
	for i, cell := range picture.Tile(page.Bounds(), target.Template, len(tiles), 0) {
		picture.Of(tiles[i]).Captioned(page.Sub(cell), tiles[i].Caption, canvas.Style{})
	}
	c.Printf("%s\n", page)
	return nil
}
