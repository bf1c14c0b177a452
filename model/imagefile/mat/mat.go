// Package mat reads the numeric arrays of MATLAB's level 5 files, which it saves with -v6 and -v7.
package mat

import (
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"clutterlab/compute/grid"
	"clutterlab/model/imagefile/raster"
)

const (
	headerSize   = 128
	maxVariables = 100_000
	// Types of data element.
	typeMatrix     = 14
	typeCompressed = 15
)

var errDamaged = errors.New("the MAT-file is damaged: save it again with -v7")

// storedTypes gives the sample of each numeric type of data element.
var storedTypes = map[uint32]raster.Sample{
	1: {Bits: 8, Signed: true}, 2: {Bits: 8}, 3: {Bits: 16, Signed: true}, 4: {Bits: 16},
	5: {Bits: 32, Signed: true}, 6: {Bits: 32}, 12: {Bits: 64, Signed: true}, 13: {Bits: 64},
	7: {Bits: 32, Signed: true, Float: true}, 9: {Bits: 64, Signed: true, Float: true},
}

// classTypes gives the type that matches each numeric class of array. An array may be stored in a narrower one.
var classTypes = map[uint32]uint32{6: 9, 7: 7, 8: 1, 9: 2, 10: 3, 11: 4, 12: 5, 13: 6, 14: 12, 15: 13}

// Open reads the header of each variable in a MAT-file. An array is height × width × frames, or has a third
// dimension of 1 before the frames.
func Open(file *io.SectionReader) ([]raster.Variable, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(file, header[:]); err != nil {
		return nil, raster.Explain(err)
	}
	var order binary.ByteOrder = binary.LittleEndian
	if string(header[126:]) == "MI" {
		order = binary.BigEndian
	}
	switch order.Uint16(header[124:]) {
	case 0x100:
	case 0x200:
		return nil, errors.New("is a MAT-file of version 7.3 (HDF5), which is not read: save it with -v7")
	default:
		return nil, errDamaged
	}
	var variables []raster.Variable
	for offset, n := int64(headerSize), 0; offset < file.Size(); n++ {
		if n == maxVariables {
			return nil, fmt.Errorf("holds more than %d variables: save the one that you need alone", maxVariables)
		}
		e := element{file: file, order: order, offset: offset}
		_, v, err := e.open()
		if err != nil {
			return nil, raster.Explain(err)
		}
		if v.Name != "" { // MATLAB keeps its objects' data in a nameless array.
			v.Block.Load = e.load
			variables = append(variables, v)
		}
		offset += 8 + e.size
	}
	return variables, nil
}

// element is one variable's place in a file.
type element struct {
	file         *io.SectionReader
	order        binary.ByteOrder
	offset, size int64
}

// open reads a variable's header, and returns a stream that stands at its values.
func (e *element) open() (stream, raster.Variable, error) {
	s := stream{io.NewSectionReader(e.file, e.offset, 8), e.order}
	kind, size, _, err := s.tag()
	if err != nil {
		return s, raster.Variable{}, err
	}
	if e.size = size; e.offset+8+size > e.file.Size() {
		return s, raster.Variable{}, raster.ErrCutOff
	}
	s.Reader = io.NewSectionReader(e.file, e.offset+8, size)
	if kind == typeCompressed {
		if s.Reader, err = zlib.NewReader(s.Reader); err == nil {
			kind, _, _, err = s.tag()
		}
	}
	if err != nil || kind != typeMatrix {
		return s, raster.Variable{}, errDamaged
	}
	v, err := s.variable()
	return s, v, err
}

func (e *element) load() ([]grid.Grid, error) {
	s, v, err := e.open()
	if err != nil {
		return nil, err
	}
	kind, size, _, err := s.tag()
	if err != nil {
		return nil, raster.Explain(err)
	}
	stored, known := storedTypes[kind]
	if !known || size != v.Block.Pixels()*int64(stored.Bits/8) || size > e.size*raster.MaxInflation {
		return nil, errDamaged
	}
	frames := make([]grid.Grid, v.Block.Frames)
	columns := grid.New(v.Block.W, v.Block.H)
	for i := range frames {
		if err := stored.Read(columns.Data, s, e.order == binary.BigEndian); err != nil {
			return nil, err
		}
		frames[i] = raster.Transposed.Upright(columns)
	}
	return frames, raster.Verify(s)
}

// stream reads data elements.
type stream struct {
	io.Reader
	order binary.ByteOrder
}

// tag reads the type and size of the next element, and how many bytes its data takes with padding.
func (s stream) tag() (kind uint32, size, padded int64, err error) {
	var word [4]byte
	if _, err = io.ReadFull(s, word[:]); err != nil {
		return 0, 0, 0, err
	}
	if kind = s.order.Uint32(word[:]); kind>>16 != 0 { // The small form, for up to four bytes.
		return kind & 0xffff, int64(kind >> 16), 4, nil
	}
	_, err = io.ReadFull(s, word[:])
	size = int64(s.order.Uint32(word[:]))
	return kind, size, (size + 7) &^ 7, err
}

// field reads one of the short elements that start an array.
func (s stream) field() ([]byte, error) {
	_, size, padded, err := s.tag()
	if err != nil {
		return nil, err
	}
	if size > padded || padded > 4096 {
		return nil, errDamaged
	}
	data := make([]byte, padded)
	_, err = io.ReadFull(s, data)
	return data[:size], err
}

func (s stream) variable() (v raster.Variable, err error) {
	var fields [3][]byte
	for i := range fields {
		if fields[i], err = s.field(); err != nil {
			return v, err
		}
	}
	if len(fields[0]) < 4 {
		return v, errDamaged
	}
	const sparseClass, opaqueClass, complexFlag = 5, 17, 0x800
	flags, dimensions := s.order.Uint32(fields[0]), fields[1]
	class := flags & 0xff
	v.Name = string(fields[2])
	if class == opaqueClass { // Strings and tables have no dimensions before their name.
		v.Name = string(fields[1])
	}
	var shape []int
	for ; len(dimensions) >= 4; dimensions = dimensions[4:] {
		shape = append(shape, int(int32(s.order.Uint32(dimensions))))
	}
	if len(shape) == 4 && shape[2] == 1 {
		shape = []int{shape[0], shape[1], shape[3]}
	}
	switch {
	case class == sparseClass:
		v.Err = errors.New("is sparse: save full() of it")
	case classTypes[class] == 0:
		v.Err = errors.New("is text, a cell or a structure: save the array as a variable of its own")
	case flags&complexFlag != 0:
		v.Err = raster.ErrComplex
	case len(shape) < 2 || len(shape) > 3:
		v.Err = fmt.Errorf("has the size %v: save it as height × width × frames", shape)
	default:
		shape = append(shape, 1)
		v.Block = raster.Block{H: shape[0], W: shape[1], Frames: shape[2], Sample: storedTypes[classTypes[class]]}
	}
	return v, nil
}
