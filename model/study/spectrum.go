package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"clutterlab/compute/clutter"
	"clutterlab/compute/grid"
	"clutterlab/compute/parallel"
	"clutterlab/model/imagefile"
	"clutterlab/model/labels"
	"clutterlab/model/scenario"
)

// shape is a spectrum at the level that its model or file gives it, with its band gains.
type shape struct {
	clutter.Spectrum
	variance float64           // Before the gains.
	real     *clutter.Measured // For frames.
}

// level returns the factor on the shape that gives clutter the pixel deviation sigma.
func (s *shape) level(sigma scenario.Level) float64 {
	if sigma == 0 || s.variance == 0 {
		return 1
	}
	return float64(sigma*sigma) / s.variance
}

type shapeKey struct {
	scenario.Clutter
	source source
	stage  stage
}

func (l *Lab) shape(ctx context.Context, c scenario.Clutter, on stage) (*shape, error) {
	key := shapeKey{Clutter: c, stage: stage{chip: on.chip}}
	key.Sigma = 0
	if scenario.IsFile(c.Path) {
		key.source = l.source(c.Path)
	} else if c.Path != "" {
		key.stage = on
	}
	return l.buildShape(ctx, key)
}

func (l *Lab) buildShape(ctx context.Context, key shapeKey) (*shape, error) {
	return memo(ctx, l.cache, key, func() (*shape, int64, error) {
		gains, chip := key.Gains, key.stage.chip
		size := 8 * int64(chip.H*chip.W)
		if key.Gains = [clutter.Bands]float64{}; gains != key.Gains {
			flat, err := l.buildShape(ctx, key)
			if err != nil {
				return nil, 0, err
			}
			return &shape{flat.WithGains(gains), flat.variance, flat.real}, size, nil
		}
		var (
			s   shape
			err error
		)
		switch key.Model {
		case scenario.File:
			s.Spectrum, err = l.readSpectrum(key.Path, chip)
		case scenario.Frames:
			need := key.stage.size(key.stage.count(clutterChips))
			s.real, err = inLane(ctx, l, need, func() (*clutter.Measured, error) { return l.survey(ctx, key.Path, key.stage) })
			if err == nil {
				s.Spectrum, size = s.real.Spectrum, size*int64(s.real.Patches())/4
			}
		default:
			s.Spectrum, err = clutter.Model{
				Kind: clutter.Kind(key.Model), Sigma: 1, Length: key.Length, Exponent: key.Exponent,
				Anisotropy: key.Anisotropy, Angle: key.Angle, Floor: key.Floor,
			}.Spectrum(chip.H, chip.W)
		}
		if err != nil {
			return nil, 0, err
		}
		s.variance = s.Variance()
		return &s, size, nil
	})
}

func (l *Lab) readSpectrum(path string, chip scenario.Size) (clutter.Spectrum, error) {
	image, err := imagefile.ReadSpectrum(l.Files, path)
	if err != nil {
		return clutter.Spectrum{}, err
	}
	if image.H != chip.H || image.W != chip.W {
		return clutter.Spectrum{}, fmt.Errorf("%s: the spectrum is %d×%d, but the chip is %d×%d",
			path, image.H, image.W, chip.H, chip.W)
	}
	spectrum, err := clutter.FromEigenvalues(image.Grid)
	return spectrum, about(path, err)
}

// survey fits clutter to the frames at a path, outside every labelled box.
func (l *Lab) survey(ctx context.Context, path string, on stage) (*clutter.Measured, error) {
	survey := clutter.NewSurvey(on.chip.H, on.chip.W)
	if scenario.IsFile(path) {
		if err := l.surveyFrames(ctx, survey, path); err != nil {
			return nil, err
		}
	} else {
		chips, err := on.chips(ctx, scenario.Hypothesis{Template: scenario.None}, path, clutterChips)
		if err != nil {
			return nil, err
		}
		for _, chip := range chips {
			survey.Add(chip, nil)
		}
	}
	measured, err := survey.Finish()
	return measured, about(path, err)
}

func (l *Lab) surveyFrames(ctx context.Context, survey *clutter.Survey, path string) error {
	frames, err := labels.Read(l.Files, path)
	for done := 0; done < len(frames) && err == nil; {
		l.report("Fitting clutter", done, len(frames))
		batch := l.nextBatch(frames[done:])
		var patches []clutter.Patch
		if patches, err = l.cutPatches(ctx, survey, batch); err == nil {
			survey.Take(patches)
		}
		done += len(batch)
	}
	return err
}

// nextBatch returns as many of the first frames as may be in memory together, and at least one.
func (l *Lab) nextBatch(frames []labels.Frame) []labels.Frame {
	const batchBytes = 64 << 20
	var size int64
	for i, frame := range frames {
		h, w, _, _ := imagefile.Header(l.Files, frame.Path) // Reading it will say what is wrong.
		// The header misses the depth of a stack, and the file's length its compression.
		if size += max(8*int64(h)*int64(w), l.sizeOf(frame.Path)); size > batchBytes {
			return frames[:max(i, 1)]
		}
	}
	return frames
}

// cutPatches reads frames on every core, and returns their patches, or the first error, in order.
func (l *Lab) cutPatches(ctx context.Context, survey *clutter.Survey, frames []labels.Frame) ([]clutter.Patch, error) {
	patches, errs := make([][]clutter.Patch, len(frames)), make([]error, len(frames))
	err := parallel.For(ctx, len(frames), func(_, i int) error {
		boxes := make([]grid.Box, len(frames[i].Objects))
		for j, object := range frames[i].Objects {
			boxes[j] = object.Box
		}
		errs[i] = imagefile.Each(l.Files, frames[i].Path, func(image imagefile.Image) error {
			patches[i] = append(patches[i], survey.Cut(image.Grid, boxes)...)
			return ctx.Err()
		})
		return nil
	})
	return slices.Concat(patches...), cmp.Or(err, cmp.Or(errs...))
}

// Fit is how clutter from frames compares with the models: the nearest one, their distance, and its tails.
type Fit struct {
	Model    clutter.Model
	Decibels float64
	Tails    clutter.Tails
}

// Fit describes the true clutter, which must come from frames.
func (a *Analysis) Fit(ctx context.Context) (*Fit, error) {
	return memo(ctx, a.lab.cache, a.Clutter.Real, func() (*Fit, int64, error) {
		fit := &Fit{Tails: a.Clutter.Real.Tails()}
		fit.Model, fit.Decibels = clutter.Nearest(a.Clutter.Real.Spectrum)
		return fit, 0, nil
	})
}
