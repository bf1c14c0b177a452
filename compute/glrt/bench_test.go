package glrt_test

import (
	"context"
	"fmt"
	"testing"

	"clutterlab/compute/clutter"
	"clutterlab/compute/glrt"
	"clutterlab/compute/scene"
	"clutterlab/compute/signature"
)

// vehicles returns a search for two rendered vehicles in exponential clutter.
func vehicles(h, w, rotations, shift, k int) glrt.Design {
	d := glrt.Design{Components: k, Rotations: rotations, Shift: shift}
	d.Shape = must(clutter.Model{Kind: clutter.Exponential, Sigma: 1, Length: 2, Floor: 0.01}.Spectrum(h, w))
	for i := range d.Targets {
		c := must(signature.PCA(context.Background(), scene.Vehicles()[i].Signatures(scene.View{Height: h, Width: w}, k+4, 1), k))
		d.Targets[i] = glrt.Target{Template: c.Mean, Basis: c.Basis()}
	}
	return d
}

func onEachSize(b *testing.B, run func(b *testing.B, d glrt.Design, truth glrt.Truth, c glrt.Clutter)) {
	for _, s := range [][5]int{{32, 32, 36, 2, 4}, {32, 32, 90, 2, 16}, {64, 64, 72, 8, 8}, {64, 64, 36, 2, 0}, {17, 23, 36, 2, 4}, {256, 256, 36, 2, 4}} {
		b.Run(fmt.Sprintf("%dx%d,angles=%d,shift=%d,K=%d", s[0], s[1], s[2], s[3], s[4]), func(b *testing.B) {
			d := vehicles(s[0], s[1], s[2], s[3], s[4])
			c := glrt.Clutter{True: d.Shape, Level: 1}
			b.Run("fixed", func(b *testing.B) { run(b, d, glrt.Truth{}, c) })
			b.Run("random", func(b *testing.B) { run(b, d, glrt.Truth{Random: true}, c) })
			b.Run("varied", func(b *testing.B) { run(b, d, glrt.Truth{Random: true, Strength: 1}, c) })
		})
	}
}

// BenchmarkSimulation counts a trial as one field of clutter, scored under both hypotheses against both orbits.
func BenchmarkSimulation(b *testing.B) {
	onEachSize(b, func(b *testing.B, d glrt.Design, truth glrt.Truth, c glrt.Clutter) {
		sim, trials := simulator(b, d, truth, c, 1), 0
		for b.Loop() {
			must(sim.Run(b.Context(), trials, trials+sim.Step()))
			trials += sim.Step()
		}
		b.ReportMetric(float64(trials)/b.Elapsed().Seconds(), "trials/s")
	})
}

// BenchmarkNewBeta goes from the templates to β, with nothing cached.
func BenchmarkNewBeta(b *testing.B) {
	onEachSize(b, func(b *testing.B, d glrt.Design, truth glrt.Truth, c glrt.Clutter) {
		if truth.Strength != 0 {
			b.Skip("β does not depend on the strength")
		}
		for b.Loop() {
			predict(b, d, truth, c)
		}
	})
}
