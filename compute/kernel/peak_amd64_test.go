//go:build !purego

package kernel

import "testing"

// BenchmarkPeak measures the most that one core can do, for other rates to be given as shares of it.
func BenchmarkPeak(b *testing.B) {
	const rounds, chains = 100_000, 12
	for _, set := range vectorSets() {
		loop, lanes := peakAVX512, 16
		if set == AVX2 {
			loop, lanes = peakAVX2, 8
		}
		b.Run(set.String(), func(b *testing.B) {
			for b.Loop() {
				loop(rounds)
			}
			b.ReportMetric(float64(2*rounds*chains*lanes*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}
