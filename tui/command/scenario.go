package command

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"clutterlab/model/figure"
	"clutterlab/model/figure/export"
	"clutterlab/model/files"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
	"clutterlab/tui/console"
)

// scenarioFlags is how a command is given its scenario.
type scenarioFlags struct {
	Scenario string   `arg:"" optional:"" help:"A TOML file, or one of ${scenarios}."`
	Set      []string `sep:"none" predictor:"setting" placeholder:"KEY=VALUE" help:"Change a setting, such as clutter.true.sigma=2. May be repeated."`
}

// analyse opens the scenario and analyses it, so that whatever is wrong with it comes out at once.
func (f scenarioFlags) analyse(c *console.Console) (scenario.Scenario, *study.Analysis, error) {
	s, err := scenario.Open(c.Files, f.Scenario, f.Set)
	if errors.Is(err, fs.ErrNotExist) && filepath.Ext(f.Scenario) == "" {
		err = fmt.Errorf("%w; if a command was meant, --help lists them", err)
	}
	if err != nil {
		return s, nil, err
	}
	progress := c.Progress()
	defer progress.Clear()
	lab := c.Lab.Watched(func(stage string, done, total int) { progress.Report(stage, done, total, "") })
	analysis, err := lab.Analyse(c.Context, s)
	if f.Scenario != "" && err != nil {
		err = fmt.Errorf("%s: %w", f.Scenario, err)
	}
	return s, analysis, err
}

// pinFlags is how a command is given a baseline.
type pinFlags struct {
	Pin []string `sep:"none" predictor:"setting" placeholder:"KEY=VALUE" help:"Draw a baseline too: the scenario with this setting changed. May be repeated."`
}

// pinned returns the baseline, or nil if there is none.
func (f pinFlags) pinned(c *console.Console, s scenario.Scenario) (*scenario.Scenario, error) {
	if f.Pin == nil {
		return nil, nil
	}
	pinned, err := s.Question().With(f.Pin...)
	if err == nil {
		_, err = c.Lab.Analyse(c.Context, pinned)
	}
	return &pinned, files.Named("--pin", err)
}

// figureFlags is where a command's figure goes.
type figureFlags struct {
	Out   string `placeholder:"FILE" help:"Write the figure: .png, .svg, .pdf, or its points as .csv."`
	Print string `placeholder:"FORMAT" enum:",png,svg,pdf,csv" default:"" help:"Write the figure to standard output, and nothing else: png, svg, pdf or csv."`
}

// check finds out, before long work, whether the figure can be written.
func (f figureFlags) check(c *console.Console) error {
	switch {
	case (f.Print == "png" || f.Print == "pdf") && c.Width > 0:
		return fmt.Errorf("--print %s would write binary data to the terminal; send it to a file with >", f.Print)
	case f.Out == "":
		return nil
	case c.Remote:
		return errors.New("--out cannot write files over SSH; use --print FORMAT > FILE")
	}
	return export.Check(f.Out)
}

func (f figureFlags) wanted() bool { return f.Out != "" || f.Print != "" }

func (f figureFlags) write(c *console.Console, drawn figure.Figure) error {
	if f.Out != "" {
		if err := export.Write(f.Out, drawn); err != nil {
			return err
		}
	}
	if f.Print == "" {
		return nil
	}
	data, err := export.Bytes(drawn, "."+f.Print)
	if err == nil {
		_, err = c.Out.Write(data)
	}
	return err
}
