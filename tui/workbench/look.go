package workbench

import (
	"github.com/charmbracelet/colorprofile"

	"clutterlab/tui/canvas"
)

func (w *Workbench) nextColourMap() {
	look := &w.desk.Look
	look.Map = (look.Map + 1) % canvas.ColourMap(len(canvas.ColourMaps))
	w.desk.Say("Pictures are " + canvas.ColourMaps[look.Map] + ".")
}

func (w *Workbench) nextProfile() {
	look := &w.desk.Look
	if look.Profile--; look.Profile < colorprofile.ASCII {
		look.Profile = colorprofile.TrueColor
	}
	w.desk.Say(map[colorprofile.Profile]string{
		colorprofile.TrueColor: "True colour.", colorprofile.ANSI256: "256 colours.",
		colorprofile.ANSI: "16 colours.", colorprofile.ASCII: "No colour.",
	}[look.Profile])
}
