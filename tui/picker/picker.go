// Package picker is the workbench's dialog for opening things: a list of files with a preview, then a choice of
// what to use one as, and for a frame a crop. It reads only the lab's files, and only in the background.
package picker

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"clutterlab/tui/canvas"
	"clutterlab/tui/desk"
)

// Picker is the dialog. It keeps its folder from one showing to the next.
type Picker struct {
	desk *desk.Desk
	// arrange sets rows of a screen by assignments, and brings it to the front.
	arrange func(screen string, assignments []string) error
	row     string // The key of the workbench's chosen row, whose use is offered first.

	folder  string
	entries []entry
	filter  *desk.Input
	shown   []entry
	files   list
	preview desk.Job[*preview]

	subject *entry // What a use is being chosen for, or nil.
	uses    list
	crop    *cropper // The crop being chosen, or nil.
	taken   *cropper // The last that was chosen.

	waiting string // What is being done in the background.
	cancel  context.CancelFunc
}

// list is the chosen line of a list, and where the list was last drawn.
type list struct {
	chosen, first int
	at            canvas.Rect
}

// New returns a picker on the current folder.
func New(d *desk.Desk, arrange func(screen string, assignments []string) error) *Picker {
	return &Picker{desk: d, arrange: arrange, folder: "."}
}

// Show opens the dialog. row is the key of the setting that the user is on.
func (p *Picker) Show(row string) {
	name := ""
	if e := p.current(); e != nil {
		name = e.name
	}
	p.desk.Dialog, p.row, p.subject, p.crop = p, row, nil, nil
	if p.entries == nil {
		p.entries = builtins() // They are there even where no folder can be read.
	}
	p.setFilter("")
	p.enter(p.folder, name)
}

func (p *Picker) close() {
	p.stopWaiting()
	p.preview.Suspend(p.desk)
	p.desk.Dialog = nil
}

// await does work in the background and then calls done, unless it fails or other work takes its place.
func (p *Picker) await(what string, work func(context.Context) error, done func()) {
	p.stopWaiting()
	own, cancel := context.WithCancel(context.Background())
	p.waiting, p.cancel = what, cancel
	p.desk.Background(func(ctx context.Context) error {
		defer context.AfterFunc(ctx, cancel)()
		return work(own)
	}, func(err error) {
		if own.Err() != nil {
			return
		}
		p.stopWaiting()
		if p.desk.Fail(err); err == nil && p.desk.Dialog == p {
			done()
		}
	})
}

func (p *Picker) stopWaiting() {
	if p.cancel != nil {
		p.cancel()
	}
	p.waiting, p.cancel = "", nil
}

// enter lists the folder at a path, and chooses the entry with a name. For a file it lists the folder around it.
func (p *Picker) enter(path, name string) {
	fsys, remote, typed := p.desk.Lab.Files, p.desk.Remote != "", p.filter.Text()
	var folder, file string
	var entries []entry
	p.await("reading…", func(context.Context) (err error) {
		folder, file, entries, err = listAround(fsys, path, remote)
		return err
	}, func() {
		p.folder, p.entries = folder, entries
		p.setFilter(strings.TrimPrefix(p.filter.Text(), typed)) // What was typed meanwhile is for the new folder.
		if i := slices.IndexFunc(p.shown, func(e entry) bool { return e.name == cmp.Or(file, name) }); i >= 0 {
			p.files.chosen = i
			p.look()
		}
	})
}

func (p *Picker) leave() {
	if slices.ContainsFunc(p.entries, func(e entry) bool { return e.kind == parent }) {
		p.enter(filepath.Join(p.folder, ".."), filepath.Base(p.folder)+"/")
	}
}

func (p *Picker) setFilter(text string) {
	p.filter = desk.NewInput("")
	p.filter.Update(tea.PasteMsg{Content: text})
	p.narrow()
}

// narrow shows the entries whose names hold every typed word.
func (p *Picker) narrow() {
	words := strings.Fields(strings.ToLower(p.filter.Text()))
	p.files.chosen, p.shown = 0, slices.DeleteFunc(slices.Clone(p.entries), func(e entry) bool {
		name := strings.ToLower(e.name)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) })
	})
	p.look()
}

func (p *Picker) current() *entry {
	switch {
	case p.subject != nil:
		return p.subject
	case len(p.shown) > 0:
		return &p.shown[p.files.chosen]
	}
	return nil
}

// look asks for the preview of the current entry.
func (p *Picker) look() {
	if current := p.current(); current != nil {
		e, lab := *current, p.desk.Lab
		p.preview.Want(p.desk, e, func(ctx context.Context, publish func(*preview)) error {
			// While a key is held, those that wait for a turn are cancelled before they have read anything.
			return lab.Turn(ctx, func() error {
				v, err := readPreview(lab.Files, e)
				if err == nil {
					publish(v)
				}
				return err
			})
		})
	}
}

// seen returns the preview of the current entry, or nil if it has not come.
func (p *Picker) seen() *preview {
	if p.preview.Fresh() && p.current() != nil {
		return p.preview.Value
	}
	return nil
}

// Update takes a key or pasted text.
func (p *Picker) Update(msg tea.Msg) {
	key := desk.KeyName(msg)
	page := max(p.files.at.H-1, 1)
	steps, moves := map[string]int{"up": -1, "ctrl+p": -1, "down": 1, "ctrl+n": 1, "pgup": -page, "pgdown": page}[key]
	switch back := key == "left" || key == "backspace"; {
	case p.crop != nil:
		p.cropKey(key)
	case moves:
		p.move(steps)
	case key == "enter" || key == "right":
		p.choose()
	case p.subject != nil && (key == "esc" || back):
		p.back()
	case p.subject != nil:
	case key == "esc":
		p.close()
	case back && p.filter.Text() == "":
		p.leave()
	default:
		before := p.filter.Text()
		if p.filter.Update(msg); p.filter.Text() != before {
			p.narrow()
		}
	}
}

// back leaves the list of uses for where it was reached from.
func (p *Picker) back() {
	p.stopWaiting()
	cropped := p.subject.kind == crop
	if p.subject, p.uses = nil, (list{}); cropped {
		p.subject, p.crop = p.current(), p.taken
	}
	p.look()
}

// active returns the list in view and its length.
func (p *Picker) active() (*list, int) {
	if p.subject != nil {
		return &p.uses, len(p.usesOf(*p.subject))
	}
	return &p.files, len(p.shown)
}

func (p *Picker) move(steps int) {
	l, n := p.active()
	l.chosen = max(min(l.chosen+steps, n-1), 0)
	p.look()
}

func (p *Picker) choose() {
	switch e, typed := p.current(), strings.TrimSpace(p.filter.Text()); {
	case p.subject != nil:
		uses := p.usesOf(*e)
		uses[min(p.uses.chosen, len(uses)-1)].do()
	case e == nil && filepath.IsAbs(typed):
		p.enter(typed, "")
	case e == nil:
		p.enter(filepath.Join(p.folder, typed), "")
	case e.kind == parent:
		p.leave()
	case e.kind == folder:
		p.enter(e.path, "")
	default:
		p.offer(*e)
	}
}

// offer lists what an entry can be used as, or uses it at once if there is only one thing.
func (p *Picker) offer(e entry) {
	uses := p.usesOf(e)
	if len(uses) == 1 {
		uses[0].do()
		return
	}
	p.subject, p.uses = &e, list{chosen: max(slices.IndexFunc(uses, func(u use) bool { return u.row == p.row && u.row != "" }), 0)}
}

// Mouse takes the wheel, clicks on a list, and drags on a frame. A click on the chosen line is the enter key.
func (p *Picker) Mouse(msg tea.MouseMsg) {
	at := msg.Mouse()
	l, n := p.active()
	_, clicked := msg.(tea.MouseClickMsg)
	switch line := l.first + at.Y - l.at.Y; {
	case p.crop != nil:
		p.crop.mouse(msg)
	case at.Button == tea.MouseWheelUp:
		p.move(-1)
	case at.Button == tea.MouseWheelDown:
		p.move(1)
	case !clicked || at.Button != tea.MouseLeft || !l.at.Contains(at.X, at.Y) || line >= n:
	case line == l.chosen:
		p.choose()
	default:
		p.move(line - l.chosen)
	}
}
