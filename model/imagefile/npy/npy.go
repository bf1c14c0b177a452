// Package npy reads NumPy's .npy and .npz files, and writes .npy.
package npy

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clutterlab/compute/grid"
	"clutterlab/compute/parallel"
	"clutterlab/model/imagefile/raster"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

var errHeader = errors.New("the .npy header is damaged: save the array again with numpy.save")

// Open reads the header of a .npy file: [W], [H,W], [N,H,W], [N,1,H,W] or [N,H,W,1].
func Open(file *io.SectionReader) ([]raster.Block, error) {
	block, err := open(file, file.Size())
	return []raster.Block{block}, err
}

// open reads the header at the start of r, which holds at most size bytes. The block loads from the rest of r.
func open(r io.Reader, size int64) (raster.Block, error) {
	header, err := readHeader(r)
	if err != nil {
		return raster.Block{}, err
	}
	sample, bigEndian, err := parseType(field(header, "descr", `['"]([^'"]*)`))
	if err != nil {
		return raster.Block{}, err
	}
	block, err := parseShape(field(header, "shape", `(\([^)]*\))`))
	if err != nil {
		return raster.Block{}, err
	}
	order := field(header, "fortran_order", `(True|False)`)
	if order == "" {
		return raster.Block{}, errHeader
	}
	block.Sample = sample
	block.Load = func() ([]grid.Grid, error) {
		if block.Pixels()*int64(sample.Bits/8) > size {
			return nil, raster.ErrCutOff
		}
		if file, seekable := r.(*io.SectionReader); seekable && order == "False" {
			return loadApart(block, file, bigEndian)
		}
		return load(block, order == "True", func(dst []float64) error { return sample.Read(dst, r, bigEndian) })
	}
	return block, nil
}

func readHeader(r io.Reader) (string, error) {
	var start [12]byte
	if _, err := io.ReadFull(r, start[:10]); err != nil {
		return "", raster.Explain(err)
	}
	if start[6] > 1 { // From version 2 the length has four bytes.
		if _, err := io.ReadFull(r, start[10:]); err != nil {
			return "", raster.Explain(err)
		}
	}
	length := binary.LittleEndian.Uint32(start[8:])
	if string(start[:6]) != Magic || length > math.MaxUint16 {
		return "", errHeader
	}
	header := make([]byte, length)
	_, err := io.ReadFull(r, header)
	return string(header), raster.Explain(err)
}

// field returns the group that the pattern value captures after a key of the header, a Python dictionary.
func field(header, key, value string) string {
	if match := regexp.MustCompile(key + `['"]\s*:\s*` + value).FindStringSubmatch(header); match != nil {
		return match[1]
	}
	return ""
}

// parseType reads a type code such as "<f4".
func parseType(code string) (sample raster.Sample, bigEndian bool, err error) {
	if bare := strings.TrimLeft(code, "<>|="); bare != "" {
		size, _ := strconv.ParseUint(bare[1:], 10, 8) // Not decodable if it fails.
		sample = raster.Sample{Bits: 8 * int(size), Signed: bare[0] == 'i' || bare[0] == 'f', Float: bare[0] == 'f'}
		if bare[0] == 'c' {
			return sample, false, raster.ErrComplex
		}
		if strings.ContainsAny(bare[:1], "biuf") && sample.Decodable() {
			return sample, code[0] == '>', nil
		}
	}
	return sample, false, errors.New("holds text, objects or records, not plain numbers: save it with .astype(float)")
}

func parseShape(tuple string) (raster.Block, error) {
	if tuple == "" {
		return raster.Block{}, errHeader
	}
	var shape []int
	for _, word := range strings.FieldsFunc(tuple, func(r rune) bool { return strings.ContainsRune("(), L", r) }) {
		n, err := strconv.Atoi(word)
		if err != nil {
			return raster.Block{}, errHeader
		}
		shape = append(shape, n)
	}
	const leastSide = 16 // Of an image whose last axis is taken for channels.
	switch {
	case len(shape) == 4 && shape[1] == 1:
		shape = slices.Delete(shape, 1, 2)
	case len(shape) == 4 && shape[3] == 1:
		shape = shape[:3]
	case len(shape) == 3 && min(shape[0], shape[1]) >= leastSide && shape[2] == 1:
		shape = shape[:2]
	case len(shape) == 3 && min(shape[0], shape[1]) >= leastSide && (shape[2] == 3 || shape[2] == 4):
		return raster.Block{}, fmt.Errorf("has the shape %s, which is a colour image more likely than a stack %d pixels wide: "+
			"save it in grey, as (height, width)", tuple, shape[2])
	case len(shape) > 3:
		return raster.Block{}, fmt.Errorf("has the shape %s: save it as (height, width) or (frames, height, width)", tuple)
	}
	shape = append([]int{1, 1, 1}, shape...)[len(shape):]
	return raster.Block{Frames: shape[0], H: shape[1], W: shape[2]}, nil
}

// loadApart reads the frames that come next in a file, on every core.
func loadApart(b raster.Block, file *io.SectionReader, bigEndian bool) ([]grid.Grid, error) {
	start, _ := file.Seek(0, io.SeekCurrent) // Staying in place cannot fail.
	frames, length := make([]grid.Grid, b.Frames), int64(b.H*b.W*b.Sample.Bits/8)
	return frames, parallel.For(context.Background(), b.Frames, func(_, i int) error {
		frames[i] = grid.New(b.H, b.W)
		return b.Sample.Read(frames[i].Data, io.NewSectionReader(file, start+int64(i)*length, length), bigEndian)
	})
}

func load(b raster.Block, fortran bool, read func([]float64) error) ([]grid.Grid, error) {
	frames := make([]grid.Grid, b.Frames)
	for i := range frames {
		frames[i] = grid.New(b.H, b.W)
		if !fortran {
			if err := read(frames[i].Data); err != nil {
				return nil, err
			}
		}
	}
	if !fortran {
		return frames, nil
	}
	column := make([]float64, b.H*b.Frames) // The frame varies fastest, then the row.
	for x := range b.W {
		if err := read(column); err != nil {
			return nil, err
		}
		for i, frame := range frames {
			for y := range b.H {
				frame.Set(y, x, column[y*b.Frames+i])
			}
		}
	}
	return frames, nil
}

// Encode returns frames of one size as a float32 array of shape [N,H,W].
func Encode(frames []grid.Grid) ([]byte, error) {
	if len(frames) == 0 {
		return nil, errors.New("there are no frames to write")
	}
	h, w := frames[0].H, frames[0].W
	header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d, %d), }", len(frames), h, w)
	const start = 128 // The data must start at a multiple of 64 bytes.
	out := make([]byte, 0, start+4*len(frames)*h*w)
	out = binary.LittleEndian.AppendUint16(append(out, Magic+"\x01\x00"...), start-10)
	out = fmt.Appendf(out, "%-*s\n", start-11, header)
	for i, frame := range frames {
		if frame.H != h || frame.W != w {
			return nil, fmt.Errorf("frame %d is %d×%d but frame 0 is %d×%d: a stack has one size", i, frame.H, frame.W, h, w)
		}
		for _, v := range frame.Data {
			out = binary.LittleEndian.AppendUint32(out, math.Float32bits(float32(v)))
		}
	}
	return out, nil
}
