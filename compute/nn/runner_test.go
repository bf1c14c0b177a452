package nn_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"clutterlab/compute/kernel"
	"clutterlab/compute/nn"
)

func TestResponseMatchesTheDefinition(t *testing.T) {
	// The long images take several tiles, and the small ones share a tile.
	for name, layers := range architectures {
		net := newNetwork(t, layers)
		for _, in := range []nn.Stack{noise(3, 13, 22), noise(1, 601, 23), noise(2, 14, 603)} {
			want := newReference(net).response(in, false)
			for _, set := range kernel.Sets() {
				restore := kernel.Use(set)
				out := must(net.Runner().Run(t.Context(), in))
				restore()
				expectClose(t, fmt.Sprint(name, set, in.H, in.W), out.Data, want)
			}
		}
	}
}

func TestActivationsMatchTheDefinition(t *testing.T) {
	for name, layers := range architectures {
		net, in := newNetwork(t, layers), noise(1, 17, 25)
		got := must(net.Activations(in.Grid(0)))
		for i, level := range newReference(net).levels(in, false)[1:] {
			for c, want := range level[0] {
				expectClose(t, fmt.Sprint(name, " layer ", i), got[i].Image(c), want.Data)
			}
		}
	}
}

func TestGeometry(t *testing.T) {
	net := newNetwork(t, paper)
	if h, w := net.OutputSize(40, 80); h != 17 || w != 37 {
		t.Errorf("40×80 gives %d×%d, want 17×37", h, w)
	}
	strided := newNetwork(t, []nn.Layer{conv3(2, 2, 1, 1), conv3(1, 2, 2, 2)})
	if got, want := strided.Field(), (nn.Field{Height: 11, Width: 11, Stride: 4, Top: -5, Left: -5}); got != want {
		t.Errorf("the field is %+v, want %+v", got, want)
	}
	if _, err := net.Runner().Run(t.Context(), noise(1, 23, 80)); err == nil || !strings.Contains(err.Error(), "at least 24×44") {
		t.Errorf("a small image gives %v", err)
	}
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := newNetwork(t, paper).Runner().Run(ctx, noise(1, 40, 80)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestBadArchitecturesAreRefused(t *testing.T) {
	wide := conv3(512, 1, 1, 1)
	for want, layers := range map[string][]nn.Layer{
		"1 to 256 layers":    nil,
		"first layer":        {relu, last},
		"one channel, got 2": {conv3(2, 1, 1, 0)},
		`kind "pool"`:        {last, {Kind: "pool"}},
		"filters must":       {conv3(1<<40, 1, 1, 0), last},
		"dilation must":      {conv3(1, -1, 1, 0)},
		"pad must":           {conv3(1, 1, 1, 2)},
		"512 pixels":         {conv3(1, 1, 300, 0)},
		"back must":          {last, {Kind: nn.Add, Back: 1}},
		"another size":       {last, conv3(1, 1, 1, 0), {Kind: nn.Add, Back: 1}},
		"weights":            {wide, wide, wide, wide, wide, wide, wide, wide, wide, last},
	} {
		if _, err := nn.New(layers, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func ExampleRunner() {
	net, _ := nn.New([]nn.Layer{{Kind: nn.Conv, Filters: 1, Height: 1, Width: 2}, {Kind: nn.ReLU}}, 1)
	copy(net.Array("0.weight").Data, []float32{-1, 1})
	rises, _ := net.Runner().Run(context.Background(), nn.Stack{N: 1, H: 1, W: 4, Data: []float32{1, 4, 2, 3}})
	fmt.Println(rises.Data)
	// Output: [3 0 1]
}
