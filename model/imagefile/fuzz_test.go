package imagefile

import (
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// checkRead holds Read to its contract on any input: an error that names the file, or whole and finite images.
func checkRead(t *testing.T, fsys fstest.MapFS, path string) {
	t.Helper()
	images, err := Read(fsys, path)
	if err != nil {
		if !strings.HasPrefix(err.Error(), File(fsys, path)) && File(fsys, path) != "." {
			t.Fatalf("the error does not name the file: %v", err)
		}
		return
	}
	if len(images) == 0 {
		t.Fatal("no image and no error")
	}
	for _, m := range images {
		if m.H < 1 || m.W < 1 || len(m.Data) != m.H*m.W || slices.ContainsFunc(m.Data, func(v float64) bool { return math.IsNaN(v - v) }) {
			t.Fatalf("a %d×%d image has %d values, or one that is not finite", m.H, m.W, len(m.Data))
		}
	}
}

func fuzzFormat(f *testing.F, extensions ...string) {
	for name, file := range goodFiles {
		if slices.Contains(extensions, extension(name)) {
			f.Add(file.data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		checkSmall(t, "a"+extensions[0], data)
	})
}

// checkSmall passes over large images, which only slow the search.
func checkSmall(t *testing.T, name string, data []byte) {
	t.Helper()
	fsys := oneFile(name, data)
	if h, w, _, _ := Header(fsys, name); h*w <= 1<<20 {
		checkRead(t, fsys, name)
	}
}

func TestEverySpoiledByte(t *testing.T) {
	for name, file := range goodFiles {
		for i, b := range file.data {
			for _, spoiled := range []byte{0, b + 1, b - 1, 0xff} {
				data := slices.Clone(file.data)
				data[i] = spoiled
				checkSmall(t, name, data)
			}
		}
	}
}

func FuzzTIFF(f *testing.F)  { fuzzFormat(f, ".tif") }
func FuzzPGM(f *testing.F)   { fuzzFormat(f, ".pgm") }
func FuzzNumPy(f *testing.F) { fuzzFormat(f, ".npy", ".npz") }
func FuzzMAT(f *testing.F)   { fuzzFormat(f, ".mat") }
func FuzzPhoto(f *testing.F) { fuzzFormat(f, ".jpg", ".png") }

func FuzzMatrix(f *testing.F) {
	f.Add([]byte("Title, 2\n,0,1\n0,\"1,234.5\",2e3\n# note\n1,3,4\n"))
	f.Add([]byte("Frame 1\t1,5\t2.000\n\t3\t4\n"))
	fuzzFormat(f, ".csv")
}

func FuzzPath(f *testing.F) {
	f.Add("two.NPZ:b#1[1,0,2,1]")
	f.Add("set[0,0,2,1]")
	f.Fuzz(func(t *testing.T, path string) { checkRead(t, paths, path) })
}
