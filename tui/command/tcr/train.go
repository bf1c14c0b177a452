package tcr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"clutterlab/compute/tcrnet"
	"clutterlab/model/detector"
	"clutterlab/model/files"
	"clutterlab/tui/console"
)

type trainCommand struct {
	Dir            string   `arg:"" help:"A folder of frames and their labels, with ranges.csv if the ranges are known."`
	Class          []string `required:"" placeholder:"NAME" help:"The class or classes that are targets."`
	Ignore         []string `placeholder:"NAME" help:"Classes that are neither target nor clutter."`
	Out            string   `required:"" placeholder:"MODEL" help:"The safetensors file to write."`
	Recipe         string   `enum:"best,paper,qcf" default:"best" placeholder:"NAME" help:"best (the default), paper for TCRNet as published, or qcf for its quadratic correlation filter."`
	ReferenceRange *float64 `placeholder:"M" help:"Rescale frames to this range in metres (chosen from the targets' size)."`
	Steps          *int     `placeholder:"N" help:"Steps of training (the recipe's)."`
	Batch          *int     `placeholder:"N" help:"Chips in each step (the recipe's)."`
	Rate           *float64 `placeholder:"R" help:"The highest learning rate (the recipe's)."`
	Seed           uint64   `default:"1" placeholder:"S" help:"One seed gives one model (${default})."`
	Credit         string   `placeholder:"TEXT" help:"A credit for the data, kept in the model."`
	Restart        bool     `help:"Start again, in place of resuming from MODEL.checkpoint."`

	Loss           *string  `group:"Ablations" enum:"tcr,tcr-centre,mse,focal" placeholder:"NAME" help:"tcr, tcr-centre, mse or focal."`
	FirstLayer     *string  `group:"Ablations" enum:"eigen,learned" placeholder:"KIND" help:"eigen for fixed eigenfilters, or learned."`
	TargetFilters  *int     `group:"Ablations" placeholder:"N" help:"Eigenfilters of the largest eigenvalues (paper: 70)."`
	ClutterFilters *int     `group:"Ablations" placeholder:"N" help:"Eigenfilters of the smallest eigenvalues (paper: 30)."`
	FilterHeight   *int     `group:"Ablations" placeholder:"N" help:"Rows of the first layer's filters (paper: 20)."`
	FilterWidth    *int     `group:"Ablations" placeholder:"N" help:"Their columns (paper: 40)."`
	Augment        *bool    `group:"Ablations" negatable:"" help:"Vary the chips' rotation, scale, aspect and grey levels."`
	Mining         *float64 `group:"Ablations" placeholder:"SHARE" help:"The share of clutter chips cut at recent false alarms."`
	Every          *int     `group:"Ablations" placeholder:"N" help:"Train on one frame in N."`
}

func (trainCommand) Help() string {
	return "Labels are Pascal VOC, COCO, YOLO or CSV. After Ctrl-C, the same command resumes.\n\n" + examples(
		"train frames --class Car --ignore DontCare --out cars.safetensors",
		"train near --class vehicle --recipe paper --reference-range 2500 --out tcrnet.safetensors",
		"train near --class vehicle --recipe paper --loss mse --out mse.safetensors")
}

func (t *trainCommand) Run(c *console.Console) error {
	job, err := t.job()
	if err != nil {
		return err
	}
	if err := cmp.Or(files.CheckWritable(t.Out), files.CheckWritable(detector.CheckpointPath(t.Out))); err != nil {
		return err
	}
	progress := c.Progress()
	defer progress.Clear()
	run, err := detector.Start(c.Context, c.Files, job, func(done, total int) { progress.Report("Reading frames", done, total, "") })
	if err == nil && !t.Restart {
		err = run.Resume(t.Out)
	}
	if err != nil {
		return err
	}
	progress.Clear()
	describe(c, run)
	first := run.Steps()
	err = run.Finish(c.Context, t.Out, func(p tcrnet.Progress) {
		progress.Report("Training", p.Step-first, job.Recipe.Steps-first,
			fmt.Sprintf("loss %.3f, target to clutter %.0f dB", p.Loss, 10*math.Log10(p.Ratio)))
	})
	progress.Clear()
	if errors.Is(err, context.Canceled) && run.Steps() > 0 {
		c.Printf("Stopped at step %d. The same command, without --restart, resumes from %s.\n",
			run.Steps(), files.Printable(detector.CheckpointPath(t.Out)))
	}
	if err == nil {
		c.Printf("Wrote %s.\n", files.Printable(t.Out))
	}
	return err
}

// describe says what is about to be trained.
func describe(c *console.Console, run *detector.Run) {
	p, r := run.Model().Preprocessing, run.Job.Recipe
	scale := fmt.Sprintf("rescaled to a range of %g m", p.ReferenceRange)
	if p.ReferenceRange == 0 {
		scale = fmt.Sprintf("with no ranges, at %.2g times their size", p.Zoom)
	}
	c.Printf("%s in %s, %s.\n", counted(run.Set.Targets(), "target"), counted(len(run.Set.Frames), "frame"), scale)
	noteUnlabelled(c, run.Set)
	if r.Steps > 0 {
		c.Printf("Recipe %s: %s of %d chips.\n", r.Name, counted(r.Steps, "step"), r.Batch)
	}
	if run.Steps() > 0 {
		c.Printf("Resuming after step %d.\n", run.Steps())
	}
}

func noteUnlabelled(c *console.Console, set detector.Set) {
	if set.Unlabelled > 0 {
		c.Printf("Left out %s with no label file. An empty one marks a frame as clutter.\n", counted(set.Unlabelled, "frame"))
	}
}

// job returns what the flags ask for, with a command that repeats it even if the recipe's defaults change.
func (t *trainCommand) job() (job detector.Job, err error) {
	job = detector.Job{Dir: t.Dir, Every: 1, Provenance: tcrnet.Provenance{Classes: t.Class, Ignore: t.Ignore, Credit: t.Credit}}
	if job.ReferenceRange, err = positive("--reference-range", t.ReferenceRange); err != nil {
		return job, err
	}
	if job.Recipe, err = tcrnet.NewRecipe(t.Recipe); err != nil {
		return job, err
	}
	r := &job.Recipe
	words := []string{"clutterlab", "tcr", "train", t.Dir, "--class", strings.Join(t.Class, ",")}
	if len(t.Ignore) > 0 {
		words = append(words, "--ignore", strings.Join(t.Ignore, ","))
	}
	words = append(words, "--recipe", r.Name)
	loss, firstLayer := string(r.Loss), ""
	words = slices.Concat(words,
		apply("--reference-range", t.ReferenceRange, &job.ReferenceRange),
		apply("--steps", cmp.Or(t.Steps, &r.Steps), &r.Steps), apply("--batch", t.Batch, &r.Batch),
		apply("--rate", t.Rate, &r.Rate), apply("--seed", &t.Seed, &r.Seed),
		apply("--loss", t.Loss, &loss), apply("--first-layer", t.FirstLayer, &firstLayer),
		apply("--target-filters", t.TargetFilters, &r.TargetFilters), apply("--clutter-filters", t.ClutterFilters, &r.ClutterFilters),
		apply("--filter-height", t.FilterHeight, &r.FilterHeight), apply("--filter-width", t.FilterWidth, &r.FilterWidth),
		apply("--augment", t.Augment, &r.Augment), apply("--mining", t.Mining, &r.Mining), apply("--every", t.Every, &job.Every))
	if r.Loss = tcrnet.Loss(loss); firstLayer != "" {
		r.Learned = firstLayer == "learned"
	}
	if t.Credit != "" {
		words = append(words, "--credit", t.Credit)
	}
	job.Command = shellescape.QuoteCommand(append(words, "--out", t.Out))
	if job.Every < 1 {
		return job, fmt.Errorf("--every must be at least 1, got %d", job.Every)
	}
	return job, r.Check()
}

// apply stores a flag's value, if it was given, and returns the flag as it would be typed.
func apply[T any](flag string, given, setting *T) []string {
	if given == nil {
		return nil
	}
	*setting = *given
	return []string{fmt.Sprintf("%s=%v", flag, *given)}
}
