package picture

import (
	"image/color"
	"sync"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/lucasb-eyer/go-colorful"

	"clutterlab/tui/canvas"
)

// absent is the level of the half cell below an image of odd height.
const absent = -1

// A painter returns the cell that shows two levels, one above the other.
type painter func(upper, lower int) (rune, canvas.Style)

func painterFor(look canvas.Look) painter {
	if look.ASCII || look.Profile < colorprofile.ANSI256 {
		return shaded(look)
	}
	colours := palettes[look.Map]()
	palette := &colours.exact
	if look.Profile == colorprofile.ANSI256 {
		palette = &colours.indexed
	}
	// The brighter half is always the ink. Rows then differ in their glyphs, which the renderer needs
	// to tell them apart: rows of identical text are repainted whole.
	return func(upper, lower int) (rune, canvas.Style) {
		switch {
		case lower == absent:
			return '▀', canvas.Ink(palette[upper])
		case palette[upper] == palette[lower]:
			return ' ', canvas.Style{Ink: palette[upper], Paper: palette[upper]}
		case upper > lower:
			return '▀', canvas.Style{Ink: palette[upper], Paper: palette[lower]}
		default:
			return '▄', canvas.Style{Ink: palette[lower], Paper: palette[upper]}
		}
	}
}

func shaded(look canvas.Look) painter {
	ramp := []rune(" ░▒▓█")
	if look.ASCII {
		ramp = []rune(" .:-=+*#%@")
	}
	return func(upper, lower int) (rune, canvas.Style) {
		level := upper
		if lower != absent {
			level = (upper + lower) / 2
		}
		if look.Light != (look.Map == canvas.BlackHot) {
			level = 255 - level
		}
		return ramp[level*len(ramp)/256], canvas.Style{}
	}
}

type palette struct {
	exact, indexed [256]canvas.Colour
}

var palettes = [...]func() *palette{
	canvas.WhiteHot: gradient("#000000", "#ffffff"),
	canvas.BlackHot: gradient("#ffffff", "#000000"),
	canvas.Ember:    gradient("#02020c", "#45157a", "#a82e68", "#ee6a2a", "#fbbb3c", "#fffbd0"),
}

// gradient blends its stops in CIELAB, where even steps look even.
func gradient(stops ...string) func() *palette {
	return sync.OnceValue(func() *palette {
		p := new(palette)
		for level := range 256 {
			position := float64(level*(len(stops)-1)) / 255
			i := min(int(position), len(stops)-2)
			from, _ := colorful.Hex(stops[i]) // The stops are constants.
			to, _ := colorful.Hex(stops[i+1])
			r, g, b := from.BlendLab(to, position-float64(i)).Clamped().RGB255()
			p.exact[level] = canvas.RGB(r, g, b)
			p.indexed[level] = canvas.Indexed(uint8(ansi.Convert256(color.RGBA{R: r, G: g, B: b, A: 255})))
		}
		return p
	})
}

// Swatch returns the cell that shows a share of the range, from 0 to 1, for heat maps and colour bars.
func Swatch(look canvas.Look, share float64) (rune, canvas.Style) {
	level := int(255*min(max(share, 0), 1) + 0.5)
	return painterFor(look)(level, level)
}
