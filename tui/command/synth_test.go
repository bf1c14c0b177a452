package command

import (
	"testing"

	"clutterlab/compute/scene"
)

func TestSynthSizeIsWidthThenHeight(t *testing.T) {
	for size, want := range map[string][2]int{"64": {64, 64}, "640x512": {640, 512}, "80 X 40": {80, 40}, "80×40": {80, 40}} {
		if got, err := parseView(size, 30); err != nil || got != (scene.View{Width: want[0], Height: want[1], Elevation: 30}) {
			t.Errorf("%q: got %+v, %v", size, got, err)
		}
	}
	for _, size := range []string{"", "x", "big", "1x2x3", "6.5"} {
		if got, err := parseView(size, 30); err == nil {
			t.Errorf("%q: got %+v, want an error", size, got)
		}
	}
}
