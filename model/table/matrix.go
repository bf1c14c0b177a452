package table

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clutterlab/compute/grid"
)

// Matrix is a rectangle of numbers found in a text, and not yet read.
type Matrix struct {
	H, W        int
	sheet       *sheet
	firstLine   int
	firstColumn int // 1 if the rows have names or an index before them.
}

const maxLine = 16 << 20

var comment = regexp.MustCompile(`(?m)^#(?: .*)?$`) // With its space, unlike a spreadsheet's #N/A.

// FindMatrix finds the numbers in a text, under any title and column names and beside any row names. Spaces may
// separate them too.
func FindMatrix(text string) (*Matrix, error) {
	text = UnixLines(text)
	for line := range strings.Lines(text) {
		if len(line) > maxLine {
			return nil, fmt.Errorf("a line is longer than the limit of %d MiB: save each row of pixels on its own", maxLine>>20)
		}
	}
	if strings.Contains(text, "#") {
		text = comment.ReplaceAllString(text, "")
	}
	m := &Matrix{sheet: &sheet{text: text, separator: lastSeparator(text)}}
	m.findStart()
	if m.firstLine == 0 {
		return nil, errors.New("holds no rows of numbers: a matrix in CSV is numbers alone, under any title")
	}
	named := true
	for line, cells := range m.sheet.records() {
		if line < m.firstLine {
			continue
		}
		if m.H++; m.H == 1 {
			m.W = len(cells)
		}
		if len(cells) != m.W {
			return nil, fmt.Errorf("line %d has %d cells but line %d has %d: a matrix has rows of one length, and nothing below them",
				line, len(cells), m.firstLine, m.W)
		}
		named = named && !isNumber(cells[0])
	}
	if named && m.H > 1 {
		m.firstColumn = 1
	}
	m.W -= m.firstColumn
	return m, nil
}

// lastSeparator goes by the last row, as a title may hold any punctuation. Commas come last, for they may be decimal.
func lastSeparator(text string) rune {
	end := strings.LastIndexAny(text, "0123456789") + 1
	row, _, _ := strings.Cut(text[strings.LastIndexByte(text[:end], '\n')+1:], "\n")
	for _, separator := range ";\t|," {
		if strings.ContainsRune(strings.TrimSpace(row), separator) {
			return separator
		}
	}
	return ' '
}

// findStart finds the first row that is mostly numbers, or starts with one and is as long as the last row. A row
// with a slip in it is thus reported, and not passed over as a title.
func (m *Matrix) findStart() {
	var last []string
	for _, cells := range m.sheet.records() {
		last = append(last[:0], cells...)
	}
	fractional := slices.ContainsFunc(last, func(cell string) bool { return strings.ContainsAny(cell, ".,") })
	for line, cells := range m.sheet.records() {
		numbers := 0
		for _, cell := range cells {
			if isNumber(cell) {
				numbers++
			}
		}
		full := len(cells) == len(last)
		switch {
		case full && cells[0] == "" && last[0] != "" && (numbers == 0 || counts(cells[1:])):
			m.firstColumn = 1 // Column names with an empty corner stand over an index, as pandas and R write.
		case full && fractional && len(cells) > 2 && counts(cells): // The column names of pandas, without an index.
		case full && (isNumber(cells[0]) || 2*numbers > len(cells)), numbers == len(cells):
			m.firstLine = line
			return
		}
	}
}

func isNumber(cell string) bool {
	_, err := ParseNumber(cell)
	return err == nil
}

// counts reports whether cells are 0, 1, 2 and so on.
func counts(cells []string) bool {
	for i, cell := range cells {
		if cell != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

// Load reads the numbers, among which NaN and Inf count.
func (m *Matrix) Load() (grid.Grid, error) {
	g := grid.Grid{H: m.H, W: m.W, Data: make([]float64, 0, m.H*m.W)}
	for line, cells := range m.sheet.records() {
		for column := m.firstColumn; line >= m.firstLine && column < len(cells); column++ {
			v, err := m.sheet.number(cells[column])
			if err != nil {
				return grid.Grid{}, fmt.Errorf("line %d, cell %d: %w", line, column+1, err)
			}
			g.Data = append(g.Data, v)
		}
	}
	return g, nil
}
