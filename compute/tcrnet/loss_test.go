package tcrnet

import (
	"math"
	"math/rand/v2"
	"testing"

	"clutterlab/compute/nn"
)

func TestLossesByHand(t *testing.T) {
	// Two targets with energies 2 and 8, of which 1 and 4 at the centre, and clutter with energies 1 and 9.
	out := nn.Stack{N: 4, H: 1, W: 3, Data: []float32{1, 1, 0, 0, 2, 2, 1, 0, 0, 0, 0, 3}}
	wanted := nn.Stack{N: 4, H: 1, W: 3, Data: []float32{0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, ignored}}
	for loss, want := range map[Loss]float64{TCR: math.Log(5.0 / 4), TCRCentre: math.Log(5.0 / 2), MSE: 7.0 / 4} {
		if got := loss.evaluate(out, wanted, nn.NewStack(4, 1, 3)); math.Abs(got-want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", loss, got, want)
		}
	}
	for _, c := range [][3]float64{{0, 1, math.Ln2 / 4}, {1000, 0, 1000}, {-1000, 0, 0}} {
		if got, _ := focalError(c[0], c[1]); !(math.Abs(got-c[2]) < 1e-9) {
			t.Errorf("focal loss of logit %v for %v: got %v, want %v", c[0], c[1], got, c[2])
		}
	}
}

func TestLossGradientsMatchFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	out, wanted, gradient, spare := nn.NewStack(5, 3, 3), nn.NewStack(5, 3, 3), nn.NewStack(5, 3, 3), nn.NewStack(5, 3, 3)
	for i := range out.Data {
		out.Data[i], wanted.Data[i] = float32(1-2*(i%2))*(0.5+random.Float32()), random.Float32()
	}
	wanted.Data[7] = ignored
	for _, loss := range Losses {
		loss.evaluate(out, wanted, gradient)
		for i, v := range out.Data {
			const step = 1.0 / 1024
			out.Data[i] = v + step
			above := loss.evaluate(out, wanted, spare)
			out.Data[i] = v - step
			below := loss.evaluate(out, wanted, spare)
			out.Data[i] = v
			if want := (above - below) / (2 * step); math.Abs(float64(gradient.Data[i])-want) > 2e-4 {
				t.Errorf("%s: output %d has gradient %v, want %v", loss, i, gradient.Data[i], want)
			}
		}
	}
}
