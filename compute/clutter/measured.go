package clutter

import (
	"math"

	"clutterlab/compute/fourier"
	"clutterlab/compute/grid"
	"clutterlab/compute/roc"
)

// Measured is real clutter: a fitted spectrum, and patches that took no part in the fit.
type Measured struct {
	// Spectrum is the mean periodogram of the patches' periodic components. They have lost their means,
	// so its DC is next to nothing and a detector must drop it.
	Spectrum Spectrum
	Fitted   int // patches behind Spectrum
	held     []Patch
}

// Patches returns the number of held-out patches. All are distinct, and they come in no meaningful order.
func (m *Measured) Patches() int { return len(m.held) }

// Patch returns a copy of held-out patch i, as it was in its frame but for its mean.
func (m *Measured) Patch(i int) grid.Grid {
	return m.DrawPatch(grid.New(m.Spectrum.H, m.Spectrum.W), i)
}

// DrawPatch is Patch into g, which is of the spectrum's size. It returns g.
func (m *Measured) DrawPatch(g grid.Grid, i int) grid.Grid { return m.held[i].draw(g) }

// Tails compares whitened pixels of real clutter with Gaussian ones of the same variance.
type Tails struct {
	Kurtosis float64   // 3 for Gaussian clutter, and more for heavier tails
	Sigmas   []float64 // distances from zero, in deviations
	Measured []float64 // the share of the pixels beyond each distance, on either side
	Gaussian []float64 // the same for Gaussian clutter
}

// Tails whitens held-out patches, about a million pixels of them, and says how heavy their tails are.
func (m *Measured) Tails() Tails {
	const step, steps = 0.25, 33
	var pixels []float64
	gain := m.Spectrum.Map(whitening)
	for i := 0; i < m.Patches() && len(pixels) < 1<<20; i++ {
		f := fourier.Periodic(m.Patch(i))
		f.Data[0] = 0
		pixels = append(pixels, f.Filtered(gain).Data...)
	}
	n, second, fourth := float64(len(pixels)), 0.0, 0.0
	for _, v := range pixels {
		second, fourth = second+v*v/n, fourth+v*v*v*v/n
	}
	var counts [steps]float64
	for _, v := range pixels {
		counts[min(int(math.Abs(v)/math.Sqrt(second)/step), steps-1)]++
	}
	t, beyond := Tails{Kurtosis: fourth / (second * second)}, n
	for i, count := range counts {
		t.Sigmas = append(t.Sigmas, step*float64(i))
		t.Measured = append(t.Measured, beyond/n)
		t.Gaussian = append(t.Gaussian, 2*roc.Q(step*float64(i)))
		beyond -= count
	}
	return t
}
