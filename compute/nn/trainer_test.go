package nn_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"clutterlab/compute/kernel"
	"clutterlab/compute/nn"
	"clutterlab/compute/parallel"
)

// The loss is a fixed random weighting of the response, and the differences are taken on the float64 reference.
func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for name, layers := range architectures {
		net, in := newNetwork(t, layers), noise(18, 13, 22)
		h, w := net.OutputSize(in.H, in.W)
		weighting, r := noise(in.N, h, w), newReference(net)
		loss := func(array []float64, i int, nudge float64) (sum float64) {
			defer func(v float64) { array[i] = v }(array[i])
			array[i] += nudge
			for k, v := range r.response(in, true) {
				sum += v * float64(weighting.Data[k])
			}
			return sum
		}
		trainers := map[kernel.Set]*nn.Trainer{}
		for _, set := range kernel.Sets() {
			restore := kernel.Use(set)
			trainers[set] = nn.NewTrainer(net, nn.RMSprop())
			expectClose(t, name, must(trainers[set].Forward(in)).Data, r.response(in, true))
			trainers[set].Backward(weighting)
			restore()
		}
		random, checked := rand.New(rand.NewPCG(1, 2)), 0
		for _, a := range net.Arrays() {
			for try := 0; try < 2 && trainers[kernel.Plain].Gradient(a.Name) != nil; try++ {
				const nudge = 1e-7
				i := random.IntN(len(a.Data))
				want := (loss(r.arrays[a.Name], i, nudge) - loss(r.arrays[a.Name], i, -nudge)) / (2 * nudge)
				for set, trainer := range trainers {
					if got := trainer.Gradient(a.Name)[i]; !(math.Abs(float64(got)-want) < 1e-3*(1+math.Abs(want))) {
						t.Errorf("%s on %v: the gradient of %s[%d] is %g, want %g", name, set, a.Name, i, got, want)
					}
				}
				checked++
			}
		}
		if want := map[string]int{"frozen": 14, "quadratic": 8, "residual": 34}[name]; checked != want {
			t.Errorf("%s: checked %d gradients, want %d", name, checked, want)
		}
	}
}

func TestRunningStatisticsFollowTheBatch(t *testing.T) {
	net := must(nn.New([]nn.Layer{last, norm}, 1))
	net.Array("0.weight").Data[0] = 1
	// A mean far above the deviation, as raw counts have. The unbiased variance is 5/3.
	must(nn.NewTrainer(net, nn.RMSprop()).Forward(nn.Stack{N: 2, H: 1, W: 2, Data: []float32{7001, 7002, 7003, 7004}}))
	expectClose(t, "mean", net.Array("1.running_mean").Data, []float64{700.25})
	expectClose(t, "variance", net.Array("1.running_var").Data, []float64{0.9 + 0.1*5/3})
}

func TestOptimisersFollowTheirRules(t *testing.T) {
	// Two steps at rate 0.1 from 1, with gradients 2 and then −1.
	adamStep := (0.9*0.2 - 0.1) / 0.19 / math.Sqrt((0.999*0.004+0.001)/(1-0.999*0.999))
	rms := 1 - 0.1*2/math.Sqrt(0.04) + 0.1/math.Sqrt(0.99*0.04+0.01)
	for _, c := range []struct {
		optimiser    nn.Optimiser
		weight, bias float64
	}{{nn.RMSprop(), rms, rms}, {nn.AdamW(0.5), 0.95*(0.95-0.1) - 0.1*adamStep, 0.9 - 0.1*adamStep}} {
		net := must(nn.New([]nn.Layer{last}, 1))
		weight, bias := net.Array("0.weight").Data, net.Array("0.bias").Data
		weight[0], bias[0] = 1, 1
		trainer := nn.NewTrainer(net, c.optimiser)
		for _, g := range []float32{2, -1} {
			must(trainer.Forward(nn.Stack{N: 1, H: 1, W: 1, Data: []float32{1}}))
			trainer.Backward(nn.Stack{N: 1, H: 1, W: 1, Data: []float32{g}})
			trainer.Step(0.1)
		}
		expectClose(t, "weight and bias", slices.Concat(weight, bias), []float64{c.weight, c.bias})
	}
}

// shrink takes steps that lower the energy of the response.
func shrink(trainer *nn.Trainer, in nn.Stack, steps int) {
	for range steps {
		trainer.Backward(must(trainer.Forward(in)))
		trainer.Step(1e-3)
	}
}

func TestTrainingResumesToTheSameBytesOnOneCore(t *testing.T) {
	in, straight := noise(20, 16, 24), newNetwork(t, architectures["residual"])
	trainer := nn.NewTrainer(straight, nn.AdamW(0.1))
	shrink(trainer, noise(3, 21, 19), 2)

	resumed := straight.Clone()
	other := nn.NewTrainer(resumed, nn.AdamW(0.1))
	for i, a := range trainer.Arrays() {
		copy(other.Arrays()[i].Data, a.Data)
	}
	shrink(trainer, in, 3)
	defer func(workers int) { parallel.Workers = workers }(parallel.Workers)
	parallel.Workers = 1
	shrink(other, in, 3)

	start := newNetwork(t, architectures["residual"])
	for _, a := range straight.Arrays() {
		if !slices.Equal(a.Data, resumed.Array(a.Name).Data) {
			t.Errorf("%s differs after resuming", a.Name)
		}
		if moved := !slices.Equal(a.Data, start.Array(a.Name).Data); moved == (a.Name == "15.weight") {
			t.Errorf("%s moved: %t", a.Name, moved)
		}
	}
}

func ExampleTrainer() {
	net, _ := nn.New([]nn.Layer{{Kind: nn.Conv, Filters: 1, Height: 1, Width: 2}}, 1)
	trainer := nn.NewTrainer(net, nn.AdamW(0))
	in, want := nn.Stack{N: 1, H: 1, W: 4, Data: []float32{1, 0, 2, -1}}, []float32{-1, 2, -3}
	for range 500 {
		out, _ := trainer.Forward(in)
		for i := range out.Data {
			out.Data[i] -= want[i] // the gradient of half the squared error
		}
		trainer.Backward(out)
		trainer.Step(0.05)
	}
	fmt.Printf("%.2f\n", net.Array("0.weight").Data)
	// Output: [-1.00 1.00]
}
