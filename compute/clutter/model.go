package clutter

import (
	"cmp"
	"fmt"
	"math"

	"clutterlab/compute/fourier"
	"clutterlab/compute/grid"
)

// Kind names a family of spectra. Below, u is 2π × frequency × Length.
type Kind string

// The kinds of Model.
const (
	White       Kind = "white"       // flat
	Exponential Kind = "exponential" // (1 + u²)^(−3/2), for a correlation of exp(−r/Length)
	Gaussian    Kind = "gaussian"    // exp(−u²/2), for a correlation of exp(−r²/2Length²)
	PowerLaw    Kind = "power-law"   // (1 + u²)^(−Exponent/2): it falls as f^−Exponent, and levels off towards DC
)

// Model is a parametric spectrum. White clutter uses Sigma alone.
type Model struct {
	Kind       Kind
	Sigma      float64 // deviation of a pixel
	Length     float64 // correlation length in pixels: the geometric mean of the longest and the shortest
	Exponent   float64 // of a power law
	Anisotropy float64 // correlation length along Angle over that across it; 0 means 1
	Angle      float64 // degrees counter-clockwise from the rows
	Floor      float64 // share of the variance that is white noise, from 0 to 1
}

// Spectrum returns the model's eigenvalues on an h×w chip. Their mean is Sigma².
func (m Model) Spectrum(h, w int) (Spectrum, error) {
	switch {
	case m.Kind != White && m.Kind != Exponential && m.Kind != Gaussian && m.Kind != PowerLaw:
		return Spectrum{}, fmt.Errorf("there is no clutter model %q: use white, exponential, gaussian or power-law", m.Kind)
	case h < 1 || w < 1:
		return Spectrum{}, fmt.Errorf("a chip of %d×%d has no pixels", h, w)
	case !(min(m.Sigma, m.Length, m.Exponent, m.Anisotropy, m.Floor) >= 0) || m.Floor > 1:
		return Spectrum{}, fmt.Errorf("the parameters of a clutter model cannot be negative, nor its floor above 1, got %+v", m)
	}
	s := m.shape(h, w)
	mean := s.Variance()
	for i, v := range s.Data {
		s.Data[i] = m.Sigma * m.Sigma * ((1-m.Floor)*v/mean + m.Floor)
	}
	return s, nil
}

// shape returns the profile on an h×w chip.
func (m Model) shape(h, w int) Spectrum {
	profile := m.profile()
	// A Nyquist frequency is its own alias, at +1/2 and −1/2, so a slanted model needs the mean of both.
	return symmetric(grid.FromFunc(h, w, func(y, x int) float64 {
		return profile(fourier.Frequency(y, h), fourier.Frequency(x, w))
	}))
}

// profile returns the spectrum without its floor, relative to DC, as a function of frequency.
func (m Model) profile() func(fy, fx float64) float64 {
	sin, cos := math.Sincos(m.Angle * math.Pi / 180)
	stretch := math.Sqrt(cmp.Or(m.Anisotropy, 1))
	return func(fy, fx float64) float64 {
		along, across := (fx*cos-fy*sin)*stretch, (fy*cos+fx*sin)/stretch
		u2 := 4 * math.Pi * math.Pi * m.Length * m.Length * (along*along + across*across)
		switch m.Kind {
		case Exponential:
			return 1 / ((1 + u2) * math.Sqrt(1+u2))
		case Gaussian:
			return math.Exp(-u2 / 2)
		case PowerLaw:
			return math.Exp(-m.Exponent / 2 * math.Log(1+u2))
		default:
			return 1
		}
	}
}
