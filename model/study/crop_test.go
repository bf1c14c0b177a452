package study_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/grid"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

// slopingFrame returns an 80×120 frame of ground at some 7,000 counts, with blocks 50 counts warmer at x, y, w, h.
func slopingFrame(blocks ...[4]int) *fstest.MapFile {
	var text strings.Builder
	for y := range 80 {
		var row []string
		for x := range 120 {
			v := 7000 + 3*x - 2*y
			for _, b := range blocks {
				if b[0] <= x && x < b[0]+b[2] && b[1] <= y && y < b[1]+b[3] {
					v += 50
				}
			}
			row = append(row, fmt.Sprint(v))
		}
		text.WriteString(strings.Join(row, ",") + "\n")
	}
	return &fstest.MapFile{Data: []byte(text.String())}
}

func vocFile(classes []string, boxes ...[4]int) *fstest.MapFile {
	text := "<annotation>"
	for i, b := range boxes {
		text += fmt.Sprintf("<object><name>%s</name><bndbox><xmin>%d</xmin><ymin>%d</ymin><xmax>%d</xmax><ymax>%d</ymax></bndbox></object>",
			classes[i], b[0], b[1], b[0]+b[2], b[1]+b[3])
	}
	return &fstest.MapFile{Data: []byte(text + "</annotation>")}
}

func analyseAlone(t *testing.T, fsys fstest.MapFS, assignments ...string) (*study.Analysis, error) {
	t.Helper()
	s, err := scenario.Plain().With(append(assignments, "h0.template=none")...)
	if err != nil {
		t.Fatal(err)
	}
	return study.New(fsys, study.Local).Analyse(t.Context(), s)
}

// In white clutter of σ 1, β is the length of the block: 50 √(20·8), however the crop is drawn and posed.
func TestACropIsItsTargetAloneAtEveryPose(t *testing.T) {
	fsys := fstest.MapFS{"f.csv": slopingFrame([4]int{30, 20, 20, 8})}
	for _, c := range []struct {
		crop, pose string
		want, off  float64
	}{
		{"[30,20,20,8]", "0", 50 * math.Sqrt(160), 1e-6},
		{"[21,14,40,25]", "0", 50 * math.Sqrt(160), 1e-6},
		{"[30,20,20,8]", "[90,5,-5]", 50 * math.Sqrt(160), 1e-6},
		{"[30,20,20,8]", "[45,0,0]", 50 * math.Sqrt(160), 15}, // Interpolation softens the edges.
		{"[70,40,30,30]", "0", 0, 1e-6},
	} {
		a, err := analyseAlone(t, fsys, "h1.template=f.csv"+c.crop, "pose.true="+c.pose)
		if err != nil {
			t.Fatal(err)
		}
		if math.Abs(a.Beta[1]-c.want) > c.off {
			t.Errorf("%s at %s: β is %g, want %g", c.crop, c.pose, a.Beta[1], c.want)
		}
	}
	_, err := analyseAlone(t, fsys, "h1.template=f.csv[30,20,20,8]", "pose.rotations=8", "chip.size=20")
	if err == nil || !strings.Contains(err.Error(), "take 22×22") {
		t.Errorf("a chip that would cut the corners off gave %v", err)
	}
}

func TestLabelledBoxesComeToOneSizeAndDirection(t *testing.T) {
	a, b := [][4]int{{10, 10, 20, 8}, {60, 30, 8, 20}, {108, 60, 12, 8}}, [][4]int{{20, 40, 40, 16}, {80, 10, 20, 8}, {90, 50, 4, 4}}
	fsys := fstest.MapFS{
		"d/a.csv": slopingFrame(a...), "d/a.xml": vocFile([]string{"Car", "Car", "Car"}, a...),
		"d/b.csv": slopingFrame(b...), "d/b.xml": vocFile([]string{"Car", "Car", "Person"}, b...),
	}
	got, err := analyseAlone(t, fsys, "h1.signatures=d", "h1.class=car")
	if err != nil {
		t.Fatal(err)
	}
	target := got.Targets[1]
	if o := target.Origin; o.Boxes != 5 || o.Images != 4 || o.Cut != 1 {
		t.Errorf("of %d boxes, %d are used and %d cut; want 5, 4 and 1", o.Boxes, o.Images, o.Cut)
	}
	off := math.Inf(1)
	for _, size := range [][2]int{{8, 20}, {20, 8}} {
		block := grid.FromFunc(size[0], size[1], func(int, int) float64 { return 50 }).Centred(got.Chip.H, got.Chip.W)
		off = min(off, floats.Distance(block.Data, target.Template.Data, 2)/floats.Norm(block.Data, 2))
	}
	if off > 0.05 {
		t.Errorf("the mean is %.2f away from the block", off)
	}
	for _, class := range []string{"", "Lorry"} {
		if _, err := analyseAlone(t, fsys, "h1.signatures=d", "h1.class="+class); err == nil || !strings.Contains(err.Error(), "Car, Person") {
			t.Errorf("the class %q gave %v", class, err)
		}
	}
}
