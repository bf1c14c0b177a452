// Package pgm reads Netpbm's grey maps, binary (P5) and plain (P2).
package pgm

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"

	"clutterlab/compute/grid"
	"clutterlab/model/imagefile/raster"
)

// Open reads the headers of a PGM file. Binary images that follow one another, as video tools write them, are a stack.
func Open(file *io.SectionReader) ([]raster.Block, error) {
	var blocks []raster.Block
	header := bufio.NewReaderSize(nil, 64)
	for offset := int64(0); len(blocks) <= raster.MaxFrames; {
		rest := io.NewSectionReader(file, offset, file.Size()-offset)
		header.Reset(rest)
		magic, _ := header.Peek(2)
		plain := string(magic) == "P2"
		if !plain && string(magic) != "P5" {
			break
		}
		block, err := readHeader(header)
		if err != nil {
			return nil, err
		}
		read, _ := rest.Seek(0, io.SeekCurrent)
		offset += read - int64(header.Buffered())
		size := block.Pixels() * int64(block.Sample.Bits/8)
		if plain {
			size = 2*block.Pixels() - 1 // At the least.
		}
		if size > file.Size()-offset {
			return nil, raster.ErrCutOff
		}
		data := io.NewSectionReader(file, offset, file.Size()-offset)
		block.Load = func() ([]grid.Grid, error) { return load(block, data, plain) }
		if blocks = append(blocks, block); plain {
			break
		}
		offset += size
	}
	return blocks, nil
}

func readHeader(r *bufio.Reader) (raster.Block, error) {
	_, _ = r.Discard(2) // The magic number, already seen.
	var fields [3]int
	for i := range fields {
		var err error
		if fields[i], err = readNumber(r); err != nil {
			return raster.Block{}, err
		}
	}
	block := raster.Block{Frames: 1, W: fields[0], H: fields[1], Sample: raster.Sample{Bits: 8}}
	switch largest := fields[2]; {
	case largest < 1 || largest > math.MaxUint16:
		return block, fmt.Errorf("the PGM's largest value must be from 1 to 65535, got %d", largest)
	case largest > math.MaxUint8:
		block.Sample.Bits = 16
	}
	return block, raster.Check(block)
}

func load(block raster.Block, data io.Reader, plain bool) ([]grid.Grid, error) {
	g := grid.New(block.H, block.W)
	if !plain {
		return []grid.Grid{g}, block.Sample.Read(g.Data, data, true)
	}
	text := bufio.NewReader(data)
	for i := range g.Data {
		v, err := readNumber(text)
		if err != nil {
			return nil, fmt.Errorf("at row %d, column %d: %w", i/g.W, i%g.W, err)
		}
		g.Data[i] = float64(v)
	}
	return []grid.Grid{g}, nil
}

// readNumber reads past blanks and comments, then a whole number and the one blank after it.
func readNumber(r *bufio.Reader) (int, error) {
	n, digits, comment := 0, false, false
	for {
		c, err := r.ReadByte()
		switch {
		case errors.Is(err, io.EOF) && digits:
			return n, nil
		case err != nil:
			return 0, raster.Explain(err)
		case c == '#', comment && c != '\n' && c != '\r':
			comment = true
		case '0' <= c && c <= '9' && n < math.MaxInt32/10:
			n, digits = 10*n+int(c-'0'), true
		case c != ' ' && (c < '\t' || c > '\r'):
			return 0, fmt.Errorf("the PGM has %q where a whole number of up to nine digits should be", c)
		case digits:
			return n, nil
		default:
			comment = false
		}
	}
}
