package raster

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
)

// Sample is the type in which a file stores its pixels.
type Sample struct {
	Bits          int
	Signed, Float bool
}

// String returns a name such as "16-bit unsigned".
func (s Sample) String() string {
	switch {
	case s.Float:
		return fmt.Sprintf("%d-bit float", s.Bits)
	case s.Signed:
		return fmt.Sprintf("%d-bit signed", s.Bits)
	}
	return fmt.Sprintf("%d-bit unsigned", s.Bits)
}

// Limits returns the values at which the type clips. They are infinite for floating point.
func (s Sample) Limits() (lo, hi float64) {
	switch {
	case s.Float:
		return math.Inf(-1), math.Inf(1)
	case s.Signed:
		return -math.Ldexp(1, s.Bits-1), math.Ldexp(1, s.Bits-1) - 1
	}
	return 0, math.Ldexp(1, s.Bits) - 1
}

// Decodable reports whether Decode and Read know the type.
func (s Sample) Decodable() bool {
	return s.Bits == 8 && !s.Float || s.Bits == 16 || s.Bits == 32 || s.Bits == 64
}

// Read fills dst with samples from r.
func (s Sample) Read(dst []float64, r io.Reader, bigEndian bool) error {
	const chunk = 16 << 10 // Samples: small enough to stay in the cache.
	buffer := make([]byte, min(len(dst), chunk)*s.Bits/8)
	for part := range slices.Chunk(dst, chunk) {
		raw := buffer[:len(part)*s.Bits/8]
		if _, err := io.ReadFull(r, raw); err != nil {
			return Explain(err)
		}
		if bigEndian {
			s.Swap(raw)
		}
		s.Decode(part, raw)
	}
	return nil
}

// Swap reverses the bytes of each sample in raw.
func (s Sample) Swap(raw []byte) {
	for size := s.Bits / 8; size > 1 && len(raw) >= size; raw = raw[size:] {
		slices.Reverse(raw[:size])
	}
}

// Decode fills dst with the little-endian samples at the start of raw.
func (s Sample) Decode(dst []float64, raw []byte) {
	switch {
	case s.Float:
		decodeFloats(dst, raw, s.Bits)
	case s.Signed:
		decodeIntegers[int8, int16, int32, int64](dst, raw, s.Bits)
	default:
		decodeIntegers[uint8, uint16, uint32, uint64](dst, raw, s.Bits)
	}
}

func decodeIntegers[I8 int8 | uint8, I16 int16 | uint16, I32 int32 | uint32, I64 int64 | uint64](dst []float64, raw []byte, bits int) {
	switch bits {
	case 8:
		for i, v := range raw[:len(dst)] {
			dst[i] = float64(I8(v))
		}
	case 16:
		for i := range dst {
			dst[i] = float64(I16(binary.LittleEndian.Uint16(raw[2*i : 2*i+2])))
		}
	case 32:
		for i := range dst {
			dst[i] = float64(I32(binary.LittleEndian.Uint32(raw[4*i : 4*i+4])))
		}
	case 64:
		for i := range dst {
			dst[i] = float64(I64(binary.LittleEndian.Uint64(raw[8*i : 8*i+8])))
		}
	}
}

func decodeFloats(dst []float64, raw []byte, bits int) {
	switch bits {
	case 16:
		for i := range dst {
			dst[i] = half(binary.LittleEndian.Uint16(raw[2*i : 2*i+2]))
		}
	case 32:
		for i := range dst {
			dst[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i : 4*i+4])))
		}
	case 64:
		for i := range dst {
			dst[i] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i : 8*i+8]))
		}
	}
}

// half returns the value of an IEEE 754 binary16 number.
func half(bits uint16) float64 {
	sign, magnitude := uint32(bits&0x8000)<<16, uint32(bits&0x7fff)<<13
	if bits&0x7c00 == 0x7c00 {
		magnitude |= 0x7f800000 // Infinity or NaN.
	}
	return float64(math.Float32frombits(sign|magnitude)) * 0x1p112 // The exponents' biases differ by 112.
}
