package picker

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"clutterlab/compute/scene"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/labels"
	"clutterlab/model/number"
	"clutterlab/model/scenario"
	"clutterlab/model/weights"
	"clutterlab/tui/picture"
)

// preview is what is known of an entry from reading it.
type preview struct {
	picture.Picture
	text string

	first   imagefile.Image
	frames  int
	objects []labels.Object // Of a single frame.
	classes map[string]int
}

// largestPreview is the size in bytes past which a file is read only if it is opened.
const largestPreview = 64 << 20

func readPreview(fsys fs.FS, e entry) (*preview, error) {
	switch e.kind {
	case parent:
		return &preview{text: "The folder above."}, nil
	case folder, album:
		return previewFolder(fsys, e), nil
	case scenarioFile:
		return previewScenario(fsys, e.path)
	case model:
		return previewModel(fsys, e.path)
	case vehicle:
		name, _ := scenario.Builtin(e.path)
		v, err := scene.Find(name)
		if err != nil {
			return nil, err
		}
		return &preview{Picture: picture.New(v.Template(scene.View{Height: 48, Width: 48})), text: v.Description}, nil
	case rendered:
		return &preview{text: "Rendered scenes with known targets, for the TCRNet screen."}, nil
	default:
		return previewImage(fsys, e.path)
	}
}

func previewImage(fsys fs.FS, path string) (*preview, error) {
	if info, err := fs.Stat(fsys, imagefile.File(fsys, path)); err == nil && info.Size() > largestPreview {
		return &preview{text: "Too large to preview, at " + sizeText(info.Size()) + ". It can still be opened."}, nil
	}
	images, err := imagefile.Read(fsys, path)
	if err != nil {
		return nil, err
	}
	first := images[0]
	first.Grid = first.Clone() // So that the rest of a stack can go.
	v := &preview{Picture: picture.New(first.Grid), first: first, frames: len(images)}
	v.text = fmt.Sprintf("%d wide, %d high, %v", first.W, first.H, first.Sample)
	if len(images) > 1 {
		v.text = number.Count(len(images)) + " frames, " + v.text
	}
	if frames, err := labels.Read(fsys, path); err == nil && len(images) == 1 && imagefile.File(fsys, path) == path {
		v.objects = frames[0].Objects
		v.addClasses(frames)
	}
	return v, nil
}

// previewFolder never fails, since a folder with nothing to show may still lead somewhere.
func previewFolder(fsys fs.FS, e entry) *preview {
	paths, err := imagefile.List(fsys, e.path)
	if err != nil {
		return &preview{text: "A folder with no images of its own."}
	}
	v := &preview{frames: len(paths), text: number.Count(len(paths)) + " image files"}
	if first, err := previewImage(fsys, paths[0]); err == nil {
		v.Picture = first.Picture
	}
	if e.kind != album {
		return v
	}
	if frames, err := labels.Read(fsys, e.path); err == nil {
		v.addClasses(frames)
	} else {
		v.text += "\n" + err.Error()
	}
	return v
}

func (v *preview) addClasses(frames []labels.Frame) {
	v.classes = labels.Count(frames)
	var counts []string
	for _, class := range slices.Sorted(maps.Keys(v.classes)) {
		counts = append(counts, number.Count(v.classes[class])+" "+files.Printable(class))
	}
	if counts != nil {
		v.text += "\n" + strings.Join(counts, ", ")
	}
}

func previewScenario(fsys fs.FS, path string) (*preview, error) {
	s, err := scenario.Load(fsys, path)
	if err != nil {
		return nil, err
	}
	text := s.TOML("")
	if scenario.IsFile(path) {
		text, err = files.ReadText(fsys, path)
	}
	const mostShown = 8 << 10
	return &preview{text: strings.NewReplacer("\r", "", "\t", "  ").Replace(text[:min(len(text), mostShown)])}, err
}

func previewModel(fsys fs.FS, path string) (*preview, error) {
	m, err := weights.Load(fsys, path)
	if err != nil {
		return nil, err
	}
	lines := []string{
		fmt.Sprintf("A TCRNet of %d layers, for the class %s.", len(m.Net.Layers()), strings.Join(m.Classes, ", ")),
		fmt.Sprintf("Trained by the recipe %q, for %s steps.", m.Recipe.Name, number.Count(m.Recipe.Steps)),
	}
	if m.ReferenceRange > 0 {
		lines = append(lines, "It sees frames as if from "+number.Exact(m.ReferenceRange)+" m.")
	}
	return &preview{text: strings.Join(append(lines, "", m.Command, "", m.Credit), "\n")}, nil
}
