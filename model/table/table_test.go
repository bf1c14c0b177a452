package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"
)

// ranges reads a table of names and numbers into one line of text.
func ranges(text string) (string, error) {
	image, distance := Column{"image"}, Column{"range"}
	t, err := Read(fstest.MapFS{"r.csv": {Data: []byte(text)}}, "r.csv", image, distance)
	if err != nil {
		return "", err
	}
	var got []string
	for _, row := range t.Rows {
		name, err := row.Name(image)
		if err != nil {
			return "", err
		}
		v, err := row.Number(distance)
		if err != nil {
			return "", err
		}
		got = append(got, fmt.Sprint(name, " ", v))
	}
	return strings.Join(got, ", "), nil
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"image,range\nvue é,1200\n=b,2.5\n",
		"\ufeffIMAGE;Range (m)\r\nvue é;1200\r\n'=b;2,5\r\n",
		"sep=;\rimage;range\rvue é;1.200\r=b;2,5",
		"Flight 3, day 2\n,,\n\n range , note, image \n\"1,200\",,vue é,,\n,,\n2.5,\"a, \"\"b\"\"\nc\",=b\n",
		"image\trange\nvue é\t1\u202f200,0\nimage\trange\n=b\t2,5\n",
		"image|range\nvue é|1.2e3\n=b|+2.500\n",
		"image  range\n\"vue é\"  1200\n=b 2.5\n",
	} {
		if got, err := ranges(text); err != nil || got != "vue é 1200, =b 2.5" {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
}

func TestBadTables(t *testing.T) {
	for text, want := range map[string]string{
		"a,200\n":                    "r.csv: no header row with the columns image,range",
		"image,range\n\na,200,5\n":   "r.csv:3: 3 cells under a header of 2",
		"image,range\na,\"1,200\"\n": `"1,200" may be 1200 or 1.2`,
		"image;range\na;1.200\n":     `"1.200" may be 1200 or 1.2`,
		"image,range\na,\n":          "range: the cell is empty",
		"image,range\na,NaN\n":       "not a finite number",
		"image,range\na,1_0\n":       "not a number",
		"image,range\n\xe9,1\n":      "save the file as CSV UTF-8",
	} {
		if _, err := ranges(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func matrix(text string) (string, error) {
	m, err := FindMatrix(text)
	if err != nil {
		return "", err
	}
	g, err := m.Load()
	return fmt.Sprint(g), err
}

func TestMatricesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"1,-2,3\n4,5,6.5",
		"Camera, A65\r\nWidth;3\r\n\r\n1;−2;3;\r\n;;;\r\n4;5;6,5;\r\n",
		"# from numpy.savetxt\n  1.0e0  -2 3\n  4 5   6.5 \n# end\n",
		"a\tb\tc\n1\t-2\t3\n4\t5\t6,5\n",
		",0,1,2\n0,1,-2,3\n1,4,5,6.5\n",
		"\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1,-2,3\n\"2\",4,5,6.5\n",
		"0,1,2\n1.0,-2.0,3.0\n4.0,5.0,6.5\n",
		"File:,a.seq\nFrame 1,1,-2,3\n,4,5,6.5\n",
	} {
		if got, err := matrix(text); err != nil || got != "{2 3 [1 -2 3 4 5 6.5]}" {
			t.Errorf("%q gives %s, %v", text, got, err)
		}
	}
}

func TestBadMatrices(t *testing.T) {
	for text, want := range map[string]string{
		"words\n":           "no rows of numbers",
		"1,2,3\n4,5\n":      "line 2 has 2 cells but line 1 has 3",
		"1,2\n4,5,6\n":      "line 2 has 3 cells but line 1 has 2",
		"1,,3\n4,5,6\n":     "line 1, cell 2: the cell is empty",
		"l,2,3\n4,5,6\n":    `line 1, cell 1: "l" is not a number`,
		"1,2,3\n#N/A,5,6\n": `line 2, cell 1: "#N/A" is not a number`,
	} {
		if _, err := matrix(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestMatrixKeepsEveryNumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := rapid.IntRange(2, 4).Draw(t, "w")
		values := rapid.SliceOfN(rapid.Float64Range(3, 1e6), 3*w, 3*w).Draw(t, "values")
		style := rapid.SampledFrom([]string{",.", ";,", "\t.", " ."}).Draw(t, "separator and mark")
		var text strings.Builder
		for row := range slices.Chunk(values, w) {
			var cells []string
			for _, v := range row {
				cells = append(cells, strings.Replace(strconv.FormatFloat(v, 'g', -1, 64), ".", style[1:], 1))
			}
			text.WriteString(strings.Join(cells, style[:1]) + "\r\n")
		}
		if got, err := matrix(text.String()); err != nil || got != fmt.Sprintf("{3 %d %v}", w, values) {
			t.Fatalf("%q gives %s, %v", text.String(), got, err)
		}
	})
}
