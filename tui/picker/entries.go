package picker

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"clutterlab/compute/scene"
	"clutterlab/model/files"
	"clutterlab/model/gallery"
	"clutterlab/model/imagefile"
	"clutterlab/model/scenario"
	"clutterlab/model/weights"
)

// kind is what an entry is. Entries are listed in this order.
type kind int

const (
	album kind = iota // The folder in view, as a set of images.
	parent
	folder
	scenarioFile
	model
	image
	vehicle
	rendered
	crop
)

type entry struct {
	name, path string
	kind       kind
	size       int64
	modified   int64 // So that a file that is saved again is previewed again.
}

// detail is the few words beside an entry's name.
func (e entry) detail() string {
	if e.kind == image {
		return sizeText(e.size)
	}
	return map[kind]string{scenarioFile: "scenario", model: "model", vehicle: "vehicle", rendered: "images"}[e.kind]
}

func sizeText(bytes int64) string {
	if bytes >= 1e6 {
		return fmt.Sprintf("%.0f MB", float64(bytes)/1e6)
	}
	return fmt.Sprintf("%d kB", (bytes+999)/1000)
}

func builtins() (entries []entry) {
	add := func(k kind, paths ...string) {
		for _, path := range paths {
			entries = append(entries, entry{name: path, path: path, kind: k})
		}
	}
	for _, v := range scene.Vehicles() {
		add(vehicle, scenario.BuiltinPrefix+v.Name)
	}
	add(scenarioFile, scenario.Builtins()...)
	add(model, weights.Builtins()...)
	add(rendered, gallery.Chips, gallery.Frames)
	return entries
}

// listAround lists a folder, or the folder of a file, whose name it then returns too. The built-ins come last.
// A remote user is offered no way up from the top.
func listAround(fsys fs.FS, path string, remote bool) (dir, file string, entries []entry, err error) {
	dir = filepath.Clean(path)
	if info, err := fs.Stat(fsys, dir); err == nil && !info.IsDir() {
		dir, file = filepath.Dir(dir), filepath.Base(dir)
	}
	found, err := fs.ReadDir(fsys, dir)
	if err != nil {
		return "", "", nil, files.Named(dir, err)
	}
	for _, f := range found {
		if e, opens := entryOf(fsys, dir, f.Name()); opens {
			entries = append(entries, e)
		}
	}
	if slices.ContainsFunc(entries, func(e entry) bool {
		return e.kind == image || e.kind == folder && imagefile.IsImageFolder(filepath.Base(e.path))
	}) {
		entries = append(entries, entry{name: "all of this folder", path: dir, kind: album})
	}
	if up := filepath.Join(dir, ".."); up != dir && (!remote || dir != ".") {
		entries = append(entries, entry{name: "../", path: up, kind: parent})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return int(a.kind - b.kind) })
	return dir, file, append(entries, builtins()...), nil
}

// entryOf describes a file, and reports whether it is one that can be opened.
func entryOf(fsys fs.FS, dir, name string) (entry, bool) {
	e := entry{name: name, path: filepath.Join(dir, name)}
	info, err := fs.Stat(fsys, e.path) // Unlike the folder's own entry, this follows a link.
	if err != nil || strings.HasPrefix(name, ".") {
		return e, false
	}
	e.size, e.modified = info.Size(), info.ModTime().UnixNano()
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case info.IsDir():
		e.name, e.kind = name+"/", folder
	case extension == ".toml":
		e.kind = scenarioFile
	case extension == ".safetensors":
		e.kind = model
	case imagefile.IsImage(name):
		e.kind = image
	default:
		return e, false
	}
	return e, true
}
