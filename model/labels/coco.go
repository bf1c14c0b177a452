package labels

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"clutterlab/model/files"
)

type cocoFile struct {
	Images []struct {
		ID            cocoID
		FileName      string `json:"file_name"`
		Height, Width json.Number
	}
	Annotations []struct {
		ImageID    cocoID        `json:"image_id"`
		CategoryID cocoID        `json:"category_id"`
		Box        []json.Number `json:"bbox"`
	}
	Categories []struct {
		ID   cocoID
		Name string
	}
}

// cocoID is an identifier, which tools write as a number or a string.
type cocoID string

func (id *cocoID) UnmarshalJSON(data []byte) error {
	*id = cocoID(strings.TrimSuffix(strings.Trim(string(data), `"`), ".0"))
	return nil
}

// cocoImage is what a COCO file says of one image.
type cocoImage struct {
	objects []Object
	h, w    float64
}

func (f *folder) readCOCO() error {
	if f.allLabelled() {
		return nil
	}
	// Captions and key points lie beside the instances, and label the same images.
	paths := prefer(f.setFiles(".json"), func(path string) bool { return strings.HasPrefix(fold(filepath.Base(path)), "instances") })
	c := claims{}
	for _, path := range paths {
		text, err := files.ReadText(f.fsys, path)
		if err != nil {
			return err
		}
		lower := strings.ToLower(text)
		has := func(key string) bool { return strings.Contains(lower, `"`+key+`"`) }
		if isCOCO := has("images") && has("file_name") || has("annotations") && has("image_id"); !isCOCO && (text != "" || !meantAsLabels(path)) {
			continue // Some other JSON.
		}
		if err := f.applyCOCO(c, path, text); err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) applyCOCO(c claims, path, text string) error {
	images, names, err := parseCOCO(text)
	if len(names) > 0 {
		f.noteNames(path, names[0])
		names, err = f.match(names)
	}
	if err != nil {
		return files.Named(path, err)
	}
	for i, name := range names {
		if image := images[name]; image != nil {
			if err := f.claim(c, i, path, image.objects, image.h, image.w); err != nil {
				return err
			}
		}
	}
	return nil
}

// parseCOCO returns the images of a COCO file by name, and those names.
func parseCOCO(text string) (images map[string]*cocoImage, names []string, err error) {
	if !utf8.ValidString(text) {
		return nil, nil, errNotUTF8
	}
	var file cocoFile
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return nil, nil, explainJSON(text, err)
	}
	classes := map[cocoID]string{}
	for _, category := range file.Categories {
		classes[category.ID] = category.Name
	}
	images = map[string]*cocoImage{}
	byID := map[cocoID]*cocoImage{}
	for _, entry := range file.Images {
		if byID[entry.ID] != nil || images[entry.FileName] != nil || entry.FileName == "" {
			return nil, nil, fmt.Errorf("the image %q with id %s needs a file_name and an id of its own", entry.FileName, entry.ID)
		}
		image := &cocoImage{}
		image.h, _ = entry.Height.Float64() // The size is optional.
		image.w, _ = entry.Width.Float64()
		images[entry.FileName], byID[entry.ID], names = image, image, append(names, entry.FileName)
	}
	for i, a := range file.Annotations {
		image := byID[a.ImageID]
		if image == nil {
			return nil, nil, fmt.Errorf("annotation %d has the image_id %q, which is not under images", i+1, a.ImageID)
		}
		object, err := cocoObject(cmp.Or(classes[a.CategoryID], string(a.CategoryID)), a.Box)
		if err != nil {
			return nil, nil, fmt.Errorf("annotation %d: %w", i+1, err)
		}
		image.objects = append(image.objects, object)
	}
	return images, names, nil
}

func cocoObject(class string, box []json.Number) (Object, error) {
	var v [4]float64
	valid := len(box) == len(v)
	for i := 0; valid && i < len(v); i++ {
		var err error
		v[i], err = box[i].Float64()
		valid = err == nil
	}
	if !valid {
		return Object{}, errors.New("its bbox must be [x, y, width, height]")
	}
	return newObject(class, v[0], v[1], v[0]+v[2], v[1]+v[3])
}

func explainJSON(text string, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not valid JSON: %w", 1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"), err)
	}
	if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("is not COCO: %s cannot be a JSON %s", cmp.Or(kind.Field, "the file"), kind.Value)
	}
	return fmt.Errorf("is not COCO: %w", err)
}
