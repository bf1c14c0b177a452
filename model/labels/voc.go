package labels

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"clutterlab/model/files"
	"clutterlab/model/table"
)

type vocFile struct {
	XMLName  xml.Name    `xml:"annotation"`
	Filename string      `xml:"filename"`
	Width    string      `xml:"size>width"`
	Height   string      `xml:"size>height"`
	Depth    string      `xml:"size>depth"`
	Objects  []vocObject `xml:"object"`
}

type vocObject struct {
	Name      string `xml:"name"`
	Difficult string `xml:"difficult"` // Not read, but other tools expect it.
	Left      string `xml:"bndbox>xmin"`
	Top       string `xml:"bndbox>ymin"`
	Right     string `xml:"bndbox>xmax"`
	Bottom    string `xml:"bndbox>ymax"`
}

func (f *folder) readVOC() error {
	return f.readEach(f.ownFiles(".xml"), func(frame *Frame, path, text string) error {
		objects, h, w, err := parseVOC(text)
		if err != nil {
			return files.Named(path, err)
		}
		return f.label(frame, path, objects, h, w)
	})
}

// parseVOC returns the objects of a Pascal VOC file, and the image size that it states, or zeros.
func parseVOC(text string) (objects []Object, h, w float64, err error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = declaredCharset
	var file vocFile
	if err := xml.NewTokenDecoder(lowerCase{decoder}).Decode(&file); errors.Is(err, io.EOF) {
		return nil, 0, 0, errors.New("holds no <annotation>: save it again as Pascal VOC")
	} else if err != nil {
		return nil, 0, 0, fmt.Errorf("is not whole Pascal VOC: %w", err)
	}
	for i, o := range file.Objects {
		object, err := o.parse()
		if err != nil {
			return nil, 0, 0, fmt.Errorf("object %d: %w", i+1, err)
		}
		objects = append(objects, object)
	}
	h, _ = table.ParseNumber(file.Height) // The size is optional.
	w, _ = table.ParseNumber(file.Width)
	return objects, h, w, nil
}

func (o vocObject) parse() (Object, error) {
	var v [4]float64
	for i, text := range []string{o.Left, o.Top, o.Right, o.Bottom} {
		var err error
		if v[i], err = table.ParseNumber(text); err != nil {
			return Object{}, fmt.Errorf("its <bndbox> needs a number in <%s>, got %.40q", []string{"xmin", "ymin", "xmax", "ymax"}[i], text)
		}
	}
	return newObject(o.Name, v[0], v[1], v[2], v[3])
}

// declaredCharset decodes the encoding that an XML file declares. UTF-16 was decoded when the file was read.
func declaredCharset(name string, r io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(name), "utf-16") {
		return r, nil
	}
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, err
	}
	return encoding.NewDecoder().Reader(r), nil
}

// lowerCase gives element names in lower case, so that <Object> is not passed over.
type lowerCase struct{ *xml.Decoder }

func (l lowerCase) Token() (xml.Token, error) {
	token, err := l.Decoder.Token()
	switch t := token.(type) {
	case xml.StartElement:
		t.Name.Local = strings.ToLower(t.Name.Local)
		token = t
	case xml.EndElement:
		t.Name.Local = strings.ToLower(t.Name.Local)
		token = t
	}
	return token, err
}

// WriteVOC writes the objects of a frame of h×w pixels to a Pascal VOC file beside its image.
func WriteVOC(frame Frame, h, w int) error {
	number := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	file := vocFile{Filename: filepath.Base(frame.Path), Width: strconv.Itoa(w), Height: strconv.Itoa(h), Depth: "1"}
	for _, o := range frame.Objects {
		file.Objects = append(file.Objects, vocObject{o.Class, "0", number(o.Left), number(o.Top), number(o.Right), number(o.Bottom)})
	}
	data, err := xml.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	return files.Write(stem(frame.Path)+".xml", append(data, '\n'))
}
