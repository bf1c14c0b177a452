package export

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"math"
	"slices"
	"strconv"

	"clutterlab/model/figure"
	"clutterlab/model/files"
)

// encodeCSV writes a row for each point, with the name of its series, and then for each cell of a heat map.
// It leaves out the columns that no row uses.
func encodeCSV(f figure.Figure, out *bytes.Buffer) error {
	if f.Tiles != nil {
		return csv.NewWriter(out).WriteAll(pixelRows(f.Tiles))
	}
	x, y := files.Cell(cmp.Or(f.X.Label, "x")), files.Cell(cmp.Or(f.Y.Label, "y"))
	heat := cmp.Or(f.Heat, &figure.Heat{})
	rows := [][]string{{"series", x, y, x + " low", x + " high", y + " low", y + " high", files.Cell(cmp.Or(heat.Label, "value"))}}
	for i, s := range f.Series {
		name := files.Cell(cmp.Or(s.Name, "series "+strconv.Itoa(i+1)))
		for _, p := range s.Points {
			rows = append(rows, slices.Concat([]string{name, number(p.X), number(p.Y)}, ends(p.XInterval), ends(p.YInterval), []string{""}))
		}
	}
	for j, y := range heat.Y {
		for i, x := range heat.X {
			rows = append(rows, []string{"", number(x), number(y), "", "", "", "", number(heat.Values.At(j, i))})
		}
	}
	for column := len(rows[0]) - 1; column >= 0; column-- {
		if column == 1 || column == 2 || slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			continue
		}
		for i := range rows {
			rows[i] = slices.Delete(rows[i], column, column+1)
		}
	}
	return csv.NewWriter(out).WriteAll(rows)
}

func pixelRows(tiles []figure.Tile) [][]string {
	rows := [][]string{{"picture", "row", "column", "value"}}
	for _, tile := range tiles {
		for i, v := range tile.Image.Data {
			rows = append(rows, []string{files.Cell(tile.Caption), strconv.Itoa(i / tile.Image.W), strconv.Itoa(i % tile.Image.W), number(v)})
		}
	}
	return rows
}

func ends(interval [2]float64) []string {
	if !figure.HasWidth(interval) {
		return []string{"", ""}
	}
	return []string{number(interval[0]), number(interval[1])}
}

// number keeps every digit. A value that is not known is an empty cell.
func number(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}
