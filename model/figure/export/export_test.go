package export

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"rsc.io/pdf"

	"clutterlab/compute/grid"
	"clutterlab/model/figure"
)

func example() figure.Figure {
	return figure.Figure{
		Title: "β₀ γ μ Λ", X: figure.Axis{Label: "P_FC", Scale: figure.Log}, Y: figure.Axis{Label: "P_CC"},
		Series: []figure.Series{
			{Name: "formula", Points: []figure.Point{{X: 1e-6, Y: 0.1}, {X: 1, Y: 1}}},
			{Name: `=my_tank, </text>&"`, Mark: figure.Dots, Points: []figure.Point{{X: 0.01, Y: 0.5, YInterval: [2]float64{0.4, 0.6}}}},
		},
	}
}

func encode(t *testing.T, f figure.Figure, path string) []byte {
	t.Helper()
	data, err := Bytes(f, path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestOneFigureGivesTheSameBytes(t *testing.T) {
	for _, path := range []string{"a.csv", "a.PNG", "a.svg", "a.pdf"} {
		if !bytes.Equal(encode(t, example(), path), encode(t, example(), path)) {
			t.Errorf("%s differs between runs", path)
		}
	}
	if !bytes.Contains(encode(t, example(), "a.pdf"), []byte("/CreationDate (D:1970")) {
		t.Error("the PDF carries the time")
	}
}

func TestCSV(t *testing.T) {
	heat := figure.Figure{Heat: &figure.Heat{
		Label: "β", X: []float64{1, 2}, Y: []float64{5}, Values: grid.Grid{H: 1, W: 2, Data: []float64{0.25, math.NaN()}},
	}}
	for want, f := range map[string]figure.Figure{
		"series,P_FC,P_CC,P_CC low,P_CC high\nformula,1e-06,0.1,,\nformula,1,1,,\n" +
			`"'=my_tank, </text>&""",0.01,0.5,0.4,0.6` + "\n": example(),
		"x,y,β\n1,5,0.25\n2,5,\n": heat,
		"x,y\n":                   {},
	} {
		if got := string(encode(t, f, "a.csv")); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

// svgText returns the text of an SVG, which must be well formed.
func svgText(t *testing.T, data []byte) (text string) {
	t.Helper()
	for decoder := xml.NewDecoder(bytes.NewReader(data)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text
		} else if err != nil {
			t.Fatal(err)
		}
		if characters, ok := token.(xml.CharData); ok {
			text += strings.Trim(string(characters), "\n")
		}
	}
}

func TestTextStaysTextInSVG(t *testing.T) {
	f := example()
	f.Y.Label = "bell\a\xff"
	text := svgText(t, encode(t, f, "a.svg"))
	for _, want := range []string{`=my_tank, </text>&"`, "β0γ μ Λ", "PFC", "10−6", "bell??"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %q", want, text)
		}
	}
}

func TestTheFontHasOurSymbols(t *testing.T) {
	if got, want := spellable("ЖéβγμΛλσ²°±×−…≥→中"), "ЖéβγμΛλσ²°±×−…≥→?"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPDFOpensAndEmbedsItsFont(t *testing.T) {
	data := encode(t, example(), "a.pdf")
	document, err := pdf.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	page := document.Page(1)
	descriptor := page.Font(page.Fonts()[0]).V.Key("DescendantFonts").Index(0).Key("FontDescriptor")
	if document.NumPage() != 1 || descriptor.Key("FontFile2").IsNull() {
		t.Errorf("got %d pages and the font %v", document.NumPage(), descriptor)
	}
}

func TestHeatMapHasItsFirstRowAtTheBottom(t *testing.T) {
	picture, err := png.Decode(bytes.NewReader(encode(t, figure.Figure{Heat: &figure.Heat{
		X: []float64{0, 1}, Y: []float64{0, 1}, Values: grid.Grid{H: 2, W: 2, Data: []float64{0, 1, 2, math.NaN()}},
	}}, "a.png")))
	if err != nil {
		t.Fatal(err)
	}
	size, previous := picture.Bounds().Size(), uint8(0)
	for i, at := range [][2]int{{3, 7}, {7, 7}, {3, 2}, {7, 2}} {
		grey := color.GrayModel.Convert(picture.At(size.X*at[0]/10, size.Y*at[1]/10)).(color.Gray).Y
		if grey <= previous {
			t.Errorf("cell %d has brightness %d, after %d", i, grey, previous)
		}
		previous = grey
	}
}

func TestLegendAvoidsTheData(t *testing.T) {
	unit := figure.Span{Low: 0, High: 1}
	whole := frame{vg.Rectangle{Min: pt(40, 40), Max: pt(340, 240)}, unit, unit}
	fr := whole
	alongTheBottom := figure.Series{Name: "a", Points: []figure.Point{{X: 0, Y: 0.05}, {X: 1, Y: 0.05}}}
	if l := placeLegend(&fr, figure.Figure{Series: []figure.Series{alongTheBottom}}); fr != whole || l.box.Min.Y <= fr.at(0, 0.05).Y {
		t.Errorf("the legend is at %v in %v, want it inside and above the line", l.box, fr.Rectangle)
	}
	everywhere := figure.Series{Name: "a", Mark: figure.Bars, Points: []figure.Point{{X: 0.1, Y: 1}, {X: 0.5, Y: 1}, {X: 0.9, Y: 1}}}
	if l := placeLegend(&fr, figure.Figure{Series: []figure.Series{everywhere}}); l.box.Max.Y > fr.Min.Y {
		t.Errorf("the legend is at %v, want it below %v", l.box, fr.Rectangle)
	}
}

func TestAnyNumbersGiveAFiniteDrawing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	odd := []float64{0, 0, 1, 0.5, -1, 1e-320, 1e-9, 1e300, math.MaxFloat64, -math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	value := func() float64 { return odd[random.IntN(len(odd))] }
	axis := func() figure.Axis {
		return figure.Axis{Scale: figure.Scale(random.IntN(3)), Min: value() * float64(random.IntN(2)), Max: value()}
	}
	for trial := range 300 {
		f := figure.Figure{X: axis(), Y: axis()}
		for i := range random.IntN(5) * random.IntN(12) {
			s := figure.Series{Name: strings.Repeat("long ", random.IntN(4)), Mark: figure.Mark(random.IntN(4)), Colour: i - 1}
			for range random.IntN(5) {
				s.Points = append(s.Points, figure.Point{X: value(), Y: value(), XInterval: [2]float64{value(), value()}})
			}
			f.Series = append(f.Series, s)
		}
		if trial%3 == 0 {
			values := grid.FromFunc(1, 2, func(_, _ int) float64 { return value() })
			f.Heat = &figure.Heat{X: []float64{value(), value()}, Y: []float64{value()}, Values: values}
		}
		if svg := string(encode(t, f, "a.svg")); strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") || strings.Contains(svg, "e+") {
			t.Fatalf("trial %d draws off the page: %+v", trial, f)
		}
		if trial%60 == 0 {
			encode(t, f, "a.png")
			encode(t, f, "a.pdf")
		}
	}
}

func TestCheckFindsBadPathsAndWritesNothing(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "folder.svg"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"a.jpg": ".png, .svg, .pdf or .csv", "absent/a.svg": "does not exist", "folder.svg": "is a folder", "a.svg": "<nil>",
	} {
		if got := fmt.Sprint(Check(filepath.Join(dir, name))); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestWriteSavesTheBytes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.svg")
	if err := Write(path, example()); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(path); !bytes.Equal(got, encode(t, example(), path)) {
		t.Error("the file differs from Bytes")
	}
}
