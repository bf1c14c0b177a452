package gallery

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"gonum.org/v1/gonum/stat"

	"clutterlab/compute/grid"
	"clutterlab/compute/tcrnet"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/number"
	"clutterlab/model/study"
)

// Shot is one image of an album, with what is known of it.
type Shot struct {
	Image    grid.Grid
	Name     string
	Range    float64 // In metres, or 0 if unknown: the image then keeps its size.
	Labelled bool
	Truth    tcrnet.Truth

	rendered bool
}

func (s *Shot) rangeFor(m *tcrnet.Model) float64 {
	if s.rendered {
		return rangeFor(m, s.Range)
	}
	return cmp.Or(s.Range, m.ReferenceRange)
}

// Sight is what a model makes of a shot. Without labels, every detection is judged a false alarm.
type Sight struct {
	*Shot
	*tcrnet.Response
	tcrnet.Matched
	Model *tcrnet.Model
}

// Score returns that of the strongest detection, or 0 if there is none.
func (s *Sight) Score() float64 {
	if len(s.Detections) == 0 {
		return 0
	}
	return s.Detections[0].Score
}

const (
	mostSharedPixels = 1 << 19 // Larger frames would crowd everything else out of the cache.
	bytesPerPixel    = 32      // While a frame is read, rescaled and scored.
)

// Look returns what a model, which need not be the album's, makes of image i, counted from 0.
func (a *Album) Look(ctx context.Context, m *tcrnet.Model, i int) (*Sight, error) {
	if !a.keeps(m, i) {
		return a.look(ctx, m, i)
	}
	type key struct {
		*Album
		i int
	}
	return study.Shared(ctx, a.lab, key{a, i}, func() (*Sight, int64, error) {
		sight, err := a.look(ctx, m, i)
		if err != nil {
			return nil, 0, err
		}
		const imageAndScores = 8 + 4
		return sight, imageAndScores * int64(len(sight.Image.Data)), nil
	})
}

// LookAhead has image i ready for a later Look, if there is such an image and it would be kept.
func (a *Album) LookAhead(ctx context.Context, m *tcrnet.Model, i int) {
	if i < a.Len() && a.keeps(m, i) {
		_, _ = a.Look(ctx, m, i) // The later Look reports any error.
	}
}

func (a *Album) keeps(m *tcrnet.Model, i int) bool {
	return m == a.Network && a.entries[i].pixels <= mostSharedPixels
}

func (a *Album) look(ctx context.Context, m *tcrnet.Model, i int) (*Sight, error) {
	shot, err := a.shot(ctx, i)
	if err != nil {
		return nil, err
	}
	sight, metres := &Sight{Shot: shot, Model: m}, shot.rangeFor(m)
	h, w, err := m.Size(shot.Image.H, shot.Image.W, metres)
	if err == nil {
		err = a.afford(float64(h * w))
	}
	if err == nil {
		err = a.lab.Turn(ctx, func() (err error) {
			if sight.Response, err = m.Respond(ctx, shot.Image, metres); err == nil {
				sight.Matched = shot.Truth.Match(sight.Peaks(), tcrnet.HitRadius)
			}
			return err
		})
	}
	return sight, files.Named(shot.Name, err)
}

func (a *Album) afford(pixels float64) error {
	if most := a.lab.Limits().Memory / bytesPerPixel; pixels > float64(most) {
		return fmt.Errorf("needs more than the limit of %s pixels: check its range, or use less of it", number.Count(int(most)))
	}
	return nil
}

func (a *Album) shot(ctx context.Context, i int) (shot *Shot, err error) {
	if a.Generated() {
		err = a.lab.Turn(ctx, func() error {
			shot = render(a.Images, i)
			return nil
		})
		return shot, err
	}
	e := a.entries[i]
	if err := a.afford(e.pixels); err != nil {
		return nil, files.Named(e.Path, err)
	}
	read := func() (images []imagefile.Image, size int64, err error) {
		err = a.lab.Turn(ctx, func() (err error) {
			images, err = imagefile.Read(a.lab.Files, e.Path)
			return err
		})
		return images, 8 * int64(e.pixels), err
	}
	var images []imagefile.Image
	if e.stacked == 0 {
		images, _, err = read()
	} else {
		type key struct {
			path  string
			stamp int64
		}
		images, err = study.Shared(ctx, a.lab, key{e.Path, a.lab.Stamp(e.Path)}, read)
	}
	if err != nil {
		return nil, err
	}
	if e.stacked > len(images) {
		return nil, fmt.Errorf("%s: has lost frames since it was opened: open it again", e.Path)
	}
	image := images[max(e.stacked-1, 0)]
	return &Shot{Image: image.Grid, Name: filepath.Base(image.Name), Range: e.Range, Labelled: e.labelled, Truth: e.Truth}, nil
}

// Threshold returns a threshold to start from. Scores other than probabilities have no natural scale,
// so it lies a third of the way from the mean to the peak of the response to the album's first image.
func (a *Album) Threshold(ctx context.Context, m *tcrnet.Model) float64 {
	const usual = 0.3
	if m.Output == tcrnet.Probability {
		return usual
	}
	first, err := a.Look(ctx, m, 0)
	if err != nil { // It is reported when that image is looked at, and must not hide the others.
		return usual
	}
	mean := stat.Mean(first.Scores().Data, nil)
	return number.Round(mean+(first.Score()-mean)/3, 2)
}
