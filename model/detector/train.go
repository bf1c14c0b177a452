package detector

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/tcrnet"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/labels"
	"clutterlab/model/weights"
)

const (
	maxTrainingPixels = 1 << 30 // They are held in memory, at four bytes each.
	checkpointSteps   = 500
)

// Job is a model to train.
type Job struct {
	Dir string
	tcrnet.Provenance
	// ReferenceRange is in metres. If it is 0, the size of the targets decides.
	ReferenceRange float64
	// Every keeps one frame in so many, for experiments with less data. 0 keeps all, as 1 does.
	Every int
}

// Run is a job with its frames loaded. Its Training can be stepped directly, which writes no file.
type Run struct {
	*tcrnet.Training
	Job Job
	Set Set

	digest string
}

// Start loads a job's frames and derives the eigenfilters. It tells progress, from any goroutine,
// how many frames are loaded.
func Start(ctx context.Context, fsys fs.FS, job Job, progress func(done, total int)) (*Run, error) {
	if err := job.Recipe.Check(); err != nil {
		return nil, err
	}
	set, p, err := job.plan(fsys)
	if err != nil {
		return nil, err
	}
	sizes, err := measure(ctx, fsys, p, set.Frames)
	if err != nil {
		return nil, err
	}
	pixels := 0
	for _, s := range sizes {
		if pixels += s.prepared; pixels > maxTrainingPixels {
			return nil, fmt.Errorf("%s: the rescaled frames pass the limit of %d million pixels for training: keep fewer with --every",
				job.Dir, maxTrainingPixels/1_000_000)
		}
	}
	examples, sums := make([]tcrnet.Example, len(sizes)), make([]float64, len(sizes))
	var done atomic.Int64
	err = inGroups(sizes, func(from, to int) error {
		return each(ctx, to-from, func(i int) error {
			frame := set.Frames[from+i]
			image, err := imagefile.ReadOne(fsys, frame.Path)
			if err != nil {
				return err
			}
			sums[from+i] = floats.Sum(image.Data)
			examples[from+i], err = p.Example(image.Grid, frame.Range, frame.Truth)
			progress(int(done.Add(1)), len(sizes))
			return files.Named(frame.Path, err)
		})
	})
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	fmt.Fprint(digest, job.Recipe, p, sums)
	for _, frame := range set.Frames {
		fmt.Fprint(digest, frame.Range, frame.Truth)
	}
	training, err := tcrnet.NewTraining(ctx, examples, p, job.Provenance)
	return &Run{training, job, set, fmt.Sprintf("%x", digest.Sum(nil))}, files.Named(job.Dir, err)
}

// plan reads the labels, and settles which frames to train on and how to prepare them.
func (job Job) plan(fsys fs.FS) (set Set, p tcrnet.Preprocessing, err error) {
	found, err := labels.Read(fsys, job.Dir)
	if err != nil {
		return set, p, err
	}
	// A misspelt class to ignore would be taught as clutter, so those must occur too.
	if set, err = newSet(job.Dir, found, job.Classes, job.Ignore, slices.Concat(job.Classes, job.Ignore)); err != nil {
		return set, p, err
	}
	var kept []Frame
	var targets []tcrnet.Sighting
	for i := 0; i < len(set.Frames); i += min(max(job.Every, 1), len(set.Frames)) {
		frame := set.Frames[i]
		kept = append(kept, frame)
		for _, b := range frame.Truth.Targets {
			targets = append(targets, tcrnet.Sighting{Length: max(b.Right-b.Left, b.Bottom-b.Top), Range: frame.Range})
		}
	}
	switch set.Frames = kept; {
	case len(targets) == 0:
		return set, p, fmt.Errorf("%s: the %d frames that are kept hold no target: lower --every", job.Dir, len(kept))
	case job.ReferenceRange > 0 && kept[0].Range == 0:
		return set, p, fmt.Errorf("%s: a reference range needs each frame's range: add a ranges.csv (image,range), or leave out --reference-range", job.Dir)
	}
	return set, job.Recipe.Preprocessing(job.ReferenceRange, targets), nil
}

// CheckpointPath returns where the run that will write a model to out keeps its checkpoint.
func CheckpointPath(out string) string { return out + ".checkpoint" }

// Resume goes on from the checkpoint for out, if there is one. It refuses that of another run.
func (r *Run) Resume(out string) error {
	path := CheckpointPath(out)
	c, err := weights.LoadCheckpoint(files.Disk, path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("%w, with --restart", err)
	case c.Run != r.digest:
		return fmt.Errorf("%s: is step %d of a run with other settings or frames: discard it with --restart, or resume it with: %s",
			path, c.Steps, c.Model.Command)
	}
	return files.Named(path, r.Training.Resume(c.Checkpoint))
}

// Finish trains to the recipe's last step, calling report after each, and only then writes the model to out.
// Meanwhile it keeps a checkpoint, which it brings up to date if ctx ends and leaves as it was if training diverges.
func (r *Run) Finish(ctx context.Context, out string, report func(tcrnet.Progress)) error {
	path, saved := CheckpointPath(out), r.Steps()
	save := func() error {
		if r.Steps() == saved {
			return nil
		}
		saved = r.Steps()
		return weights.SaveCheckpoint(path, weights.Checkpoint{Checkpoint: r.Checkpoint(), Run: r.digest})
	}
	for r.Steps() < r.Job.Recipe.Steps {
		progress, err := r.Step(ctx)
		switch {
		case errors.Is(err, tcrnet.ErrDiverged) && saved > 0:
			return fmt.Errorf("%w: %s keeps step %d; train again with --restart and a --rate below %g", err, path, saved, r.Job.Recipe.Rate)
		case errors.Is(err, tcrnet.ErrDiverged):
			return fmt.Errorf("%w: train again with a --rate below %g", err, r.Job.Recipe.Rate)
		case err != nil:
			return errors.Join(err, save())
		case progress.Step%checkpointSteps == 0:
			if err := save(); err != nil {
				return err
			}
		}
		report(progress)
	}
	if err := weights.Save(out, r.Model()); err != nil {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return files.Named(path, err)
	}
	return nil
}
