package clutter

import (
	"math"

	"clutterlab/compute/fourier"
	"clutterlab/compute/grid"
)

// Bands is the number of radial frequency bands. The first runs from DC to 1/16 cycle a pixel, and each of the
// others is half an octave wide. On chips of 32×32 and larger none is empty.
const Bands = 8

// BandEdges returns the limits of the bands in cycles a pixel. A band includes its lower limit.
func BandEdges() (edges [Bands + 1]float64) {
	for b := 1; b <= Bands; b++ {
		edges[b] = math.Sqrt(math.Ldexp(0.5, b-Bands))
	}
	return edges
}

// squaredFrequency returns |f|² for element i of a spectrum.
func squaredFrequency(g grid.Grid, i int) float64 {
	fy, fx := fourier.Frequency(i/g.W, g.H), fourier.Frequency(i%g.W, g.W)
	return fy*fy + fx*fx
}

// band returns the band of element i of a spectrum. Half an octave doubles |f|², so this is its binary exponent.
func band(g grid.Grid, i int) int {
	if i == 0 {
		return 0
	}
	_, exponent := math.Frexp(squaredFrequency(g, i))
	return min(max(exponent+Bands, 0), Bands-1)
}

// WithGains returns s with the power in each band changed by so many decibels.
func (s Spectrum) WithGains(decibels [Bands]float64) Spectrum {
	var factors [Bands]float64
	for b, gain := range decibels {
		factors[b] = math.Pow(10, gain/10)
	}
	out := s.Clone()
	for i := range out.Data {
		out.Data[i] *= factors[band(out, i)]
	}
	return Spectrum{out}
}

// BandSums adds up, band by band, a grid that is laid out as a Spectrum is.
func BandSums(g grid.Grid) (sums [Bands]float64) {
	for i, v := range g.Data {
		sums[band(g, i)] += v
	}
	return sums
}

// BandMeans returns the mean eigenvalue of each band, leaving out those that are dropped. An empty band gives 0.
func (s Spectrum) BandMeans() [Bands]float64 {
	return [Bands]float64(s.means(Bands, func(i int) int { return band(s.Grid, i) }))
}

// Radial returns the mean eigenvalue on rings of rising frequency, in cycles a pixel. So that it suits log axes
// it leaves out DC, dropped frequencies and rings of zeros.
func (s Spectrum) Radial() (frequencies, eigenvalues []float64) {
	size := max(s.H, s.W)
	ring := func(i int) int { return int(math.Round(float64(size) * math.Sqrt(squaredFrequency(s.Grid, i)))) }
	for r, mean := range s.means(size+1, ring) {
		if r > 0 && mean > 0 {
			frequencies, eigenvalues = append(frequencies, float64(r)/float64(size)), append(eigenvalues, mean)
		}
	}
	return frequencies, eigenvalues
}

// means averages the finite eigenvalues in each of n groups.
func (s Spectrum) means(n int, group func(i int) int) []float64 {
	means, counts := make([]float64, n), make([]float64, n)
	for i, v := range s.Data {
		if g := group(i); !math.IsInf(v, 1) {
			counts[g]++
			means[g] += (v - means[g]) / counts[g]
		}
	}
	return means
}
