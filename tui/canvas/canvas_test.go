package canvas_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"clutterlab/tui/canvas"
)

func TestAnyTextStaysTextWithinTheCanvas(t *testing.T) {
	alphabet := []rune("ab β₀é\u0301日本\x1b\a\r\n\t\u009b\u202e[]")
	rapid.Check(t, func(t *rapid.T) {
		look := canvas.Look{ASCII: rapid.Bool().Draw(t, "ascii")}
		c := canvas.New(rapid.IntRange(0, 12).Draw(t, "width"), 1, look)
		for range 3 {
			c.Text(rapid.IntRange(-3, 14).Draw(t, "x"), 0, rapid.StringOf(rapid.SampledFrom(alphabet)).Draw(t, "text"), canvas.Style{})
		}
		out := c.String()
		if ansi.StringWidth(out) > c.W || strings.ContainsFunc(out, func(r rune) bool { return !unicode.IsGraphic(r) || look.ASCII && r > '~' }) {
			t.Fatalf("%d columns hold %q", c.W, out)
		}
	})
}

func TestStylesKeepToTheProfile(t *testing.T) {
	for profile, want := range map[colorprofile.Profile]string{
		colorprofile.NoTTY: "x", colorprofile.ASCII: "\x1b[0;1mx\x1b[m",
		colorprofile.ANSI: "\x1b[0;1;31mx\x1b[m", colorprofile.ANSI256: "\x1b[0;1;38;5;203mx\x1b[m",
	} {
		c := canvas.New(3, 1, canvas.Look{Profile: profile})
		if c.Text(0, 0, "x", canvas.Bold(canvas.Bad)); c.String() != want {
			t.Errorf("%v gives %q, want %q", profile, c.String(), want)
		}
	}
}

func TestDetect(t *testing.T) {
	for environ, want := range map[string]canvas.Look{
		"TERM=xterm-256color LANG=en_GB.UTF-8":         {Profile: colorprofile.ANSI256},
		"TERM=xterm-256color COLORTERM=truecolor":      {Profile: colorprofile.TrueColor},
		"TERM=xterm-256color LANG=C":                   {Profile: colorprofile.ANSI256, ASCII: true},
		"TERM=xterm-256color LANG=C LC_ALL=de_DE.utf8": {Profile: colorprofile.ANSI256},
		"TERM=xterm-256color NO_COLOR=1":               {Profile: colorprofile.ASCII},
		"TERM=xterm-256color COLORFGBG=0;15":           {Profile: colorprofile.ANSI256, Light: true},
		"TERM=linux":                                   {Profile: colorprofile.ANSI, ASCII: true},
	} {
		if got := canvas.Detect(strings.Fields(environ)); got != want {
			t.Errorf("%s gives %+v, want %+v", environ, got, want)
		}
	}
}
