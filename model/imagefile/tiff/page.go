package tiff

import (
	"errors"
	"fmt"
	"slices"

	"clutterlab/compute/grid"
	"clutterlab/model/imagefile/raster"
)

// Photometric interpretations.
const (
	whiteIsZero = 0
	blackIsZero = 1
	rgb         = 2
	palette     = 3
	yCbCr       = 6
)

// Meanings of an extra sample.
const (
	premultipliedAlpha = 1
	plainAlpha         = 2
)

const maxChannels = 4096

// page is one image of a file. Its pixels lie in tiles; a strip is a tile as wide as the page.
type page struct {
	*directory
	h, w, tileH, tileW     int
	tiled, planar          bool
	sample                 raster.Sample
	channels               int
	bands                  int // Grey channels, each of which is a frame.
	alpha                  int // The channel of plain alpha, or 0.
	photometric            int
	compression, predictor int
	orientation            raster.Orientation
}

func newPage(d *directory) (*page, error) {
	format := d.value(tagSampleFormat, 1)
	p := &page{
		directory: d, h: d.value(tagHeight, 0), w: d.value(tagWidth, 0),
		tiled: d.value(tagTileWidth, 0) > 0, planar: d.value(tagPlanar, 1) == 2,
		sample:   raster.Sample{Bits: d.value(tagBitsPerSample, 1), Signed: format == 2 || format == 3, Float: format == 3},
		channels: d.value(tagSamplesPerPixel, 1), bands: 1, photometric: d.value(tagPhotometric, blackIsZero),
		compression: d.value(tagCompression, uncompressed), predictor: d.value(tagPredictor, 1),
		orientation: raster.Orientation(d.value(tagOrientation, 1)),
	}
	p.tileH, p.tileW = min(d.value(tagRowsPerStrip, p.h), p.h), p.w
	if p.tiled {
		p.tileH, p.tileW = d.value(tagTileHeight, 0), d.value(tagTileWidth, 0)
	}
	if p.compression == uncompressed || p.compression == packBits {
		p.predictor = 1 // As in libtiff, only the other schemes have one.
	}
	extra := d.value(tagExtraSamples, 0)
	switch {
	case extra == plainAlpha && p.channels > p.colours():
		p.alpha = p.colours()
	case extra != premultipliedAlpha && p.photometric <= blackIsZero:
		p.bands = p.channels
	}
	if format == 5 || format == 6 {
		return nil, raster.ErrComplex
	}
	if err := p.validate(); err != nil {
		return nil, err
	}
	return p, raster.Check(p.block())
}

// colours returns how many channels make up one brightness.
func (p *page) colours() int {
	if p.photometric == rgb || p.photometric == yCbCr {
		return 3
	}
	return 1
}

func (p *page) validate() error {
	depths := p.values(tagBitsPerSample, 4)
	packed := !p.sample.Signed && 0 < p.sample.Bits && p.sample.Bits <= 16
	const advice = "save it as grey or RGB, uncompressed or with LZW or deflate"
	switch {
	case p.err != nil:
		return p.err
	case p.tileH < 1 || p.tileW < 1 || p.channels < p.colours() || p.channels > maxChannels:
		return errDirectory
	case inflation[p.compression] == 0:
		return fmt.Errorf("TIFF compression %d is not read: %s", p.compression, advice)
	case p.photometric > palette && (p.photometric != yCbCr || p.compression != jpegTiles):
		return fmt.Errorf("TIFF colour space %d is not read: %s", p.photometric, advice)
	case !p.sample.Decodable() && !packed || len(slices.Compact(depths)) > 1:
		return fmt.Errorf("%v TIFF samples, or several depths in a pixel, are not read: save it with 8, 16 or 32 bits", p.sample)
	case p.photometric == palette && (!packed || p.sample.Bits > 8):
		return errors.New("a TIFF palette of more than 256 colours is not read: " + advice)
	case p.predictor < 1 || p.predictor > floatPredictor || p.predictor > 1 && !p.sample.Decodable():
		return fmt.Errorf("TIFF predictor %d is not read for %v samples: save it with none", p.predictor, p.sample)
	case p.compression == jpegTiles && (p.planar && p.channels > 1 || p.channels > p.colours() || p.sample.Bits != 8):
		return errors.New("this kind of JPEG in a TIFF is not read: " + advice)
	}
	return nil
}

func (p *page) block() raster.Block {
	b := raster.Block{Frames: p.bands, Sample: p.sample, Orientation: p.orientation, Load: p.load}
	b.H, b.W = p.orientation.Size(p.h, p.w)
	if p.photometric == palette || p.expanded() {
		b.Sample.Bits = 8
	}
	return b
}

// expanded reports whether the page's few levels are spread over 0..255, as in PNG.
func (p *page) expanded() bool { return p.sample.Bits <= 4 }

// A sink adds one channel, times a weight, to a plane.
type sink struct {
	plane  grid.Grid
	weight float64
}

func (p *page) load() ([]grid.Grid, error) {
	tiles, err := p.locateTiles()
	if err != nil {
		return nil, err
	}
	frames := make([]grid.Grid, p.bands)
	var sinks []sink // One for each of the first channels.
	for i := range frames {
		frames[i] = grid.New(p.h, p.w)
		sinks = append(sinks, sink{frames[i], 1})
	}
	mixed := p.colours() == 3 && p.compression != jpegTiles
	if mixed {
		sinks = []sink{{frames[0], raster.RedShare}, {frames[0], raster.GreenShare}, {frames[0], raster.BlueShare}}
	}
	if p.alpha > 0 {
		sinks = append(sinks, sink{grid.New(p.h, p.w), 1})
	}
	if err := p.readTiles(tiles, sinks); err != nil {
		return nil, raster.Explain(err)
	}
	level, err := p.levels(mixed)
	if err != nil {
		return nil, err
	}
	opaque := 1.0
	if !p.sample.Float {
		_, opaque = p.sample.Limits()
	}
	for i, frame := range frames {
		for j := 0; level != nil && j < len(frame.Data); j++ {
			frame.Data[j] = level(frame.Data[j])
		}
		for j := 0; p.alpha > 0 && j < len(frame.Data); j++ {
			frame.Data[j] *= sinks[p.alpha].plane.Data[j] / opaque
		}
		frames[i] = p.orientation.Upright(frame)
	}
	return frames, nil
}

// levels returns the function from what the sinks gathered to brightness, or nil if they are the same.
func (p *page) levels(mixed bool) (func(float64) float64, error) {
	if p.photometric == palette {
		return p.paletteLevels()
	}
	lo, hi := p.sample.Limits()
	black, divisor, factor := 0.0, 1.0, 1.0
	if mixed {
		divisor = raster.AllShares
	}
	if p.expanded() {
		factor = 255 / hi
	}
	if p.photometric == whiteIsZero {
		if factor = -factor; !p.sample.Float {
			black = lo + hi
		}
	}
	if divisor == 1 && factor == 1 {
		return nil, nil
	}
	return func(v float64) float64 { return v/divisor*factor - black*factor }, nil
}

func (p *page) paletteLevels() (func(float64) float64, error) {
	n := 1 << p.sample.Bits
	colours := p.values(tagColourMap, int64(3*n))
	if len(colours) < 3*n {
		return nil, errors.New("the TIFF's palette is missing or cut off")
	}
	if slices.Max(colours) > 255 { // Some writers store 8-bit colours, though the standard says 16.
		for i := range colours {
			colours[i] >>= 8
		}
	}
	return func(index float64) float64 {
		i := int(index)
		return raster.Luma(float64(colours[i]), float64(colours[n+i]), float64(colours[2*n+i]))
	}, nil
}
