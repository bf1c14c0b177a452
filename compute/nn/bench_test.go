package nn_test

import (
	"testing"

	"clutterlab/compute/nn"
)

var (
	paper = []nn.Layer{
		{Kind: nn.Conv, Filters: 100, Height: 20, Width: 40, Frozen: true}, norm, relu,
		conv3(50, 1, 1, 0), norm, relu, conv3(30, 1, 1, 0), norm, relu, last,
	}
	dilated = []nn.Layer{
		{Kind: nn.Conv, Filters: 16, Height: 5, Width: 5, Stride: 2, Pad: 2}, norm, relu, conv3(48, 2, 1, 1), norm, relu,
		conv3(48, 1, 1, 1), norm, relu, conv3(48, 1, 1, 1), norm, relu, skip,
		conv3(48, 1, 2, 2), norm, relu, conv3(48, 1, 1, 1), norm, relu, skip,
		conv3(48, 1, 2, 2), norm, relu, conv3(48, 1, 1, 1), norm, relu, skip, last,
	}
	skip = nn.Layer{Kind: nn.Add, Back: 6}
)

func benchmarkStep(b *testing.B, layers []nn.Layer, in nn.Stack) {
	trainer := nn.NewTrainer(newNetwork(b, layers), nn.RMSprop())
	shrink(trainer, in, 1)
	for b.Loop() {
		shrink(trainer, in, 1)
	}
}

func benchmarkRun(b *testing.B, layers []nn.Layer, in nn.Stack) {
	runner := newNetwork(b, layers).Runner()
	for b.Loop() {
		must(runner.Run(b.Context(), in))
	}
}

func BenchmarkTrainStep(b *testing.B)        { benchmarkStep(b, paper, noise(100, 40, 80)) }
func BenchmarkFrame(b *testing.B)            { benchmarkRun(b, paper, noise(1, 512, 640)) }
func BenchmarkChips(b *testing.B)            { benchmarkRun(b, paper, noise(1000, 40, 80)) }
func BenchmarkDilatedTrainStep(b *testing.B) { benchmarkStep(b, dilated, noise(16, 96, 96)) }
func BenchmarkDilatedFrame(b *testing.B)     { benchmarkRun(b, dilated, noise(1, 512, 640)) }
