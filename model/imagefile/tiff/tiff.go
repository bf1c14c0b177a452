// Package tiff reads TIFF and BigTIFF files of any sample type, with all their pages. The usual Go reader,
// golang.org/x/image/tiff, refuses float and signed samples and stops at the first page; only its LZW is used.
package tiff

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"clutterlab/model/imagefile/raster"
)

// The tags that are read, from TIFF 6.0.
const (
	tagSubfileType     = 254
	tagWidth           = 256
	tagHeight          = 257
	tagBitsPerSample   = 258
	tagCompression     = 259
	tagPhotometric     = 262
	tagFillOrder       = 266
	tagStripOffsets    = 273
	tagOrientation     = 274
	tagSamplesPerPixel = 277
	tagRowsPerStrip    = 278
	tagStripByteCounts = 279
	tagPlanar          = 284
	tagPredictor       = 317
	tagColourMap       = 320
	tagTileWidth       = 322
	tagTileHeight      = 323
	tagTileOffsets     = 324
	tagTileByteCounts  = 325
	tagExtraSamples    = 338
	tagSampleFormat    = 339
	tagJPEGTables      = 347
)

var errDirectory = errors.New("the TIFF's list of pages is damaged: save it again")

// file is an open TIFF.
type file struct {
	*io.SectionReader
	bigEndian bool
	word      int64 // Bytes in an offset: 4, or 8 in BigTIFF.
	// unread is how many of the file's bytes no directory or page has claimed. Parts that share bytes could
	// otherwise make a small file take any time to read.
	unread float64
}

// Open reads the directories of a TIFF file, and returns a block for each page that is not a thumbnail or a mask.
func Open(content *io.SectionReader) ([]raster.Block, error) {
	f := &file{SectionReader: content, word: 4, unread: float64(content.Size())}
	header, err := f.bytes(0, 16)
	if err != nil {
		return nil, err
	}
	f.bigEndian = header[0] == 'M'
	if f.integer(header[2:4]) == 43 {
		f.word = 8
	}
	var blocks []raster.Block
	for offset := f.integer(header[f.word : 2*f.word]); offset != 0; {
		var d directory
		if d, offset, err = f.readDirectory(offset); err != nil {
			return nil, err
		}
		const thumbnailOrMask = 1 | 4
		if d.value(tagSubfileType, 0)&thumbnailOrMask != 0 {
			continue
		}
		p, err := newPage(&d)
		if err != nil && len(blocks) > 0 {
			err = fmt.Errorf("page %d: %w", len(blocks), err)
		}
		if err != nil {
			return nil, err
		}
		if blocks = append(blocks, p.block()); len(blocks) > raster.MaxFrames {
			return nil, raster.Check(blocks...)
		}
	}
	if len(blocks) == 0 {
		return nil, errors.New("the TIFF holds no full-size page")
	}
	return blocks, nil
}

func (f *file) bytes(offset, n int64) ([]byte, error) {
	if n > f.Size() || offset > f.Size()-n {
		return nil, raster.ErrCutOff
	}
	data := make([]byte, n)
	_, err := io.ReadFull(io.NewSectionReader(f, offset, n), data)
	return data, raster.Explain(err)
}

// integer returns the unsigned number in 1 to 8 bytes, held to a size beyond any file so that sums cannot overflow.
func (f *file) integer(b []byte) int64 {
	var wide [8]byte
	var order binary.ByteOrder = binary.LittleEndian
	at := 0
	if f.bigEndian {
		order, at = binary.BigEndian, 8-len(b)
	}
	copy(wide[at:], b)
	return int64(min(order.Uint64(wide[:]), 1<<50))
}

// directory is the tags of one page.
type directory struct {
	*file
	entries []byte
	err     error // The first failure to read a tag's values.
}

func (f *file) entrySize() int64 { return 4 + 2*f.word }

func (f *file) readDirectory(offset int64) (d directory, next int64, err error) {
	countSize := int64(2)
	if f.word == 8 {
		countSize = 8
	}
	count, err := f.bytes(offset, countSize)
	if err != nil {
		return d, 0, err
	}
	size := f.integer(count) * f.entrySize()
	if size == 0 || size > math.MaxUint16*f.entrySize() {
		return d, 0, errDirectory
	}
	data, err := f.bytes(offset+countSize, size+f.word)
	if err != nil {
		return d, 0, err
	}
	if f.unread -= float64(size); f.unread < 0 {
		return d, 0, errDirectory
	}
	return directory{file: f, entries: data[:size]}, f.integer(data[size:]), nil
}

// integerSizes gives the bytes in each whole-number type of tag.
var integerSizes = map[int64]int64{1: 1, 3: 2, 4: 4, 6: 1, 7: 1, 8: 2, 9: 4, 16: 8, 17: 8}

// raw returns the bytes of up to most values of a tag, and the size of each. An absent tag has none.
func (d *directory) raw(tag, most int64) (data []byte, size int64) {
	for entry := d.entries; len(entry) > 0; entry = entry[d.entrySize():] {
		if d.integer(entry[:2]) != tag {
			continue
		}
		size, count := integerSizes[d.integer(entry[2:4])], d.integer(entry[4:4+d.word])
		field := entry[4+d.word : d.entrySize()]
		if size*count <= d.word {
			return field[:size*min(count, most)], size
		}
		data, err := d.bytes(d.integer(field), size*min(count, most))
		if d.err == nil {
			d.err = err
		}
		return data, size
	}
	return nil, 0
}

// values returns up to most values of a tag.
func (d *directory) values(tag, most int64) []int64 {
	var values []int64
	for data, size := d.raw(tag, most); len(data) > 0; data = data[size:] {
		values = append(values, d.integer(data[:size]))
	}
	return values
}

// value returns the first value of a tag, or absent.
func (d *directory) value(tag int64, absent int) int {
	if values := d.values(tag, 1); len(values) > 0 {
		return int(min(values[0], math.MaxInt32))
	}
	return absent
}
