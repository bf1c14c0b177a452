package labels

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/table"
)

func (f *folder) readYOLO() error {
	paths := f.ownFiles(".txt")
	if !slices.ContainsFunc(paths, func(path string) bool { return path != "" }) {
		return nil
	}
	names, err := f.classNames()
	if err != nil {
		return err
	}
	if !f.anyLabelled() {
		for i := range f.frames {
			f.frames[i].Labelled = true // In a YOLO set, a frame without a file holds nothing.
		}
	}
	return f.readEach(paths, func(frame *Frame, path, text string) error {
		h, w, _, err := imagefile.Header(f.fsys, imagefile.File(f.fsys, frame.Path))
		if err != nil {
			return err
		}
		frame.Objects, err = parseYOLO(text, names, float64(h), float64(w))
		frame.Labelled = true
		return files.Named(path, err)
	})
}

// parseYOLO reads lines of a class number and then a centre and size, or a polygon, as shares of an h×w image.
func parseYOLO(text string, names map[int]string, h, w float64) ([]Object, error) {
	var objects []Object
	for i, line := range strings.Split(table.UnixLines(text), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		object, err := yoloObject(fields, names, h, w)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		objects = append(objects, object)
	}
	return objects, nil
}

func yoloObject(fields []string, names map[int]string, h, w float64) (Object, error) {
	const form = "a YOLO label is a class number, then the centre's x and y, the width and the height, each from 0 to 1"
	number, err := table.ParseNumber(fields[0])
	if err != nil || number != math.Trunc(number) || number < 0 || number > math.MaxInt32 || len(fields) < 5 || len(fields)%2 == 0 {
		return Object{}, fmt.Errorf("cannot read %.60q: %s", strings.Join(fields, " "), form)
	}
	var xs, ys []float64
	for i, field := range fields[1:] {
		v, err := table.ParseNumber(field)
		if err != nil || !(-0.5 <= v && v <= 1.5) { // Boxes may overhang the image.
			return Object{}, fmt.Errorf("cannot use %.40q: %s", field, form)
		}
		if i%2 == 0 {
			xs = append(xs, v*w)
		} else {
			ys = append(ys, v*h)
		}
	}
	class, known := names[int(number)]
	if len(names) == 0 {
		class = strconv.Itoa(int(number))
	} else if !known {
		return Object{}, fmt.Errorf("class %g is not among the %d named ones, which count from 0", number, len(names))
	}
	if len(xs) == 2 {
		return newObject(class, xs[0]-xs[1]/2, ys[0]-ys[1]/2, xs[0]+xs[1]/2, ys[0]+ys[1]/2)
	}
	return newObject(class, slices.Min(xs), slices.Min(ys), slices.Max(xs), slices.Max(ys))
}

// classNames returns the names in the nearest classes.txt, *.names or YAML file that has any.
func (f *folder) classNames() (map[int]string, error) {
	dirs := slices.Concat(f.places, f.roots[1:])
	if len(f.roots) > 1 { // train/images/ has its data.yaml above train/.
		dirs = append(dirs, filepath.Join(f.dir, "..", ".."))
	}
	for _, dir := range dirs {
		lists := append(f.children(dir, "classes.txt", "_darknet.labels"), f.withExtension([]string{dir}, ".names")...)
		settings := prefer(f.withExtension([]string{dir}, ".yaml", ".yml"), func(path string) bool {
			return strings.HasPrefix(fold(filepath.Base(path)), "data")
		})
		for i, path := range slices.Concat(lists, settings) {
			text, err := files.ReadText(f.fsys, path)
			if err != nil {
				return nil, err
			}
			parse := namesInYAML
			if i < len(lists) {
				parse = namesInList
			}
			if names, err := parse(text); err != nil || len(names) > 0 {
				return names, files.Named(path, err)
			}
		}
	}
	return nil, nil
}

func namesInList(text string) (map[int]string, error) {
	names := map[int]string{}
	for line := range strings.Lines(table.UnixLines(text)) {
		if name := strings.TrimSpace(line); name != "" {
			names[len(names)] = name
		}
	}
	if !utf8.ValidString(text) {
		return nil, errNotUTF8
	}
	return names, nil
}

// namesInYAML reads the key "names", a list or a map from numbers.
func namesInYAML(text string) (map[int]string, error) {
	if !strings.Contains(strings.ToLower(text), "names") {
		return nil, nil
	}
	var settings map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(text), &settings); err != nil {
		return nil, errors.New(strings.Join(strings.Fields(err.Error()), " "))
	}
	names := map[int]string{}
	for key, node := range settings {
		if fold(key) != "names" {
			continue
		}
		for i, item := range node.Content {
			if node.Kind == yaml.SequenceNode {
				names[i] = item.Value
			} else if i%2 == 1 {
				number, err := strconv.Atoi(node.Content[i-1].Value)
				if err != nil {
					return nil, fmt.Errorf("line %d: under names, each name follows its class number", item.Line)
				}
				names[number] = item.Value
			}
		}
	}
	return names, nil
}
