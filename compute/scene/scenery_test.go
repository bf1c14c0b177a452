package scene

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"clutterlab/compute/grid"
)

func TestTreesHideTheShareAskedFor(t *testing.T) {
	for _, elevation := range []float64{12, 90} {
		for _, cover := range []float64{0.2, 0.8} {
			const pictures, side = 80, 40
			hidden := 0.0
			for i := range pictures {
				w := newWorld(camera(side, side, 0.5, elevation, 0), stream(2, i, forLand))
				w.plant(stream(2, i, forTrees), cover)
				hidden += covered(w.camera.trace(w.solids)) / (pictures * side * side)
			}
			if math.Abs(hidden/cover-1) > 0.2 {
				t.Errorf("from %g°, trees hide %.3f, want about %g", elevation, hidden, cover)
			}
		}
	}
}

func TestAShadowFallsAwayFromTheSun(t *testing.T) {
	w := newWorld(camera(40, 40, 0.5, 90, 0), stream(1, 0, forLand))
	w.sun = at(0.2, 0, 0.2) // From the east at 45°, so a shadow is as long as its cause is high.
	open := w.render(2)
	w.add(surface{}, block(-1, 1, 2, 0, 5))
	shaded := w.render(2)
	for x, want := range map[int]float64{3: 0, 12: -0.2, 28: 0} { // 8.25 and 3.75 m west, and 4.25 m east.
		if got := shaded.At(20, x) - open.At(20, x); math.Abs(got-want) > 1e-9 {
			t.Errorf("column %d changes by %g, want %g", x, got, want)
		}
	}
}

func TestAChipDependsOnlyOnItsSeedAndIndex(t *testing.T) {
	chips := Chips{View: View{Height: 20, Width: 33}, Vehicle: tank(), AnyHeading: true, Trees: 0.4, Noise: SensorNoise, Seed: 1}
	first, second := chips.Render(0), chips.Render(1)
	if !slices.Equal(chips.Render(0).Data, first.Data) {
		t.Error("chip 0 changed")
	}
	chips.Seed++
	if other := chips.Render(0).Data; slices.Equal(other, first.Data) || slices.Equal(other, second.Data) {
		t.Error("the next seed repeats a chip")
	}
}

func TestVehiclesOfOneSeedStandOnDifferentGround(t *testing.T) {
	corner := func(v *Vehicle) float64 { return Chips{View: small, Vehicle: v}.Render(0).At(0, 0) }
	if a, b, c := corner(truck()), corner(tanker()), corner(nil); a == b || a == c {
		t.Errorf("the corners are %g, %g and %g", a, b, c)
	}
}

func TestChipsHaveTheScaleAndUnitsOfTheTemplate(t *testing.T) {
	for _, view := range []View{{Height: 32, Width: 32}, {Height: 24, Width: 40, Elevation: 30}} {
		const n = 100
		v, mean := truck(), grid.New(view.Height, view.Width)
		for i := range n {
			floats.AddScaled(mean.Data, 1.0/n, Chips{View: view, Vehicle: v}.Render(i).Data)
		}
		template := v.Template(view).Data
		offset, gain := stat.LinearRegression(template, mean.Data, nil, false)
		if r := stat.Correlation(template, mean.Data, nil); math.Abs(offset) > 0.05 || math.Abs(gain-1) > 0.1 || r < 0.98 {
			t.Errorf("%+v: the mean chip is %.3f + %.3f × the template, with correlation %.3f", view, offset, gain, r)
		}
	}
}

func TestHeadingTurnsCounterClockwise(t *testing.T) {
	chip := grid.New(32, 32)
	for i := range 10 {
		floats.AddScaled(chip.Data, 0.1, Chips{View: small, Vehicle: jeep(), Heading: 90}.Render(i).Data)
	}
	if bonnet, tail := chip.At(11, 16), chip.At(21, 16); bonnet < tail+0.3 {
		t.Errorf("the top has %.2f and the bottom %.2f, want the hot bonnet at the top", bonnet, tail)
	}
}

func TestVehiclesFitTheFiltersAtTheReferenceRange(t *testing.T) {
	c := camera(100, 100, ReferenceRange*PixelAngle, FrameElevation, 0)
	for _, v := range Vehicles() {
		for heading := 0.0; heading < 360; heading += 5 {
			if b := c.bounds(v.solids(turnBy(heading), vec{})...); b.Right-b.Left > 40 || b.Bottom-b.Top > 20 {
				t.Errorf("%s at %g° fills %+v", v.Name, heading, b)
			}
		}
	}
}

func TestSizeInAFrameGoesAsOneOverRange(t *testing.T) {
	width := func(metres float64) float64 {
		frame := Frames{View: View{Height: 200, Width: 300}, Targets: 1, Near: metres, Far: metres, Seed: 3}.Render(0)
		return frame.Targets[0].Box.Right - frame.Targets[0].Box.Left
	}
	if got := width(1000) / width(3000); math.Abs(got-3) > 1e-9 {
		t.Errorf("three times as near is %g times as wide", got)
	}
}

func TestBoxesLieOnTheVehicles(t *testing.T) {
	frames := Frames{View: View{Height: 120, Width: 160}, Targets: 3, Near: 1500, Far: 3000, Trees: 0.5, Seed: 1}
	var middles []float64
	for i := range 10 {
		frame := frames.Render(i)
		if len(frame.Targets) != 3 || frame.Range < frames.Near || frame.Range > frames.Far {
			t.Fatalf("frame %d has %d targets at %g m", i, len(frame.Targets), frame.Range)
		}
		for _, target := range frame.Targets {
			if b := target.Box; b.Left < 0 || b.Top < 0 || b.Right > 160 || b.Bottom > 120 {
				t.Errorf("frame %d: %+v leaves the frame", i, b)
			}
			x, y := target.Box.Centre()
			middles = append(middles, frame.Image.At(int(y), int(x))-stat.Mean(frame.Image.Data, nil))
		}
	}
	if got := stat.Mean(middles, nil); got < 0.2 {
		t.Errorf("the middles of the boxes are %.3f above their frames, want a hull's warmth", got)
	}
}

func TestCheckNamesTheSetting(t *testing.T) {
	view := View{Height: 64, Width: 64}
	for want, err := range map[string]error{
		"height":         Chips{}.Check(),
		"elevation":      Chips{View: View{64, 64, 1}}.Check(),
		"trees":          Chips{View: view, Trees: 1}.Check(),
		"noise":          Chips{View: view, Noise: math.NaN()}.Check(),
		"heading":        Chips{View: view, Heading: math.Inf(1)}.Check(),
		"targets":        Frames{View: view, Targets: -1}.Check(),
		"nearest range":  Frames{View: view}.Check(),
		"farthest range": Frames{View: view, Near: 2000, Far: 1000}.Check(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about the %s", err, want)
		}
	}
}

func BenchmarkChip(b *testing.B) {
	chips := Chips{View: View{Height: 64, Width: 64}, Vehicle: tank(), AnyHeading: true, Trees: 0.2, Noise: SensorNoise}
	for i := 0; b.Loop(); i++ {
		chips.Render(i)
	}
}

func BenchmarkFrame(b *testing.B) {
	frames := Frames{View: View{Height: 512, Width: 640}, Targets: 4, Near: 1000, Far: 3500, Trees: 0.2, Noise: SensorNoise}
	for i := 0; b.Loop(); i++ {
		frames.Render(i)
	}
}
