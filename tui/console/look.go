package console

import (
	"github.com/charmbracelet/colorprofile"

	"clutterlab/tui/canvas"
)

// Look returns how to draw on Out: without colour, if it is not a terminal.
func (c *Console) Look() canvas.Look {
	look := canvas.Detect(c.Environ)
	if c.Width == 0 {
		look.Profile = colorprofile.NoTTY
	}
	return look
}
