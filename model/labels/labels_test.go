package labels

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"maps"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"clutterlab/compute/grid"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/sharedtest"
)

// One car on a frame 16 wide and 8 high, in each form.
const (
	voc = `<annotation><size><width>16</width><height>8</height></size><object><name>Car</name>
		<bndbox><xmin>2</xmin><ymin>1</ymin><xmax>6</xmax><ymax>3</ymax></bndbox>
		<part><name>wheel</name><bndbox><xmin>3</xmin></bndbox></part></object></annotation>`
	coco = `{"images": [{"id": 7, "file_name": "a.pgm", "width": 16, "height": 8}], "categories": [{"id": 3, "name": "Car"}],
		"annotations": [{"image_id": 7, "category_id": 3, "bbox": [2, 1, 4, 2]}]}`
	yolo    = "1 0.25 0.25 0.25 0.25\n"
	corners = "filename,width,height,class,xmin,ymin,xmax,ymax\na.pgm,16,8,Car,2,1,6,3\n"
	car     = "[{Car {2 1 6 3}}]"
)

var frame = "P5 16 8 255\n" + strings.Repeat("x", 16*8)

type tree map[string]string

func (t tree) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range t {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

// describe gives each frame's objects, or "?" if it is not labelled, and its range if it has one.
func describe(frames []Frame) string {
	var parts []string
	for _, f := range frames {
		part := "?"
		if f.Labelled {
			part = fmt.Sprint(f.Objects)
		}
		if f.Range != 0 {
			part += fmt.Sprint("@", f.Range)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestFormsBesideTheImages(t *testing.T) {
	for name, c := range map[string]struct {
		files tree
		want  string
	}{
		"none":            {tree{"d/notes.txt": "x", "d/camera.json": "{}", "d/log.csv": "time,x,y\n"}, "? ?"},
		"VOC":             {tree{"d/a.xml": voc, "d/._a.xml": "junk"}, car + " ?"},
		"VOC, empty":      {tree{"d/b.pgm.xml": "<annotation/>"}, "? []"},
		"VOC, Windows":    {tree{"d/A.XML": utf16(`<?xml version="1.0" encoding="UTF-16"?>` + strings.ReplaceAll(voc, "object", "Object"))}, car + " ?"},
		"VOC, Latin-1":    {tree{"d/a.xml": `<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.Replace(voc, "Car", "V\xe9lo", 1)}, "[{Vélo {2 1 6 3}}] ?"},
		"VOC first":       {tree{"d/a.xml": voc, "d/a.txt": "0 .5 .5 1 1"}, car + " ?"},
		"COCO":            {tree{"d/_annotations.coco.json": "\ufeff" + coco}, car + " ?"},
		"COCO, strings":   {tree{"d/x.json": strings.NewReplacer(`"id": 7`, `"id": "7"`, "a.pgm", `C:\\d\\A.PNG`).Replace(coco)}, car + " ?"},
		"YOLO":            {tree{"d/a.txt": "\r\n" + strings.ReplaceAll(yolo, ".", ","), "d/Classes.txt": "\ufeffPerson\r\nCar\r\n\r\n"}, car + " []"},
		"YOLO, polygon":   {tree{"d/a.txt": "1 .125 .125 .375 .125 .25 .375"}, "[{1 {2 1 6 3}}] []"},
		"CSV, corners":    {tree{"d/boxes.csv": corners}, car + " []"},
		"CSV, top left":   {tree{"d/x.csv": "Day 1\nImage;Label;X;Y;W;H\nA;Car;2,0;1;4;2\nb;;;\n"}, car + " []"},
		"CSV, centred":    {tree{"d/x.csv": "image,name,x_center,y_center,width,height\na.pgm,Car,4,2,4,2\n"}, car + " []"},
		"CSV, from 0":     {tree{"d/x.csv": "image,class,x0,y0,x1,y1\na.pgm,Car,2,1,6,3\n"}, car + " []"},
		"CSV, points":     {tree{"d/x.csv": "name,x,y\nb.pgm,4,2\n"}, "[] [{target {4 2 4 2}}]"},
		"CSV, stray row":  {tree{"d/x.csv": corners + "bb.pgm,16,8,Car,2,1,6,3\n"}, car + " ?"},
		"CSV, two splits": {tree{"d/x.csv": "image,x,y\nd/a.pgm,1,2\ne/a.pgm,3,4\n"}, "[{target {1 2 1 2}}] ?"},
		"detections":      {tree{"d/found.csv": "image,x,y,score\na.pgm,4,2,0.9\n"}, "? ?"},
		"ranges":          {tree{"d/Ranges.CSV": utf16("File\tSlant range [m]\r\nB.PGM\t1200,5\r\nc\t9\r\na\t200\r\n")}, "?@200 ?@1200.5"},
	} {
		t.Run(name, func(t *testing.T) {
			maps.Copy(c.files, tree{"d/a.pgm": frame, "d/b.pgm": frame})
			if frames, err := Read(c.files.fs(), "d"); err != nil || describe(frames) != c.want {
				t.Errorf("got %s, %v; want %s", describe(frames), err, c.want)
			}
		})
	}
}

func TestUsualFolders(t *testing.T) {
	other := strings.Replace(coco, "Car", "Bus", 1)
	for path, files := range map[string]tree{
		"voc":                 {"voc/JPEGImages/a.pgm": frame, "voc/Annotations/a.xml": voc},
		"v/JPEGImages/a.pgm":  {"v/JPEGImages/a.pgm": frame, "v/JPEGImages/b.pgm": frame, "v/Annotations/a.xml": voc},
		"coco/val2017":        {"coco/val2017/a.pgm": frame, "coco/annotations/instances_val2017.json": coco, "coco/annotations/instances_train2017.json": other, "coco/annotations/captions_val2017.json": other},
		"cvat":                {"cvat/images/a.pgm": frame, "cvat/annotations/instances_default.json": coco},
		"ultra/images/val":    {"ultra/images/val/a.pgm": frame, "ultra/labels/val/a.txt": yolo, "ultra/labels/train/a.txt": "x", "ultra/data.yaml": "names:\n  0: Person\n  1: Car\n"},
		"robo/train":          {"robo/train/images/a.pgm": frame, "robo/train/labels/a.txt": yolo, "robo/data.yaml": "nc: 2\r\nnames: ['Person', 'Car']\r\n"},
		"dark/obj_train_data": {"dark/obj_train_data/a.pgm": frame, "dark/obj_train_data/a.txt": yolo, "dark/obj.names": "Person\nCar"},
		"tf/test":             {"tf/test/a.pgm": frame, "tf/test_labels.csv": corners, "tf/train_labels.csv": strings.Replace(corners, "Car", "Bus", 1)},
		"accents":             {"accents/vue e\u0301.pgm": frame, "accents/x.csv": strings.Replace(corners, "a.pgm", "Vue\u00a0É.pgm", 1)},
	} {
		if frames, err := Read(files.fs(), path); err != nil || describe(frames) != car {
			t.Errorf("%s: got %s, %v", path, describe(frames), err)
		}
	}
}

func TestLabelsOfAnotherSplitAreLeft(t *testing.T) {
	frames, err := Read(tree{"set/test/a.pgm": frame, "set/annotations/train.json": coco}.fs(), "set/test")
	if err != nil || describe(frames) != "?" {
		t.Errorf("got %s, %v", describe(frames), err)
	}
}

func TestRefusals(t *testing.T) {
	for want, files := range map[string]tree{
		"a.xml: is not whole Pascal VOC":                        {"a.xml": voc[:99]},
		"object 1: its <bndbox> needs a number in <xmax>":       {"a.xml": strings.Replace(voc, ">6<", "><", 1)},
		"is not a box in pixels":                                {"a.xml": strings.Replace(voc, ">6<", ">NaN<", 1)},
		"32 wide and 8 high, but a.pgm is 16 wide":              {"a.xml": strings.Replace(voc, "16", "32", 1)},
		"x.json: line 2 is not valid JSON":                      {"x.json": coco[:len(coco)-9]},
		"annotation 1: its bbox must be":                        {"x.json": strings.Replace(coco, "4, 2]", "4]", 1)},
		`image_id "8"`:                                          {"x.json": strings.Replace(coco, `"image_id": 7`, `"image_id": 8`, 1)},
		"x.json and y.json label a.pgm differently":             {"x.json": coco, "y.json": strings.Replace(coco, "Car", "Bus", 1)},
		`a.txt: line 1: cannot use "4"`:                         {"a.txt": "0 4 2 4 2"},
		"a.txt: line 2: cannot read":                            {"a.txt": yolo + "0 .5 .5 .1 .1 0.93"},
		"class 1 is not among the 1 named":                      {"a.txt": yolo, "classes.txt": "Car"},
		"classes.txt: is not UTF-8":                             {"a.txt": yolo, "classes.txt": "V\xe9lo"},
		`x.csv: names none of the images beside it: it has "7"`: {"x.csv": "frame,x,y\n7,1,2\n"},
		"annotations.json: line 1 is not valid JSON":            {"annotations.json": ""},
		"labels.csv: no header row":                             {"labels.csv": "a.pgm,1,2\n"},
		"x.csv:2: every coordinate is below 1":                  {"x.csv": "image,x,y\na,0.5,0.25\n"},
		`both "e/a.pgm" and "f/a.pgm"`:                          {"x.csv": "image,x,y\ne/a.pgm,1,2\nf/a.pgm,3,4\n"},
		"ranges.csv: has no row for a.pgm":                      {"ranges.csv": "image,range\nb.pgm,1\n"},
		"ranges.csv:2: the range must be above 0":               {"ranges.csv": "image,range\na.pgm,0\n"},
		"ranges.csv:3: the range is 2 here but 1 on line 2":     {"ranges.csv": "image,range\na.pgm,1\na.pgm,2\n"},
		`ranges.csv: the ranges are in "km": give them in m`:    {"ranges.csv": "image,range (km)\na.pgm,1\n"},
	} {
		files["a.pgm"] = frame
		if _, err := Read(files.fs(), "."); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// A JPEG is stored on its side. Its boxes land on the bright block whether they were drawn upright or as stored.
func TestBoxesFollowOrientation(t *testing.T) {
	stored := image.NewGray(image.Rect(0, 0, 16, 8))
	for _, i := range []int{18, 19, 20, 21, 34, 35, 36, 37} {
		stored.Pix[i] = 255
	}
	var out bytes.Buffer
	if err := jpeg.Encode(&out, stored, &jpeg.Options{Quality: 100}); err != nil {
		t.Fatal(err)
	}
	photo := "\xff\xd8\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00" + out.String()[2:]
	upright := strings.NewReplacer(`16, "height": 8`, `8, "height": 16`, "2, 1, 4, 2", "5, 2, 2, 4").Replace(coco)
	for name, text := range map[string]string{"a.xml": voc, "stored.json": coco, "upright.json": upright, "a.txt": "0 .75 .25 .25 .25"} {
		fsys := tree{"a.jpg": photo, name: text}.fs()
		frames, err := Read(fsys, "a.jpg")
		if err != nil || frames[0].Objects[0].Box != (grid.Box{Left: 5, Top: 2, Right: 7, Bottom: 6}) {
			t.Fatalf("%s: got %v, %v", name, frames, err)
		}
		x, y := frames[0].Objects[0].Centre()
		if m, err := imagefile.ReadOne(fsys, "a.jpg"); err != nil || m.At(int(y), int(x)) < 250 {
			t.Errorf("%s: the box is off the block (%v)", name, err)
		}
	}
}

func TestWrittenLabelsAreReadBack(t *testing.T) {
	dir := t.TempDir()
	want := []Frame{{
		Path: filepath.Join(dir, "=a, é.png"), Labelled: true, Range: 123.456,
		Objects: []Object{{"<Car> & van", grid.Box{Left: 1.125, Top: 2, Right: 3, Bottom: 4}}},
	}}
	for _, err := range []error{imagefile.WritePNG(want[0].Path, grid.New(8, 16)), WriteVOC(want[0], 8, 16), WriteRanges(dir, want)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if got, err := Read(files.Disk, dir); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if got, err := ReadRanges(files.Disk, dir); err != nil || describe(got) != "?@123.456" {
		t.Errorf("the ranges alone are %v, %v", got, err)
	}
}

func TestClassesIgnoreCase(t *testing.T) {
	frames := []Frame{{Objects: []Object{{Class: "Car"}, {Class: "Bus"}}}, {Objects: []Object{{Class: "CAR"}}}}
	if got := fmt.Sprint(Count(frames), Classes(frames)); got != "map[Bus:1 Car:2] [Bus Car]" {
		t.Errorf("got %s", got)
	}
	if o := frames[0].Objects[0]; !o.Is("bus", "car") || o.Is("bus") {
		t.Error("a Car is a car, and no bus")
	}
}

// The counts are those that the data's own description gives.
func TestThermalCars(t *testing.T) {
	frames, err := Read(files.Disk, sharedtest.Path(t, "thermal-cars/test"))
	if err != nil || len(frames) != 363 || Count(frames)["Car"] != 1689 || frames[0].Range != 200 {
		t.Errorf("got %d frames with %v, %v", len(frames), Count(frames), err)
	}
}
