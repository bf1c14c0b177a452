package imagefile

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"clutterlab/compute/grid"
	"clutterlab/model/files"
)

var paths = fstest.MapFS{
	"stack.npy":     {Data: goodFiles["fortran.npy"].data},
	"two.NPZ":       {Data: npzFile(map[string][]byte{"a": sixNPY, "b": goodFiles["fortran.npy"].data})},
	"odd[1]#2":      {Data: sixNPY},
	"holes.csv":     {Data: []byte("nan,2\ninf,-inf\n")},
	"set/f10.npy":   {Data: sixNPY},
	"set/F2.NPY":    {Data: goodFiles["fortran.npy"].data},
	"set/._f1.npy":  {},
	"set/Thumbs.db": {},
	"set/f10.xml":   {},
	"set/notes.csv": {},

	"voc/JPEGImages/a.png": {}, "voc/ranges.csv": {}, "voc/Annotations/a.xml": {},
	"text/2.csv": {}, "text/01.csv": {}, "text/Ranges.csv": {}, "text/labels.csv": {},
	"splits/images/train/a.png": {},
}

func TestPaths(t *testing.T) {
	corner := func(v float64) grid.Grid { return grid.Grid{H: 1, W: 2, Data: []float64{v, v + 1}} }
	for path, want := range map[string][]grid.Grid{
		"stack.npy#1":             twelve[1:],
		"stack.npy[1,1,2,1]":      {corner(5), corner(11)},
		"two.NPZ:a":               six,
		"two.NPZ:b#1[1, 0, 2, 1]": {corner(8)},
		"odd[1]#2":                six,
		"odd[1]#2[0,0,2,1]":       {corner(1)},
		"holes.csv[1,0,1,1]":      {{H: 1, W: 1, Data: []float64{2}}},
		"set":                     slices.Concat(twelve, six),
		"set[0,0,2,1]":            {corner(1), corner(7), corner(1)},
	} {
		images, err := Read(paths, path)
		wantGrids(t, images, err, want...)
		var streamed []Image
		err = Each(paths, path, func(m Image) error {
			again, err := ReadOne(paths, filepath.ToSlash(m.Name))
			streamed = append(streamed, again)
			return err
		})
		wantGrids(t, streamed, err, want...)
	}
	if got := File(paths, "two.NPZ:b#1[1,0,2,1]"); got != "two.NPZ" {
		t.Errorf("File gives %q", got)
	}
}

func TestBadPaths(t *testing.T) {
	for path, want := range map[string]string{
		"lost.png[0,0,1,1]":     "lost.png: file does not exist",
		"stack.npy#2":           "frames are 0 to 1",
		"stack.npy":             "stack of 2 frames, but one is needed: choose it, as in stack.npy#0",
		"set":                   "folder of 2 images",
		"two.NPZ:c":             `no variable "c", only: a, b`,
		"two.NPZ:a[2,0,2,1]":    "leaves the image, which is 3 wide and 2 high",
		"two.NPZ:a[0.5,0,2,1]":  "whole pixels",
		"two.NPZ:a[0,0,0,1]":    "whole pixels",
		"splits":                "only folders: name one, such as splits/images/train",
		"voc/Annotations":       "holds no PNG",
		"holes.csv[0,1,1,1]":    "+Inf",
		"voc/JPEGImages/a.png#": "does not exist",
	} {
		_, err := ReadOne(paths, path)
		wantError(t, err, want)
	}
}

func TestSpectrumAdmitsOnlyPositiveInfinity(t *testing.T) {
	if m, err := ReadSpectrum(paths, "holes.csv[0,1,1,1]"); err != nil || !math.IsInf(m.Data[0], 1) {
		t.Errorf("got %v, %v", m, err)
	}
	for path, want := range map[string]string{"holes.csv": "NaN", "holes.csv[0,1,2,1]": "-Inf"} {
		_, err := ReadSpectrum(paths, path)
		wantError(t, err, want)
	}
}

func TestList(t *testing.T) {
	for dir, want := range map[string][]string{
		"set": {"set/F2.NPY", "set/f10.npy"}, "voc": {"voc/JPEGImages/a.png"}, "text": {"text/01.csv", "text/2.csv"},
	} {
		if got, err := List(paths, dir); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
}

func TestNaturalOrder(t *testing.T) {
	names := []string{"9", "10", "a", "a0", "A1_9", "a1_10", "a002", "a10", "a99999999999999999999998", "a99999999999999999999999", "ab"}
	for i, a := range names {
		for j, b := range names {
			if got := compareNatural(a, b); (got < 0) != (i < j) || (got > 0) != (i > j) {
				t.Errorf("%s against %s gives %d", a, b, got)
			}
		}
	}
}

func TestFolderIsRefusedFromItsHeaders(t *testing.T) {
	fsys := fstest.MapFS{}
	for i := range 7 {
		fsys[fmt.Sprintf("big/%d.png", i)] = &fstest.MapFile{Data: pngClaiming(9000, 9000)}
	}
	_, err := Read(fsys, "big")
	wantError(t, err, "big: 7 frames with 567 megapixels")
}

func TestReadStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ReadContext(ctx, paths, "set"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWrite(t *testing.T) {
	dir := t.TempDir()
	stack, picture := filepath.Join(dir, "a.npy"), filepath.Join(dir, "a.png")
	must(0, WriteNPY(stack, twelve))
	must(0, WritePNG(picture, counts[0].Map(func(v float64) float64 { return v - 0.4 })))
	wantError(t, WriteNPY(stack, []grid.Grid{six[0], grid.New(1, 1)}), "a.npy", "one size")
	wantError(t, WritePNG(picture, twoByThree(0, 0, 0, 65536, 0, 0)[0]), "a.png", "row 1, column 0")
	images, err := Read(files.Disk, dir)
	wantGrids(t, images, err, slices.Concat(twelve, counts)...)
}

func BenchmarkRead(b *testing.B) {
	frame := image.NewGray(image.Rect(0, 0, 640, 512))
	noise := rand.New(rand.NewPCG(1, 2))
	for i := range frame.Pix {
		frame.Pix[i] = uint8(i%640/4 + noise.IntN(4))
	}
	for name, data := range map[string][]byte{
		"frame.jpg": jpegFile(frame, 1),
		"frame.tif": tiffFile(little, false, strip(16, tags{256: {640}, 257: {512}}, slices.Repeat(frame.Pix, 2))),
		"stack.npy": npyFile("<f4", "False", "(100, 512, 640)", make([]byte, 4*100*512*640)),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(Read(oneFile(name, data), name))
			}
		})
	}
}
