package workbench

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
)

// reading is a dialog with nothing to type: the arrows scroll it, q quits, and any other key closes it.
type reading struct {
	desk   *desk.Desk
	scroll int
	draw   func(screen canvas.Canvas, scroll int) (kept int)
}

func (r *reading) Update(msg tea.Msg) {
	switch desk.KeyName(msg) {
	case "up", "k":
		r.scroll = max(r.scroll-1, 0)
	case "down", "j":
		r.scroll++
	case "q":
		r.desk.Do(tea.Quit)
	default:
		r.desk.Dialog = nil
	}
}

func (r *reading) Draw(screen canvas.Canvas) { r.scroll = r.draw(screen, r.scroll) }

func (w *Workbench) openHelp() {
	const columnWidth, keyWidth = 38, 11
	screens := desk.Action{Keys: keys(fmt.Sprintf("1-%d", len(w.screens))), Help: "Choose a screen"}
	actions := slices.Concat(w.local(), []desk.Action{screens}, w.navigation(), w.global())
	w.desk.Dialog = &reading{desk: w.desk, draw: func(screen canvas.Canvas, scroll int) int {
		columns := min(max((screen.W-4)/columnWidth, 1), 2)
		rows := (len(actions) + columns - 1) / columns
		c := desk.Window(screen, columns*columnWidth+4, rows+2, "Keys", "esc closes")
		scroll = min(scroll, rows-c.H)
		for i, action := range actions {
			cell := c.Sub(c.Bounds().Column(i/rows, columns))
			cell.Text(0, i%rows-scroll, keyLabel(action.Keys, keyWidth-1), canvas.Bold(canvas.Accent))
			cell.Text(keyWidth, i%rows-scroll, action.Help, canvas.Style{})
		}
		return scroll
	}}
}

// keyLabel lists as many of an action's keys as fit in a width.
func keyLabel(names []string, width int) string {
	for len(names) > 1 && len(strings.Join(names, " ")) > width {
		names = names[:len(names)-1]
	}
	return strings.Join(names, " ")
}

// openText shows text to be taken away, and puts part of it on the clipboard. It has no side borders
// and breaks lines only at the screen's edge, so that it can be selected with the mouse too.
func (w *Workbench) openText(title, text, copied string) {
	w.desk.Do(tea.SetClipboard(copied))
	w.desk.Dialog = &reading{desk: w.desk, draw: func(screen canvas.Canvas, scroll int) int {
		lines := continued(text, screen.W)
		screen.Fade()
		c := screen.Sub(screen.Bounds().Centred(screen.W, len(lines)+2))
		c.Box(title, "copied to the clipboard · esc closes", canvas.Accent)
		inside := c.Sub(c.Bounds().Inset(0, 1))
		inside.Clear(canvas.Plain)
		scroll = min(scroll, len(lines)-inside.H)
		for y, line := range lines[scroll:] {
			style := canvas.Style{}
			if strings.HasSuffix(line, ":") {
				style.Ink = canvas.Muted
			}
			inside.Text(0, y, line, style)
		}
		return scroll
	}}
}

// continued breaks long lines with a backslash, which a shell reads as no break at all.
func continued(text string, width int) []string {
	var lines []string
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		for ansi.StringWidth(line) > width {
			head := ansi.Truncate(line, width-1, "")
			if at := strings.LastIndex(head, " --"); at > 0 {
				head = head[:at+1]
			}
			// Inside single quotes a backslash is only itself, so the quotes close around it.
			quote := strings.Repeat("'", quoted(head))
			if quote != "" && ansi.StringWidth(head) == width-1 {
				head = ansi.Truncate(head, width-2, "")
				quote = strings.Repeat("'", quoted(head))
			}
			lines, line = append(lines, head+quote+`\`), quote+line[len(head):]
		}
		lines = append(lines, line)
	}
	return lines
}

// quoted returns 1 if shell words end inside single quotes, and otherwise 0.
func quoted(words string) int {
	return strings.Count(strings.ReplaceAll(words, `"'"`, ""), "'") % 2
}
