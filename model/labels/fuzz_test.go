package labels

import (
	"math"
	"strings"
	"testing"
)

// fuzzFile puts any text in one file of a small folder. Read must name a file in its error, or give sound labels.
func fuzzFile(f *testing.F, name string, others tree, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		others[name], others["d/a.pgm"] = text, frame
		frames, err := Read(others.fs(), "d")
		if err != nil {
			if !strings.HasPrefix(err.Error(), "d/") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		if r := frames[0].Range; !(r >= 0) || math.IsInf(r, 0) {
			t.Fatalf("the range is %v", r)
		}
		for _, o := range frames[0].Objects {
			if size := o.Right - o.Left + o.Bottom - o.Top; !o.Contains(o.Centre()) || math.IsInf(size, 0) || o.Class == "" {
				t.Fatalf("got %+v", o)
			}
		}
	})
}

func FuzzVOC(f *testing.F) {
	fuzzFile(f, "d/a.xml", tree{}, voc, `<?xml version="1.0" encoding="ISO-8859-1"?>`+voc)
}

func FuzzCOCO(f *testing.F) { fuzzFile(f, "d/x.json", tree{}, coco) }

func FuzzYOLO(f *testing.F) { fuzzFile(f, "d/a.txt", tree{}, yolo, "# x\r\n0 .1 .1 .3 .1 0,2 .3") }

func FuzzClassNames(f *testing.F) {
	fuzzFile(f, "d/data.yaml", tree{"d/a.txt": yolo}, "names: [a, b]", "names:\n  1: &x a\n  2: *x\n")
}

func FuzzCSV(f *testing.F) {
	fuzzFile(f, "d/labels.csv", tree{}, corners, "Title\nimage;cx;cy;w;h\nd\\A;1,5;1.200;2;\"3\"\n")
}

func FuzzRanges(f *testing.F) {
	fuzzFile(f, "d/ranges.csv", tree{}, "image,range (m)\na.pgm,\"1,200.5\"\n", utf16("file\trange\r\na\t2,5"))
}
