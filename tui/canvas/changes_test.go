package canvas

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// A terminal that has been sent only the changes must show what one that is sent the whole frame does.
func TestChangesAddUpToTheFrame(t *testing.T) {
	const w, h = 30, 3
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{"a", "β₀ 3.1", "戦車", "x戦", "   ", "▀▄▀▄▀▄▀▄▀▄▀▄"}
	styles := []Style{{}, Ink(Good), Bold(Accent), {Reverse: true}, {Ink: RGB(1, 2, 3), Paper: RGB(4, 5, 6)}}
	terminal := vt.NewEmulator(w, h)
	_, _ = terminal.WriteString("left over" + ansi.ResetModeAutoWrap)
	var shown Canvas
	for frame := range 1000 {
		c := New(w, h, Look{Profile: colorprofile.TrueColor - colorprofile.Profile(frame/300)})
		c.Copy(shown)
		c.Sub(Rect{X: random.IntN(w), Y: random.IntN(h), W: random.IntN(6), H: 1}).Clear(Plain)
		for range random.IntN(4) {
			c.Text(random.IntN(w), random.IntN(h), texts[random.IntN(len(texts))], styles[random.IntN(len(styles))])
		}
		_, _ = terminal.Write(c.AppendChanges(nil, shown))
		whole := vt.NewEmulator(w, h)
		_, _ = whole.WriteString(strings.ReplaceAll(c.String(), "\n", "\r\n"))
		for i := range w * h {
			got, want := *terminal.CellAt(i%w, i/w), *whole.CellAt(i%w, i/w)
			if got.Content == " " && want.Content == " " { // A blank shows only its background.
				got.Style.Fg, got.Style.Attrs, want.Style.Fg, want.Style.Attrs = nil, 0, nil, 0
			}
			if !got.Equal(&want) {
				t.Fatalf("frame %d differs at column %d of row %d:\n%s\nwant\n%s", frame, i%w, i/w, terminal, whole)
			}
		}
		if shown = c; len(c.AppendChanges(nil, shown)) > 0 {
			t.Fatal("an unchanged frame was sent")
		}
	}
}
