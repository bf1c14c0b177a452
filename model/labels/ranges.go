package labels

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clutterlab/model/files"
	"clutterlab/model/table"
)

const rangesFile = "ranges.csv"

var (
	imageColumn = table.Column{"image", "filename", "file", "imagename", "imagefile", "imagepath", "path", "frame", "imageid", "img", "name"}
	rangeColumn = table.Column{"range", "rangem", "slantrange", "slantrangem", "distance", "distancem"}
	unit        = regexp.MustCompile(`[(\[]\s*(.*?)\s*[)\]]`)
)

// readRanges gives each frame its range, if there is a ranges.csv. Rows for other images are passed over.
func (f *folder) readRanges() error {
	var paths []string
	for _, root := range f.roots {
		paths = append(paths, f.children(root, rangesFile)...)
	}
	if len(paths) == 0 {
		return nil
	}
	path := paths[0]
	t, err := table.Read(f.fsys, path, imageColumn, rangeColumn)
	if err != nil {
		return err
	}
	if in := unit.FindStringSubmatch(t.Heading(rangeColumn)); in != nil && fold(in[1]) != "m" && !strings.HasPrefix(fold(in[1]), "met") {
		return fmt.Errorf("%s: the ranges are in %q: give them in metres", path, in[1])
	}
	rows, _, err := f.rowsByFrame(t, path)
	if err != nil {
		return err
	}
	for i := range f.frames {
		if len(rows[i]) == 0 {
			return fmt.Errorf("%s: has no row for %s: add its range in metres", path, f.files[i])
		}
		if f.frames[i].Range, err = oneRange(rows[i]); err != nil {
			return err
		}
	}
	return nil
}

func oneRange(rows []table.Row) (metres float64, err error) {
	for i, row := range rows {
		v, err := row.Number(rangeColumn)
		switch {
		case err != nil:
			return 0, err
		case v <= 0:
			return 0, row.Errorf("the range must be above 0 metres, got %g", v)
		case i > 0 && v != metres:
			return 0, row.Errorf("the range is %g here but %g on line %d: keep one", v, metres, rows[0].Line)
		}
		metres = v
	}
	return metres, nil
}

// rowsByFrame returns the rows that name each frame, and whether any others are left.
func (f *folder) rowsByFrame(t *table.Table, path string) (rows [][]table.Row, others bool, err error) {
	named := map[string][]table.Row{}
	for _, row := range t.Rows {
		name, err := row.Name(imageColumn)
		if err != nil {
			return nil, false, err
		}
		if name == "" {
			return nil, false, row.Errorf("the row names no image")
		}
		named[name] = append(named[name], row)
	}
	names, err := f.match(slices.Collect(maps.Keys(named)))
	if err != nil {
		return nil, false, files.Named(path, err)
	}
	left := len(t.Rows)
	for _, name := range names {
		rows, left = append(rows, named[name]), left-len(named[name])
	}
	return rows, left > 0, nil
}

// WriteRanges writes the ranges of frames to ranges.csv in dir.
func WriteRanges(dir string, frames []Frame) error {
	rows := [][]string{{imageColumn[0], rangeColumn[0]}}
	for _, frame := range frames {
		rows = append(rows, []string{files.Cell(filepath.Base(frame.Path)), strconv.FormatFloat(frame.Range, 'f', -1, 64)})
	}
	var out bytes.Buffer
	if err := csv.NewWriter(&out).WriteAll(rows); err != nil {
		return err
	}
	return files.Write(filepath.Join(dir, rangesFile), out.Bytes())
}
