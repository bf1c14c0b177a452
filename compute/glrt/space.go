package glrt

import (
	"math"
	"math/cmplx"

	"clutterlab/compute/clutter"
	"clutterlab/compute/fourier"
	"clutterlab/compute/grid"
	"clutterlab/compute/kernel"
)

// field is an image in the coordinates where the H_K norm (eq. 9) is the Euclidean one. It is a fourier.Half,
// whitened, as pairs of real and imaginary parts. Phases count from the chip's centre, so that a half turn
// only conjugates it. Its first value is DC.
type field = []float64

func energy(x field) float64 { return kernel.Dot(x, x) }

// space converts between images and fields.
type space struct {
	h, w    int
	cropped bool
	shape   clutter.Spectrum
	gain    []float64    // 1/√λ of each coefficient
	centre  []complex128 // moves the origin to the centre, and counts the mirrored columns in
}

func newSpace(shape clutter.Spectrum, cropped bool) *space {
	s := &space{h: shape.H, w: shape.W, cropped: cropped, shape: shape}
	s.gain = s.perCoefficient(shape.Grid, func(v float64) float64 { return 1 / math.Sqrt(v) })
	down := fourier.Ramp(s.h, -0.5)
	for kx, across := range fourier.Ramp(s.w, -0.5)[:fourier.Columns(s.w)] {
		for _, phase := range down {
			s.centre = append(s.centre, phase*across*complex(math.Sqrt(fourier.Copies(kx, s.w)), 0))
		}
	}
	return s
}

// perCoefficient returns f of the values of a spectrum, in the order of a fourier.Half.
func (s *space) perCoefficient(g grid.Grid, f func(float64) float64) []float64 {
	values := make([]float64, s.h*fourier.Columns(s.w))
	for i := range values {
		values[i] = f(g.At(i%s.h, i/s.h))
	}
	return values
}

func (s *space) newField() field { return make(field, 2*len(s.gain)) }

// transform returns e.spectrum, set to the DFT of what the detector sees of an image.
func (s *space) transform(e *easel, g grid.Grid) fourier.Half {
	if s.cropped {
		return e.spectrum.SetPeriodic(g)
	}
	return e.spectrum.SetForward(g)
}

// weigh returns x, set to the field of a DFT with a gain on each coefficient.
func (s *space) weigh(x field, f fourier.Half, gain []float64) field {
	for i, v := range f.Data {
		v *= s.centre[i]
		x[2*i], x[2*i+1] = real(v)*gain[i], imag(v)*gain[i]
	}
	return x
}

// posed returns x, set to the field of an image at pose p.
func (s *space) posed(x field, e *easel, image sprite, p Pose) field {
	s.weigh(x, s.transform(e, e.turn(image, p.Degrees)), s.gain)
	s.shift(x, p.DY, p.DX)
	return x
}

// spectrum returns the DFT of the whitened image that x stands for.
func (s *space) spectrum(x field) fourier.Half {
	f := fourier.Half{H: s.h, W: s.w, Data: make([]complex128, len(s.gain))}
	for i := range f.Data {
		f.Data[i] = complex(x[2*i], x[2*i+1]) / s.centre[i]
	}
	return f
}

// shift moves x cyclically down and to the right, in place.
func (s *space) shift(x field, dy, dx int) {
	if dy == 0 && dx == 0 {
		return
	}
	down, across := fourier.Ramp(s.h, float64(dy)), fourier.Ramp(s.w, float64(dx))
	for i := range s.gain {
		v := complex(x[2*i], x[2*i+1]) * cmplx.Conj(down[i%s.h]*across[i/s.h])
		x[2*i], x[2*i+1] = real(v), imag(v)
	}
}

// halfTurn turns x by 180°, in place.
func halfTurn(x field) {
	for i := 1; i < len(x); i += 2 {
		x[i] = -x[i]
	}
}
