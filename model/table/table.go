// Package table reads CSV as people and spreadsheets save it: with commas, semicolons, tabs or bars, decimal points
// or commas, any line ends and letter case, empty rows, and a title above the header.
package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"clutterlab/model/files"
)

// Column lists the names that a column may have, in lower case with letters and digits only. In a header, a unit in
// brackets does not count: "Range (m)" is "range".
type Column []string

// ErrNoHeader means that a file has no row with the wanted columns.
var ErrNoHeader = errors.New("no header row")

// Table is the rows under a header.
type Table struct {
	Rows   []Row
	path   string
	header []string
	keys   []string
	sheet  *sheet
}

// Row is a line of a table that is not empty.
type Row struct {
	Line  int // Counted from 1.
	cells []string
	table *Table
}

// Read returns the table under the first row of a file that has all the wanted columns. Errors name the file.
func Read(fsys fs.FS, path string, wanted ...Column) (*Table, error) {
	text, err := files.ReadText(fsys, path)
	if err != nil {
		return nil, err
	}
	text = UnixLines(text)
	for _, separator := range ",;\t| " {
		t := &Table{path: path, sheet: &sheet{text: text, separator: separator}}
		if line := t.findHeader(wanted); line > 0 {
			return t, t.readRows(line)
		}
	}
	var names []string
	for _, column := range wanted {
		names = append(names, column[0])
	}
	return nil, fmt.Errorf("%s: %w with the columns %s: add one", path, ErrNoHeader, strings.Join(names, ","))
}

// findHeader returns the header's line, or 0.
func (t *Table) findHeader(wanted []Column) int {
	const lastHeaderLine = 100
	for line, cells := range t.sheet.records() {
		t.header, t.keys = slices.Clone(cells), nil
		for _, cell := range cells {
			t.keys = append(t.keys, key(cell))
		}
		if t.Has(wanted...) {
			return line
		}
		if line > lastHeaderLine {
			break
		}
	}
	return 0
}

func (t *Table) readRows(headerLine int) error {
	for line, cells := range t.sheet.records() {
		if line <= headerLine || slices.Equal(cells, t.header) { // Joined files repeat their header.
			continue
		}
		row := Row{Line: line, cells: slices.Clone(cells), table: t}
		if len(cells) > len(t.header) {
			return row.Errorf("%d cells under a header of %d: put a name or number that holds %q in quotes",
				len(cells), len(t.header), t.sheet.separator)
		}
		t.Rows = append(t.Rows, row)
	}
	return nil
}

func key(cell string) string {
	if unit := strings.IndexAny(cell, "(["); unit > 0 {
		cell = cell[:unit]
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, cell)
}

func (t *Table) index(c Column) int {
	for _, name := range c {
		if i := slices.Index(t.keys, name); i >= 0 {
			return i
		}
	}
	return -1
}

// Has reports whether the table has all the columns.
func (t *Table) Has(columns ...Column) bool {
	return !slices.ContainsFunc(columns, func(c Column) bool { return t.index(c) < 0 })
}

// Heading returns the name of a column as the file has it, or "" if it is absent.
func (t *Table) Heading(c Column) string { return Row{cells: t.header, table: t}.Text(c) }

// Text returns a cell without the spaces around it, or "" if it is absent.
func (r Row) Text(c Column) string {
	if i := r.table.index(c); 0 <= i && i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// Name is Text for a cell that names something, which must be in a known encoding. It undoes files.Cell.
func (r Row) Name(c Column) (string, error) {
	name := r.Text(c)
	if !utf8.ValidString(name) {
		return "", r.Errorf("%q is not UTF-8 text: save the file as CSV UTF-8", name)
	}
	if bare, ok := strings.CutPrefix(name, "'"); ok && files.Cell(bare) == name {
		return bare, nil
	}
	return name, nil
}

// Number returns the finite number in a cell.
func (r Row) Number(c Column) (float64, error) {
	v, err := r.table.sheet.number(r.Text(c))
	if err == nil && (math.IsNaN(v) || math.IsInf(v, 0)) {
		err = fmt.Errorf("%q is not a finite number", r.Text(c))
	}
	if err != nil {
		return 0, r.Errorf("%s: %w", r.table.Heading(c), err)
	}
	return v, nil
}

// Errorf returns an error that starts with the row's file and line.
func (r Row) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", r.table.path, r.Line, fmt.Errorf(format, args...))
}

// UnixLines returns text with every line end as "\n".
func UnixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// sheet is a text with its separator chosen.
type sheet struct {
	text      string
	separator rune
	decimal   *string // The decimal marks that the text plainly uses, found when first needed.
}

// records yields the line and the trimmed cells of each row, less any empty cells at its end. It skips empty rows.
// The cells are valid until the next row.
func (s *sheet) records() iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		reader := csv.NewReader(strings.NewReader(s.text))
		reader.Comma, reader.FieldsPerRecord = s.separator, -1
		reader.LazyQuotes, reader.ReuseRecord, reader.TrimLeadingSpace = true, true, s.separator != '\t'
		for {
			cells, err := reader.Read()
			if err != nil { // With lazy quotes and any number of fields, only the end of the text.
				return
			}
			used := 0
			for i, cell := range cells {
				if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
					used = i + 1
				}
			}
			if line, _ := reader.FieldPos(0); used > 0 && !yield(line, cells[:used]) {
				return
			}
		}
	}
}
