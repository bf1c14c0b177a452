package imagefile

import (
	"bytes"
	"hash/crc32"
	"image"
	"image/color"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	xtiff "golang.org/x/image/tiff"
	"pgregory.net/rapid"

	"clutterlab/compute/grid"
)

// twoByThree returns a frame for every six values.
func twoByThree(values ...float64) (frames []grid.Grid) {
	for data := range slices.Chunk(values, 6) {
		frames = append(frames, grid.Grid{H: 2, W: 3, Data: data})
	}
	return frames
}

var (
	six     = twoByThree(1, 2, 3, 4, 5, 6)
	twelve  = twoByThree(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
	counts  = twoByThree(6743, 7077, 0, 6900, 6901, 6902) // Narrow 16-bit data with a dead pixel.
	sixU8   = []byte{1, 2, 3, 4, 5, 6}
	sixNPY  = npyFile("|u1", "False", "(2, 3)", sixU8)
	sixMAT  = matArray(little, "truck", 6, []int32{2, 3}, 2, []byte{1, 4, 2, 5, 3, 6})
	countsU = []uint16{6743, 7077, 0, 6900, 6901, 6902}
	rect    = image.Rect(0, 0, 3, 2)
)

// goodFiles are also the seeds of the fuzz tests. Each has the sample type and frames that it must give.
var goodFiles = map[string]struct {
	data   []byte
	sample string
	want   []grid.Grid
}{
	"8.png":  {pngFile(&image.Gray{Pix: sixU8, Stride: 3, Rect: rect}), "8-bit unsigned", six},
	"16.png": {pngFile(&image.Gray16{Pix: pack(big, countsU), Stride: 6, Rect: rect}), "16-bit unsigned", counts},
	"colour.png": {
		pngFile(&image.NRGBA{Pix: []byte{100, 0, 0, 255, 0, 100, 0, 255, 0, 0, 100, 255, 7, 7, 7, 255, 9, 9, 9, 0, 100, 100, 100, 51}, Stride: 12, Rect: rect}),
		"8-bit unsigned", twoByThree(29.9, 58.7, 11.4, 7, 0, 20),
	},
	"palette.png": {
		pngFile(&image.Paletted{Pix: []byte{0, 1, 0, 1, 1, 0}, Stride: 3, Rect: rect, Palette: color.Palette{color.Gray{200}, color.Gray{3}}}),
		"8-bit unsigned", twoByThree(200, 3, 200, 3, 3, 200),
	},
	"png named.jpg": {pngFile(&image.Gray{Pix: sixU8, Stride: 3, Rect: rect}), "8-bit unsigned", six},
	"sideways.jpg":  {jpegFile(image.NewGray(image.Rect(0, 0, 2, 3)), 6), "8-bit unsigned", twoByThree(0, 0, 0, 0, 0, 0)},

	"plain.pgm":  {[]byte("P2\r\n# made by hand\r\n3 2 # size\n1023\n1 2 3\n4 5\t6"), "16-bit unsigned", six},
	"binary.pgm": {pack(big, []byte("P5 3 2 16383\n"), countsU), "16-bit unsigned", counts},
	"video.pgm":  {[]byte("P5 3 2 255\n\x01\x02\x03\x04\x05\x06P5 3 2 255\n\x07\x08\x09\x0a\x0b\x0c"), "8-bit unsigned", twelve},

	"c.npy":       {sixNPY, "8-bit unsigned", six},
	"fortran.npy": {npyFile(">i2", "True", "(2, 2, 3)", pack(big, []int16{1, 7, 4, 10, 2, 8, 5, 11, 3, 9, 6, 12})), "16-bit signed", twelve},
	"nchw.npy":    {npyFile("<i8", "False", "(1L, 1L, 2L, 3L)", pack(little, []int64{-1, 2, 3, 4, 5, 1 << 40})), "64-bit signed", twoByThree(-1, 2, 3, 4, 5, 1<<40)},
	"half.npy": {
		npyFile("<f2", "False", "(1, 2, 3, 1)", pack(little, []uint16{0x3c00, 0xc000, 0x7bff, 0x0001, 0, 0x3800})),
		"16-bit float", twoByThree(1, -2, 65504, 0x1p-24, 0, 0.5),
	},
	"one.npz": {
		npzFile(map[string][]byte{"a": sixNPY, "note": npyFile("<U1", "False", "(2,)", make([]byte, 8)), "n": npyFile("|u1", "False", "()", []byte{1})}),
		"8-bit unsigned", six,
	},

	"narrowed.mat": {matFile(little, 0x100, sixMAT, matArray(little, "n", 6, []int32{1, 1}, 2, []byte{9})), "64-bit float", six},
	"big.mat":      {matFile(big, 0x100, matArray(big, "a", 11, []int32{2, 3}, 4, []uint16{1, 4, 2, 5, 3, 6})), "16-bit unsigned", six},
	"stack.mat": {
		matFile(little, 0x100, matCompressed(matArray(little, "chips", 7, []int32{2, 3, 1, 2}, 7, []float32{1, 4, 2, 5, 3, 6, 7, 10, 8, 11, 9, 12}))),
		"32-bit float", twelve,
	},

	"float pages.tif": {
		tiffFile(big, true, strip(32, tags{339: {3}}, pack(big, []float32{-40.5, 21.25, 3, 4, 5, 6})),
			strip(8, tags{254: {1}}, sixU8), // A thumbnail.
			strip(32, tags{339: {3}, 278: {1}}, pack(big, []float32{7, 8, 9}), pack(big, []float32{10, 11, 300.125}))),
		"32-bit float", twoByThree(-40.5, 21.25, 3, 4, 5, 6, 7, 8, 9, 10, 11, 300.125),
	},
	"differences.tif": {
		tiffFile(big, false, strip(16, tags{259: {8}, 317: {2}, 339: {2}}, deflated(pack(big, []int16{-300, 600, -301, 255, 1, 1})))),
		"16-bit signed", twoByThree(-300, 300, -1, 255, 256, 257),
	},
	"float predictor.tif": { // 1, 2 and 3 are 3f800000, 40000000 and 40400000.
		tiffFile(little, false, strip(32, tags{259: {8}, 317: {3}, 339: {3}}, deflated(bytes.Repeat([]byte{0x3f, 1, 0, 0x40, 0x80, 0x40, 0xc0, 0, 0, 0, 0, 0}, 2)))),
		"32-bit float", twoByThree(1, 2, 3, 1, 2, 3),
	},
	"lzw.tif": { // The 9-bit codes for clear, 1 to 6, and end.
		tiffFile(little, false, strip(8, tags{259: {5}}, []byte{0x80, 0x00, 0x40, 0x40, 0x30, 0x20, 0x14, 0x0d, 0x01})), "8-bit unsigned", six,
	},
	"packbits.tif": {
		tiffFile(little, false, strip(8, tags{259: {32773}, 262: {0}}, []byte{0xfe, 5, 0x80, 2, 0, 1, 255})),
		"8-bit unsigned", twoByThree(250, 250, 250, 255, 254, 0),
	},
	"tiles.tif":  {tiffFile(little, false, strip(8, tags{322: {2}, 323: {3}}, []byte{1, 2, 4, 5, 0, 0}, []byte{3, 0, 6, 0, 0, 0})), "8-bit unsigned", six},
	"planar.tif": {tiffFile(little, false, strip(8, tags{262: {2}, 277: {3}, 284: {2}}, sixU8, sixU8, sixU8)), "8-bit unsigned", six},
	"bands.tif":  {tiffFile(little, false, strip(8, tags{277: {2}}, []byte{1, 7, 2, 8, 3, 9, 4, 10, 5, 11, 6, 12})), "8-bit unsigned", twelve},
	"alpha.tif": {
		tiffFile(little, false, strip(8, tags{277: {2}, 338: {2}}, []byte{1, 255, 2, 255, 3, 255, 4, 255, 5, 0, 100, 51})),
		"8-bit unsigned", twoByThree(1, 2, 3, 4, 0, 20),
	},
	"12.tif":      {tiffFile(little, false, strip(12, nil, []byte{0, 0x10, 2, 0xff, 0xf0, 0, 0x40, 5, 0, 0x60})), "12-bit unsigned", twoByThree(1, 2, 4095, 4, 5, 6)},
	"2.tif":       {tiffFile(little, false, strip(2, tags{266: {2}}, []byte{0b00011000, 0b00100011})), "8-bit unsigned", twoByThree(0, 85, 170, 255, 0, 85)},
	"turned.tif":  {tiffFile(little, false, strip(8, tags{256: {2}, 257: {3}, 274: {6}}, []byte{3, 6, 2, 5, 1, 4})), "8-bit unsigned", six},
	"palette.tif": {tiffFile(little, false, strip(1, tags{262: {3}, 320: {0x900, 0xffff, 0x900, 0xffff, 0x900, 0xffff}}, []byte{0x40, 0xa0})), "8-bit unsigned", twoByThree(9, 255, 9, 255, 9, 255)},
	"jpeg.tif":    {tiffFile(little, false, strip(8, tags{259: {7}}, jpegFile(&image.Gray{Pix: bytes.Repeat([]byte{90}, 6), Stride: 3, Rect: rect}, 1))), "8-bit unsigned", twoByThree(90, 90, 90, 90, 90, 90)},

	"plain.csv":   {[]byte("1,2,3\n4,5,6\n"), "64-bit float", six},
	"windows.CSV": {pack(little, []uint16{0xfeff, '1', ';', '2', ';', '3', ',', '0', '\r', '\n', '4', ';', '5', ';', '6'}), "64-bit float", six},
}

func TestFormats(t *testing.T) {
	for name, file := range goodFiles {
		t.Run(name, func(t *testing.T) {
			images, err := Read(oneFile(name, file.data), name)
			wantGrids(t, images, err, file.want...)
			if err == nil && images[0].Sample.String() != file.sample {
				t.Errorf("the sample is %v, want %s", images[0].Sample, file.sample)
			}
		})
	}
}

// A binary file that is cut off anywhere is refused or, if only its tail is lost, gives frames that are still right.
func TestCutOffFiles(t *testing.T) {
	for name, file := range goodFiles {
		if extension(name) == ".csv" {
			continue
		}
		for n := range len(file.data) {
			if images, err := Read(oneFile(name, file.data[:n]), name); err != nil {
				wantError(t, err, name)
			} else {
				wantGrids(t, images, nil, file.want[:len(images)]...)
			}
		}
		_, err := Read(oneFile(name, file.data[:len(file.data)-min(20, len(file.data)/3)]), name)
		wantError(t, err, name, "cut off")
	}
}

func pngClaiming(w, h uint32) []byte {
	data := bytes.Clone(goodFiles["8.png"].data)
	copy(data[16:], pack(big, w, h))
	copy(data[29:], pack(big, crc32.ChecksumIEEE(data[12:29])))
	return data
}

func TestRefusals(t *testing.T) {
	loop := tiffFile(little, false, strip(8, nil, sixU8))
	copy(loop[len(loop)-4:], loop[4:8])
	spoiled := bytes.Clone(goodFiles["stack.mat"].data)
	spoiled[len(spoiled)-1]++
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"empty.png":    {nil, "empty"},
		"text.png":     {[]byte("<html>"), "is not a PNG, JPEG"},
		"large.png":    {pngClaiming(20_000, 20_000), "limit of 100 megapixels"},
		"large.pgm":    {[]byte("P5 99999 99999 255\n"), "limit of 100 megapixels"},
		"hollow.pgm":   {[]byte("P2 9999 9999 255\n1"), "cut off"},
		"large.npy":    {npyFile("<f4", "False", "(4294967296, 4294967296)", nil), "limit of 100 megapixels"},
		"rgb.npy":      {npyFile("|u1", "False", "(20, 16, 3)", make([]byte, 960)), "colour image"},
		"long.npy":     {npyFile("<f4", "False", "(9000, 512, 640)", nil), "500 megapixels"},
		"many.npy":     {npyFile("|u1", "False", "(9000000, 1, 1)", nil), "1000000 frames"},
		"hollow.npy":   {npyFile("<f4", "False", "(9000, 9000)", nil), "cut off"},
		"none.npy":     {npyFile("<f4", "False", "(0, 3)", nil), "no pixels"},
		"complex.npy":  {npyFile("<c8", "False", "(1, 2)", make([]byte, 16)), "complex"},
		"objects.npy":  {npyFile("|O", "False", "(1, 2)", nil), "not plain numbers"},
		"colour.npy":   {npyFile("|u1", "False", "(2, 4, 4, 3)", nil), "(2, 4, 4, 3)"},
		"nan.npy":      {npyFile("<f8", "False", "(2, 1, 2)", pack(little, []float64{1, 2, 3, math.NaN()})), "#1: the pixel at row 0, column 1 is NaN"},
		"inf.csv":      {[]byte("1,2\ninf,4"), "row 1, column 0 is +Inf"},
		"bomb.npz":     {npzFile(map[string][]byte{"a": npyFile("|u1", "False", "(20000, 20000)", make([]byte, 1<<20))}), "limit of 100 megapixels"},
		"two.npz":      {npzFile(map[string][]byte{"a": sixNPY, "b": sixNPY}), "(a, b): add :NAME"},
		"hdf5.mat":     {matFile(little, 0x200), "7.3"},
		"complex.mat":  {matFile(little, 0x100, matArray(little, "z", 0x806, []int32{2, 3}, 2, sixU8)), "variable z: holds complex"},
		"bomb.mat":     {matFile(little, 0x100, matCompressed(matArray(little, "a", 6, []int32{20000, 20000}, 2, sixU8))), "limit of 100 megapixels"},
		"hollow.mat":   {matFile(little, 0x100, matArray(little, "a", 6, []int32{9000, 9000}, 2, sixU8)), "damaged"},
		"spoiled.mat":  {spoiled, "checksum"},
		"loop.tif":     {loop, "list of pages is damaged"},
		"large.tif":    {tiffFile(little, false, strip(8, tags{256: {20000}, 257: {20000}}, sixU8)), "limit of 100 megapixels"},
		"hollow.tif":   {tiffFile(little, false, strip(8, tags{256: {9000}, 257: {9000}, 259: {8}}, deflated(sixU8))), "cut off"},
		"big tile.tif": {tiffFile(little, false, strip(8, tags{322: {1 << 30}, 323: {1 << 30}, 259: {8}}, deflated(sixU8))), "cut off"},
		"zstd.tif":     {tiffFile(little, false, strip(8, tags{259: {50000}}, sixU8)), "compression 50000"},
		"cmyk.tif":     {tiffFile(little, false, strip(8, tags{262: {5}, 277: {4}}, sixU8)), "colour space 5"},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := Read(oneFile(name, c.data), name)
			runtime.ReadMemStats(&after)
			wantError(t, err, name)
			if err != nil && !strings.Contains(strings.TrimPrefix(err.Error(), name), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
				t.Errorf("allocated %d bytes before refusing", used)
			}
		})
	}
}

func TestTIFFFromAnotherWriter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := image.NewGray16(image.Rect(0, 0, rapid.IntRange(1, 9).Draw(t, "w"), rapid.IntRange(1, 9).Draw(t, "h")))
		m.Pix = rapid.SliceOfN(rapid.Byte(), len(m.Pix), len(m.Pix)).Draw(t, "pixels")
		var out bytes.Buffer
		must(0, xtiff.Encode(&out, m, &xtiff.Options{Compression: xtiff.Deflate}))
		got := must(ReadOne(oneFile("a", out.Bytes()), "a"))
		want := grid.FromFunc(m.Rect.Dy(), m.Rect.Dx(), func(y, x int) float64 { return float64(m.Gray16At(x, y).Y) })
		if got.W != want.W || !slices.Equal(got.Data, want.Data) {
			t.Fatalf("got %v, want %v", got.Grid, want)
		}
	})
}

// The EXIF standard says on which sides of the upright picture the stored first row and first column lie.
func TestOrientation(t *testing.T) {
	stored := image.NewGray(image.Rect(0, 0, 24, 16))
	for i := range 64 {
		stored.Pix[i/8*24+i%8] = 200
	}
	for code, want := range map[uint16]struct{ h, w, y, x int }{
		1: {16, 24, 0, 0}, 2: {16, 24, 0, 16}, 3: {16, 24, 8, 16}, 4: {16, 24, 8, 0},
		5: {24, 16, 0, 0}, 6: {24, 16, 0, 8}, 7: {24, 16, 16, 8}, 8: {24, 16, 16, 0},
	} {
		fsys := oneFile("a.jpg", jpegFile(stored, code))
		got := must(ReadOne(fsys, "a.jpg"))
		if got.H != want.h || got.W != want.w || slices.Min(got.Crop(want.y, want.x, 8, 8).Data) < 198 {
			t.Errorf("orientation %d: got %d×%d, want the corner at %+v", code, got.H, got.W, want)
		}
		h, w, o, err := Header(fsys, "a.jpg")
		box := grid.Box{Left: float64(want.x), Top: float64(want.y), Right: float64(want.x + 8), Bottom: float64(want.y + 8)}
		if got := o.UprightBox(grid.Box{Right: 8, Bottom: 8}, h, w); err != nil || got != box {
			t.Errorf("orientation %d: the box is %v (%v), want %v", code, got, err, box)
		}
	}
}
