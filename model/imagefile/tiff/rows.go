package tiff

import (
	"io"
	"math/bits"

	"clutterlab/model/imagefile/raster"
)

// Predictors.
const (
	differencePredictor = 2
	floatPredictor      = 3
)

// rowReader turns the decompressed rows of a page's tiles into numbers.
type rowReader struct {
	sample       raster.Sample
	bigEndian    bool
	predictor    int
	channels     int
	raw, scratch []byte
	values       []float64
}

func (p *page) newRowReader() *rowReader {
	return &rowReader{
		sample: p.sample, bigEndian: p.bigEndian, predictor: p.predictor, channels: p.tileChannels(),
		raw: make([]byte, p.rowBytes()), scratch: make([]byte, p.rowBytes()), values: make([]float64, p.tileW*p.tileChannels()),
	}
}

// read returns the next row's samples, which are valid until the next call.
func (r *rowReader) read(from io.Reader) ([]float64, error) {
	if _, err := io.ReadFull(from, r.raw); err != nil {
		return nil, err
	}
	if !r.sample.Decodable() {
		unpackBits(r.values, r.raw, r.sample.Bits)
		return r.values, nil
	}
	size := r.sample.Bits / 8
	if r.predictor == floatPredictor {
		// The row holds every sample's highest byte, then every next byte, and so on, as differences.
		accumulate(r.raw, 1, r.channels)
		for i := range r.values {
			for b := range size {
				r.scratch[i*size+b] = r.raw[(size-1-b)*len(r.values)+i]
			}
		}
		r.sample.Decode(r.values, r.scratch)
		return r.values, nil
	}
	if r.bigEndian {
		r.sample.Swap(r.raw)
	}
	if r.predictor == differencePredictor {
		accumulate(r.raw, size, r.channels)
	}
	r.sample.Decode(r.values, r.raw)
	return r.values, nil
}

// accumulate adds to each little-endian number of size bytes the one that lies step numbers before it.
func accumulate(raw []byte, size, step int) {
	back := size * step
	for i := back; i < len(raw); i += size {
		sum := 0
		for b := i; b < i+size; b++ {
			sum = sum>>8 + int(raw[b]) + int(raw[b-back])
			raw[b] = byte(sum)
		}
	}
}

// unpackBits reads unsigned numbers of under 16 bits, highest bit first.
func unpackBits(dst []float64, raw []byte, width int) {
	var window uint64
	held := 0
	for i := range dst {
		for ; held < width; held += 8 {
			window, raw = window<<8|uint64(raw[0]), raw[1:]
		}
		held -= width
		dst[i] = float64(window >> held & (1<<width - 1))
	}
}

// bitReverser reads bytes that were stored lowest bit first.
type bitReverser struct{ io.Reader }

func (r bitReverser) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, b := range p[:n] {
		p[i] = bits.Reverse8(b)
	}
	return n, err
}

// unpacker expands PackBits: a count n, then n+1 literal bytes or, if n is negative, one byte to repeat 1-n times.
type unpacker struct {
	stored  io.Reader
	buffer  [128]byte
	pending []byte
}

func (u *unpacker) Read(p []byte) (int, error) {
	for len(u.pending) == 0 {
		_, err := io.ReadFull(u.stored, u.buffer[:1])
		switch n := int(int8(u.buffer[0])); {
		case err != nil, n == -128:
		case n >= 0:
			u.pending = u.buffer[:n+1]
			_, err = io.ReadFull(u.stored, u.pending)
		default:
			u.pending = u.buffer[:1-n]
			_, err = io.ReadFull(u.stored, u.pending[:1])
			for i := range u.pending {
				u.pending[i] = u.pending[0]
			}
		}
		if err != nil {
			return 0, err
		}
	}
	n := copy(p, u.pending)
	u.pending = u.pending[n:]
	return n, nil
}
