package tiff

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"

	"golang.org/x/image/tiff/lzw"

	"clutterlab/model/imagefile/photo"
	"clutterlab/model/imagefile/raster"
)

// Compression schemes.
const (
	uncompressed = 1
	lzwCodes     = 5
	jpegTiles    = 7
	deflate      = 8
	packBits     = 32773
	oldDeflate   = 32946
)

// inflation bounds the bytes that one stored byte can stand for, in each scheme that is read.
var inflation = map[int]float64{
	uncompressed: 1, lzwCodes: 4096, jpegTiles: 1024, packBits: 64,
	deflate: raster.MaxInflation, oldDeflate: raster.MaxInflation,
}

// tile is a run of stored bytes, and the place of its first pixel.
type tile struct {
	offset, size  int64
	y, x, channel int
}

// tileChannels returns how many channels are interleaved in a tile.
func (p *page) tileChannels() int {
	if p.planar {
		return 1
	}
	return p.channels
}

func (p *page) rowBytes() int { return (p.tileW*p.tileChannels()*p.sample.Bits + 7) / 8 }

// locateTiles refuses a page that the file is too short to hold, before anything is allocated for its pixels.
func (p *page) locateTiles() ([]tile, error) {
	across, down, planes := (p.w+p.tileW-1)/p.tileW, (p.h+p.tileH-1)/p.tileH, p.channels/p.tileChannels()
	offsetsTag, sizesTag, rows := int64(tagStripOffsets), int64(tagStripByteCounts), p.h
	if p.tiled {
		offsetsTag, sizesTag, rows = tagTileOffsets, tagTileByteCounts, down*p.tileH
	}
	least := float64(rows) * float64(across*planes) * float64(p.rowBytes()) / inflation[p.compression]
	if least > p.unread {
		return nil, raster.ErrCutOff
	}
	if float64(p.tileH)*float64(p.tileW) > raster.MaxFramePixels || p.tileW*p.tileChannels() > raster.MaxFramePixels {
		return nil, fmt.Errorf("tiles of %d×%d pixels are past the limit: save it with smaller ones", p.tileH, p.tileW)
	}
	n := across * down * planes
	offsets, sizes := p.values(offsetsTag, int64(n)), p.values(sizesTag, int64(n))
	if p.err != nil {
		return nil, p.err
	}
	if len(offsets) < n || len(sizes) < n && n > 1 && p.compression != uncompressed {
		return nil, errDirectory
	}
	tiles, stored := make([]tile, n), 0.0
	for i := range tiles {
		tiles[i] = tile{offsets[i], p.Size() - offsets[i], i / across % down * p.tileH, i % across * p.tileW, i / (across * down)}
		if i < len(sizes) { // Some cameras leave the sizes out.
			tiles[i].size = min(tiles[i].size, sizes[i])
		}
		if tiles[i].size <= 0 {
			return nil, raster.ErrCutOff
		}
		if p.compression != uncompressed {
			stored += float64(tiles[i].size)
		}
	}
	if stored > float64(p.Size()) {
		return nil, errDirectory
	}
	p.unread -= max(least, stored)
	return tiles, nil
}

// readTiles adds every tile to the sinks of its channels.
func (p *page) readTiles(tiles []tile, sinks []sink) error {
	stored, rows := bufio.NewReader(nil), p.newRowReader()
	lowBitFirst := p.value(tagFillOrder, 1) == 2
	var inflater io.Reader
	for _, t := range tiles {
		var section io.Reader = io.NewSectionReader(p, t.offset, t.size)
		if lowBitFirst {
			section = bitReverser{section}
		}
		stored.Reset(section)
		var err error
		switch p.compression {
		case uncompressed:
			err = p.addTile(t, sinks, rows, stored)
		case lzwCodes:
			err = p.addTile(t, sinks, rows, lzw.NewReader(stored, lzw.MSB, 8))
		case packBits:
			err = p.addTile(t, sinks, rows, &unpacker{stored: stored})
		case jpegTiles:
			err = p.addJPEG(t, sinks[0], stored)
		default:
			if inflater, err = reopen(inflater, stored); err == nil {
				err = p.addTile(t, sinks, rows, inflater)
			}
			if err == nil {
				err = raster.Verify(inflater)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// reopen returns a zlib reader of stored. It reuses the last one, as a strip may be a single row.
func reopen(last, stored io.Reader) (io.Reader, error) {
	if resetter, ok := last.(zlib.Resetter); ok {
		return last, resetter.Reset(stored, nil)
	}
	return zlib.NewReader(stored)
}

func (p *page) addTile(t tile, sinks []sink, rows *rowReader, r io.Reader) error {
	step := p.tileChannels()
	sinks = sinks[min(t.channel, len(sinks)):min(t.channel+step, len(sinks))]
	for y := t.y; y < min(t.y+p.tileH, p.h); y++ {
		values, err := rows.read(r)
		if err != nil {
			return err
		}
		for channel, s := range sinks {
			row := s.plane.Row(y)[t.x:min(t.x+p.tileW, p.w)]
			for x := range row {
				row[x] += s.weight * values[x*step+channel]
			}
		}
	}
	return nil
}

// addJPEG decodes a tile that is a JPEG stream, whose tables may be kept once for the whole page.
func (p *page) addJPEG(t tile, s sink, stored io.Reader) error {
	data, err := io.ReadAll(stored)
	if err != nil {
		return err
	}
	if tables, _ := p.raw(tagJPEGTables, 1<<16); len(tables) > 2 && len(data) > 2 {
		data = bytes.Join([][]byte{tables[:len(tables)-2], data[2:]}, nil) // Less the end and start markers.
	}
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return err
	}
	h, w := min(p.tileH, p.h-t.y), min(p.tileW, p.w-t.x)
	if config.Height < h || config.Height > p.tileH || config.Width != p.tileW {
		return errDirectory
	}
	decoded, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if _, converted := decoded.(*image.YCbCr); converted && p.photometric != yCbCr {
		return errors.New("this kind of JPEG in a TIFF is not read: save it with LZW or deflate")
	}
	g := photo.Grey(decoded)
	for y := range h {
		copy(s.plane.Row(t.y + y)[t.x:], g.Row(y)[:w])
	}
	return nil
}
