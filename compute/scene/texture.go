package scene

import (
	"math"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/stat"
)

const tileSide = 256 // So that a uint8 wraps round it.

// tile is a periodic random field of zero mean and unit variance, with the falling spectrum of natural ground.
type tile [tileSide][tileSide]float32

// texture is the one tile that every surface reads, each at its own place and scale.
var texture = sync.OnceValue(func() *tile {
	random := stream(0, 0, forTexture)
	spectrum := make([]complex128, tileSide*tileSide)
	for i := 1; i < len(spectrum); i++ {
		frequency := math.Hypot(float64(int8(i/tileSide)), float64(int8(i%tileSide)))
		amplitude := math.Exp(-frequency*frequency/(80*80)) / math.Pow(frequency*frequency+25, 0.55)
		spectrum[i] = complex(amplitude*random.NormFloat64(), amplitude*random.NormFloat64())
	}
	fft, column, field := fourier.NewCmplxFFT(tileSide), make([]complex128, tileSide), make([]float64, 0, len(spectrum))
	for y := range tileSide {
		row := spectrum[y*tileSide:][:tileSide]
		fft.Sequence(row, row)
	}
	for x := range tileSide {
		for y := range column {
			column[y] = spectrum[y*tileSide+x]
		}
		for _, v := range fft.Sequence(column, column) {
			field = append(field, real(v))
		}
	}
	t, deviation := new(tile), stat.StdDev(field, nil)
	for i, v := range field {
		t[i/tileSide][i%tileSide] = float32(v / deviation)
	}
	return t
})

func (t *tile) row(y int) *[tileSide]float32 { return &t[uint8(y)] }

// pattern is the tile laid on a plane at some place, angle and scale.
type pattern struct {
	tile           *tile
	x, y, sin, cos float64
}

// newPattern returns a pattern whose finest features are a few times grain across, and its largest about 30 times.
func newPattern(random *rand.Rand, grain float64) pattern {
	const positive = 1 << 24 // Keeps coordinates above 0, where truncating rounds down.
	t := turnBy(360 * random.Float64())
	return pattern{texture(), positive + tileSide*random.Float64(), positive + tileSide*random.Float64(), t.sin / grain, t.cos / grain}
}

func (p *pattern) at(x, y float64) float64 {
	x, y = p.x+p.cos*x-p.sin*y, p.y+p.sin*x+p.cos*y
	column, row := int(x), int(y)
	right, down := float32(x-float64(column)), float32(y-float64(row))
	above, below, i := p.tile.row(row), p.tile.row(row+1), uint8(column)
	upper, lower := above[i]+right*(above[i+1]-above[i]), below[i]+right*(below[i+1]-below[i])
	return float64(upper + down*(lower-upper))
}
