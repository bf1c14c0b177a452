package imagefile

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"clutterlab/compute/grid"
)

// The fixtures are written here from the formats' specifications, and share no code with the readers.

var (
	little = binary.LittleEndian
	big    = binary.BigEndian
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func pack(order binary.ByteOrder, values ...any) (data []byte) {
	for _, v := range values {
		data = must(binary.Append(data, order, v))
	}
	return data
}

func deflated(data []byte) []byte {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	must(w.Write(data))
	must(0, w.Close())
	return out.Bytes()
}

func oneFile(name string, data []byte) fstest.MapFS { return fstest.MapFS{name: {Data: data}} }

func npyFile(descr, fortran, shape string, data []byte) []byte {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", descr, fortran, shape)
	return pack(little, []byte("\x93NUMPY\x01\x00"), uint16(len(header)), []byte(header), data)
}

func npzFile(members map[string][]byte) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		must(must(w.Create(name + ".npy")).Write(members[name]))
	}
	must(0, w.Close())
	return out.Bytes()
}

func matElement(order binary.ByteOrder, kind uint32, data []byte) []byte {
	if n := len(data); 0 < n && n <= 4 {
		return pack(order, uint32(n)<<16|kind, data, make([]byte, 4-n))
	}
	return pack(order, kind, uint32(len(data)), data, make([]byte, -len(data)&7))
}

func matArray(order binary.ByteOrder, name string, flags uint32, shape []int32, kind uint32, values any) []byte {
	return matElement(order, 14, slices.Concat(matElement(order, 6, pack(order, flags, uint32(0))),
		matElement(order, 5, pack(order, shape)), matElement(order, 1, []byte(name)), matElement(order, kind, pack(order, values))))
}

func matCompressed(array []byte) []byte {
	data := deflated(array)
	return pack(little, uint32(15), uint32(len(data)), data)
}

func matFile(order binary.ByteOrder, version uint16, arrays ...[]byte) []byte {
	return pack(order, fmt.Appendf(nil, "%-124s", "MATLAB 5.0 MAT-file"), version, uint16('M'<<8|'I'), slices.Concat(arrays...))
}

func pngFile(m image.Image) []byte {
	var out bytes.Buffer
	must(0, png.Encode(&out, m))
	return out.Bytes()
}

func jpegFile(m image.Image, orientation uint16) []byte {
	var out bytes.Buffer
	must(0, jpeg.Encode(&out, m, &jpeg.Options{Quality: 100}))
	exif := pack(big, []byte("Exif\x00\x00MM\x00*"), uint32(8), []uint16{1, 274, 3, 0, 1, orientation, 0, 0, 0})
	return pack(big, []byte("\xff\xd8\xff\xe1"), uint16(len(exif)+2), exif, out.Bytes()[2:])
}

type tags = map[uint16][]uint32

// tiffPage is a page's tags, less the offsets and sizes of its stored tiles or strips.
type tiffPage struct {
	tags  tags
	tiles [][]byte
}

func tiffFile(order binary.ByteOrder, bigTIFF bool, pages ...tiffPage) []byte {
	word := func(n int) []byte { return pack(order, uint32(n)) }
	out := pack(order, []byte(map[bool]string{true: "MM", false: "II"}[order == big]), uint16(42))
	if bigTIFF {
		word = func(n int) []byte { return pack(order, uint64(n)) }
		out = pack(order, out[:2], []uint16{43, 8, 0})
	}
	link := len(out)
	out = append(out, word(0)...)
	for _, p := range pages {
		all, offsets, sizes := maps.Clone(p.tags), uint16(273), uint16(279)
		if all[322] != nil {
			offsets, sizes = 324, 325
		}
		for _, tile := range p.tiles {
			all[offsets], all[sizes] = append(all[offsets], uint32(len(out))), append(all[sizes], uint32(len(tile)))
			out = append(out, tile...)
		}
		entries := pack(order, uint16(len(all)))
		if bigTIFF {
			entries = word(len(all))
		}
		for _, tag := range slices.Sorted(maps.Keys(all)) {
			field, data := word(0), pack(order, all[tag])
			if copy(field, data) < len(data) {
				field, out = word(len(out)), append(out, data...)
			}
			entries = pack(order, entries, tag, uint16(4), word(len(all[tag])), field)
		}
		copy(out[link:], word(len(out)))
		link = len(out) + len(entries)
		out = slices.Concat(out, entries, word(0))
	}
	return out
}

// strip returns a grey page, 2 high and 3 wide, with more tags.
func strip(bits uint32, more tags, tiles ...[]byte) tiffPage {
	all := tags{256: {3}, 257: {2}, 258: {bits}, 262: {1}}
	maps.Copy(all, more)
	return tiffPage{all, tiles}
}

func wantGrids(t *testing.T, images []Image, err error, want ...grid.Grid) {
	t.Helper()
	same := func(a, b grid.Grid) bool { return a.H == b.H && a.W == b.W && slices.Equal(a.Data, b.Data) }
	if err != nil || !slices.EqualFunc(Grids(images), want, same) {
		t.Errorf("got %v, %v; want %v", Grids(images), err, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, part)
		}
	}
}
