package labels

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"clutterlab/model/table"
)

var (
	classColumn = table.Column{"class", "label", "classname", "labelname", "category", "type", "target", "object", "name"}
	scoreColumn = table.Column{"score", "confidence", "conf"}

	centreX = table.Column{"cx", "xc", "xcentre", "xcenter", "centrex", "centerx"}
	centreY = table.Column{"cy", "yc", "ycentre", "ycenter", "centrey", "centery"}
	plainX  = table.Column{"x", "col", "column"}
	plainY  = table.Column{"y", "row"}
	left    = table.Column{"xmin", "left", "x1", "bboxx"}
	top     = table.Column{"ymin", "top", "y1", "bboxy"}
	right   = table.Column{"xmax", "right", "x2"}
	bottom  = table.Column{"ymax", "bottom", "y2"}
	width   = table.Column{"w", "bboxwidth", "width"}
	height  = table.Column{"h", "bboxheight", "height"}
)

// A layout is a set of columns that places an object, with the way from their values to two corners.
type layout struct {
	columns []table.Column
	corners func(v []float64) (x0, y0, x1, y1 float64)
}

func fromCorners(v []float64) (x0, y0, x1, y1 float64) { return v[0], v[1], v[2], v[3] }
func fromTopLeft(v []float64) (x0, y0, x1, y1 float64) { return v[0], v[1], v[0] + v[2], v[1] + v[3] }
func fromPoint(v []float64) (x0, y0, x1, y1 float64)   { return v[0], v[1], v[0], v[1] }
func fromCentre(v []float64) (x0, y0, x1, y1 float64) {
	return v[0] - v[2]/2, v[1] - v[3]/2, v[0] + v[2]/2, v[1] + v[3]/2
}

// layouts are tried in order. Corners come first, as width and height beside them are those of the image.
var layouts = []layout{
	{[]table.Column{left, top, right, bottom}, fromCorners},
	{[]table.Column{{"x0"}, {"y0"}, {"x1"}, {"y1"}}, fromCorners},
	{[]table.Column{left, top, width, height}, fromTopLeft},
	{[]table.Column{centreX, centreY, width, height}, fromCentre},
	{[]table.Column{plainX, plainY, width, height}, fromTopLeft},
	{[]table.Column{centreX, centreY}, fromPoint},
	{[]table.Column{plainX, plainY}, fromPoint},
}

func (f *folder) readCSV() error {
	if f.allLabelled() {
		return nil
	}
	alone := !f.anyLabelled()
	frames := map[string]bool{}
	for _, frame := range f.frames {
		frames[frame.Path] = true
	}
	c, complete := claims{}, true
	for _, path := range f.setFiles(".csv") {
		if frames[path] || fold(filepath.Base(path)) == rangesFile {
			continue
		}
		t, l, err := f.readTable(path)
		if !meantAsLabels(path) && (errors.Is(err, table.ErrNoHeader) || t != nil && t.Has(scoreColumn)) {
			continue // Some other table. With scores it holds detections, which must never pass for the truth.
		}
		if err != nil {
			return err
		}
		others, err := f.applyTable(c, path, t, l)
		if err != nil {
			return err
		}
		complete = complete && !others
	}
	// A table lists objects, so a frame with no row holds none; but not if a row may have misspelled its name.
	for i := 0; alone && complete && len(c) > 0 && i < len(f.frames); i++ {
		f.frames[i].Labelled = true
	}
	return nil
}

func (f *folder) readTable(path string) (*table.Table, layout, error) {
	t, err := table.Read(f.fsys, path, imageColumn, slices.Concat(plainX, centreX, left), slices.Concat(plainY, centreY, top))
	if err != nil {
		return nil, layout{}, err
	}
	for _, l := range layouts {
		if t.Has(l.columns...) {
			return t, l, nil
		}
	}
	return nil, layout{}, fmt.Errorf("%s: needs the columns x,y for centres, or xmin,ymin,xmax,ymax for boxes", path)
}

// applyTable labels the frames that a table names, and reports whether it also names others.
func (f *folder) applyTable(c claims, path string, t *table.Table, l layout) (others bool, err error) {
	rows, others, err := f.rowsByFrame(t, path)
	if err != nil {
		return false, err
	}
	if len(t.Rows) > 0 {
		f.noteNames(path, t.Rows[0].Text(imageColumn))
	}
	named := t.Heading(classColumn) != t.Heading(imageColumn) // "name" may be either.
	for i := range f.frames {
		if len(rows[i]) == 0 {
			continue
		}
		objects, err := l.objects(rows[i], named)
		if err == nil {
			err = f.claim(c, i, path, objects, 0, 0)
		}
		if err != nil {
			return false, err
		}
	}
	return others, nil
}

func (l layout) objects(rows []table.Row, named bool) (objects []Object, err error) {
	for _, row := range rows {
		if !slices.ContainsFunc(l.columns[:2], func(c table.Column) bool { return row.Text(c) != "" }) {
			continue // A frame that holds nothing.
		}
		v := make([]float64, len(l.columns))
		for i, column := range l.columns {
			if v[i], err = row.Number(column); err != nil {
				return nil, err
			}
		}
		if slices.Max(v) < 1 && slices.Max(v) > 0 {
			return nil, row.Errorf("every coordinate is below 1: give them in pixels, not as shares of the image")
		}
		class := ""
		if named {
			if class, err = row.Name(classColumn); err != nil {
				return nil, err
			}
		}
		x0, y0, x1, y1 := l.corners(v)
		object, err := newObject(class, x0, y0, x1, y1)
		if err != nil {
			return nil, row.Errorf("%w", err)
		}
		objects = append(objects, object)
	}
	return objects, nil
}
