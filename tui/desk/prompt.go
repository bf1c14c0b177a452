package desk

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"clutterlab/tui/canvas"
)

// Input is a line of text that is being typed.
type Input struct {
	model textinput.Model
	// While the first text is untouched, typing replaces it and the arrows edit it.
	untouched bool
}

// NewInput returns an input that holds text.
func NewInput(text string) *Input {
	const longest = 4096
	in := &Input{model: textinput.New(), untouched: text != ""}
	in.model.CharLimit = longest
	in.model.KeyMap.Paste.SetEnabled(false) // It would read the clipboard of a server, not of its user.
	in.model.SetVirtualCursor(false)
	in.model.Focus()
	in.model.SetValue(text)
	return in
}

// Text returns what has been typed.
func (in *Input) Text() string { return in.model.Value() }

// Update takes a key or pasted text.
func (in *Input) Update(msg tea.Msg) {
	if key, isKey := msg.(tea.KeyPressMsg); in.untouched && (!isKey || key.Text != "") {
		in.model.SetValue("")
	}
	in.untouched = false
	in.model, _ = in.model.Update(msg) // Its commands only blink a cursor.
}

// Draw draws the text and the cursor on the first row of c.
func (in *Input) Draw(c canvas.Canvas) {
	text, at := []rune(in.Text()+" "), in.model.Position()
	from := max(at-c.W, 0)
	for from < at && c.Width(string(text[from:at])) > c.W-4 {
		from++
	}
	x := c.Text(0, 0, string(text[from:at]), canvas.Style{Reverse: in.untouched})
	x = c.Text(x, 0, string(text[at]), canvas.Style{Ink: canvas.Accent, Reverse: true})
	c.Text(x, 0, string(text[at+1:]), canvas.Style{})
}

// prompt asks for one value, on the bottom lines of the screen.
type prompt struct {
	desk   *Desk
	label  string
	input  *Input
	accept func(text string) error
}

// Ask asks for a value, starting from text. If accept refuses it, the user can try again.
func (d *Desk) Ask(label, text string, accept func(text string) error) {
	d.Dialog = &prompt{d, label, NewInput(text), accept}
}

func (p *prompt) Update(msg tea.Msg) {
	switch KeyName(msg) {
	case "esc":
		p.desk.Dialog = nil
	case "enter":
		p.desk.Dialog = nil
		if err := p.accept(p.input.Text()); err != nil {
			p.desk.Fail(err)
			p.desk.Dialog, p.input.untouched = p, true
		}
	default:
		p.input.Update(msg)
	}
}

func (p *prompt) Draw(screen canvas.Canvas) {
	bottom, _ := screen.Bounds().CutBottom(1)
	line := screen.Sub(bottom)
	line.Clear(canvas.Plain)
	x := line.Text(1, 0, p.label+": ", canvas.Bold(canvas.Accent))
	end := line.Right(0, "enter accepts · esc cancels ", canvas.Ink(canvas.Muted))
	p.input.Draw(line.Sub(canvas.Rect{X: x, W: end - x - 1, H: 1}))
}

// KeyName returns the name of a pressed key, or nothing for any other message.
func KeyName(msg tea.Msg) string {
	if key, isKey := msg.(tea.KeyPressMsg); isKey {
		return key.String()
	}
	return ""
}

// Window clears a block of at most w×h in the middle of the screen, draws its border, and returns its inside.
func Window(screen canvas.Canvas, w, h int, title, remark string) canvas.Canvas {
	screen.Fade()
	window := screen.Sub(screen.Bounds().Centred(w, h))
	window.Clear(canvas.Plain)
	inside := window.Box(title, remark, canvas.Accent)
	return inside.Sub(inside.Bounds().Inset(1, 0))
}

// DrawItem draws one line of a list, with a detail on its right.
func DrawItem(line canvas.Canvas, label, detail string, chosen bool) {
	style := canvas.Style{}
	if chosen {
		style = canvas.Bold(canvas.Accent)
		line.Clear(canvas.Selection)
		line.Set(0, 0, '▸', style)
	}
	end := line.Right(0, detail+" ", canvas.Ink(canvas.Muted))
	line.Sub(canvas.Rect{W: end - 1, H: 1}).Text(2, 0, label, style)
}
