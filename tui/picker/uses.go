package picker

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"clutterlab/model/gallery"
	"clutterlab/model/number"
	"clutterlab/model/scenario"
	"clutterlab/model/weights"
)

// use is one thing that an entry can be opened as.
type use struct {
	name, detail string
	row          string // The key of the row that it sets.
	do           func()
}

// hypotheses puts the target, H₁, first.
var hypotheses = []struct{ key, name string }{{"h1.", "H₁"}, {"h0.", "H₀"}}

// usesOf returns at least one use. Those that depend on the preview come last, so that its arrival moves no other.
func (p *Picker) usesOf(e entry) []use {
	path := e.path
	if !scenario.IsFile(strings.ToLower(path)) && e.kind == album { // A folder named "none".
		path = "./" + path
	}
	images := use{name: "TCRNet images", row: "tcrnet.images", do: func() { p.view("tcrnet.images", path) }}
	clutter := p.setting("clutter", "clutter.true.path", "clutter.true.model=frames", "clutter.true.path="+path, "clutter.true.sigma=auto")
	switch e.kind {
	case scenarioFile:
		return []use{{do: func() { p.close(); p.desk.Open(path) }}}
	case model:
		return []use{{do: func() { p.view("tcrnet.model", path) }}}
	case rendered:
		return []use{images}
	case vehicle, crop:
		return p.templates(path)
	case album:
		return slices.Concat([]use{clutter, images}, p.examples(path))
	}
	v := p.seen()
	template := path
	if v != nil && v.frames > 1 {
		template = v.first.Name
	}
	uses := slices.Concat([]use{{name: "a crop of it…", do: p.startCrop}}, p.templates(template), []use{clutter, images})
	if v != nil && v.frames == 1 && v.first.Sample.Float {
		uses = append(uses, p.setting("clutter eigenvalues", "", "clutter.true.model=file", "clutter.true.path="+path, "clutter.true.sigma=auto"))
	}
	if v != nil && (v.frames != 1 || len(v.classes) > 0) {
		uses = append(uses, p.examples(path)...)
	}
	return uses
}

func (p *Picker) templates(path string) (uses []use) {
	for _, h := range hypotheses {
		uses = append(uses, p.setting(h.name+" template", h.key+"template", h.key+"template="+path, h.key+"signatures=", h.key+"class=", h.key+"basis="))
	}
	return uses
}

// examples returns the uses of many images of a target: each class of labelled frames, or else the chips as they are.
func (p *Picker) examples(path string) (uses []use) {
	v := p.seen()
	if v == nil {
		return nil
	}
	for _, h := range hypotheses {
		signatures := func(name, class string) use {
			return p.setting(h.name+" signatures"+name, h.key+"signatures", h.key+"template=", h.key+"signatures="+path, h.key+"class="+class, h.key+"basis=")
		}
		for _, class := range slices.Sorted(maps.Keys(v.classes)) {
			u := signatures(": "+class, class)
			u.detail = number.Count(v.classes[class])
			uses = append(uses, u)
		}
		if len(v.classes) == 0 {
			uses = append(uses, signatures("", ""), p.setting(h.name+" observed chips", h.key+"observed", h.key+"observed="+path))
		}
	}
	return uses
}

// setting returns a use that edits the scenario, once the result is known to be sound. Otherwise nothing changes.
func (p *Picker) setting(name, row string, assignments ...string) use {
	d := p.desk
	return use{name: name, row: row, do: func() {
		s, err := d.Scenario.With(assignments...)
		if d.Fail(err); err != nil {
			return
		}
		p.await("opening…", func(ctx context.Context) error {
			a, err := d.Lab.Analyse(ctx, s)
			if err == nil {
				_, err = a.Observed(ctx)
			}
			return err
		}, func() {
			d.Say(fmt.Sprintf("Opened %s as %s. u goes back.", p.current().path, name))
			d.Edit(s)
			p.close()
		})
	}}
}

// view gives the TCRNet screen a model or images, once they are known to open.
func (p *Picker) view(key, path string) {
	lab, err := p.desk.Lab, p.preview.Err
	p.await("opening…", func(ctx context.Context) error {
		source := gallery.Source{Model: weights.Synthetic, Images: path}
		if key == "tcrnet.model" {
			source = gallery.Source{Model: path, Images: gallery.Chips}
		}
		if err == nil {
			_, err = gallery.Open(ctx, lab, source)
		}
		return err
	}, func() {
		p.close()
		p.desk.Fail(p.arrange("tcrnet", []string{key + "=" + path}))
	})
}

func (p *Picker) startCrop() {
	switch v := p.seen(); {
	case p.preview.Err != nil:
		p.desk.Fail(p.preview.Err)
	case v == nil:
		p.desk.Fail(errors.New("the frame is still being read; try again in a moment"))
	case v.frames == 0:
		p.desk.Fail(errors.New("the file is too large to crop here; type FILE[x,y,w,h] as the template"))
	default:
		p.crop = newCropper(v)
	}
}

func (p *Picker) cropKey(key string) {
	switch key {
	case "esc":
		p.crop = nil
	case "enter":
		path := p.crop.path()
		p.crop, p.taken = nil, p.crop
		p.offer(entry{name: path, path: path, kind: crop})
		p.look()
	default:
		p.crop.key(key)
	}
}
