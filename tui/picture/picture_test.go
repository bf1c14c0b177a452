package picture_test

import (
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"clutterlab/compute/grid"
	"clutterlab/tui/canvas"
	"clutterlab/tui/picture"
)

func TestTheFifthRowOfFiveShows(t *testing.T) {
	lastRowHot := picture.New(grid.FromFunc(5, 4, func(y, _ int) float64 { return float64(y / 4) }))
	for look, want := range map[canvas.Look]string{
		{Profile: colorprofile.TrueColor}: "38;2;255;255;255m▀▀▀▀",
		{Profile: colorprofile.ANSI256}:   "▀▀▀▀",
		{Profile: colorprofile.ASCII}:     "████",
		{ASCII: true}:                     "@@@@",
	} {
		lines := strings.Split(lastRowHot.Render(look, 4, 3), "\n")
		if len(lines) != 3 || !strings.Contains(lines[2], want) || strings.TrimSpace(ansi.Strip(lines[1])) != "" {
			t.Errorf("%+v gives %q", look, lines)
		}
	}
}

func TestNarrowCountsWithADeadPixelKeepTheirContrast(t *testing.T) {
	image := grid.FromFunc(16, 16, func(_, x int) float64 { return 6743 + float64(x)*(7077-6743)/15 })
	image.Set(0, 0, 0)
	if p := picture.New(image); p.Low != 6743 || p.High != 7077 {
		t.Errorf("stretched from %v to %v", p.Low, p.High)
	}
}

func TestPicturesKeepTheirAspect(t *testing.T) {
	placed := picture.New(grid.New(40, 80)).Place(canvas.Rect{W: 40, H: 40})
	if placed.Rect != (canvas.Rect{Y: 15, W: 40, H: 10}) {
		t.Errorf("placed at %+v", placed.Rect)
	}
	if column, row := placed.Cell(placed.Pixel(7, 19)); column != 7 || row != 19 {
		t.Errorf("cell (7, 19) maps back to (%d, %d)", column, row)
	}
}

func TestBlackHotIsWhiteHotReversed(t *testing.T) {
	ramp := picture.New(grid.FromFunc(2, 3, func(_, x int) float64 { return float64(x) }))
	white, black := ramp.Render(canvas.Look{ASCII: true}, 3, 1), ramp.Render(canvas.Look{ASCII: true, Map: canvas.BlackHot}, 3, 1)
	if white != " +@" || black != "@= " {
		t.Errorf("got %q and %q", white, black)
	}
}
