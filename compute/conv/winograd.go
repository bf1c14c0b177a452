package conv

import "clutterlab/compute/kernel"

const planes = kernel.TilePlanes

// winograd does 3×3 filters by F(4×4, 3×3): a block of transformed tiles meets the transformed filters in one product
// for each of the 36 planes. The backward pass is the adjoint of the same steps. With dilation, the pixels of a tile
// lie that far apart.
type winograd struct {
	*Filter
	transform          kernel.Matrix
	spread, spreadBack Buffer // the transforms of taps and of flipped
}

func (w *winograd) load() {
	spread := func(b *Buffer, taps []float32) {
		n := len(taps) / 9
		kernel.Mul(kernel.Dense(b.Floats(planes*n), planes, n), w.transform, kernel.Dense(taps, 9, n))
	}
	spread(&w.spread, w.taps)
	spread(&w.spreadBack, w.flipped)
}

// blockValues is how many values of transformed tiles are held at once, to stay near the second-level cache.
const blockValues = 200_000

// block returns the number of tiles in a block, and the distance between its planes.
func (w *winograd) block() (tiles, stride int) {
	const wholeTiles = 24 // of the product, at every width
	depth := max(w.depth, kernel.Pad(w.Out))
	tiles = max(blockValues/(planes*depth*wholeTiles), 1) * wholeTiles
	return tiles, tiles*depth + kernel.Lanes // An odd number of cache lines spreads the planes over the cache.
}

func (w *winograd) forward(out, in Map, s *Scratch) {
	block, stride := w.block()
	from, to := w.tilings(out, in, stride, s)
	// Each plane of results takes the place of the plane of inputs before it, which is still in the nearest cache.
	results := s.buffers[0].Floats((planes + 1) * stride)
	inputs := results[stride:]
	for first := 0; first < to.count(); first += block {
		n := min(block, to.count()-first)
		from.each(first, n, inputs, from.Input)
		for p := range planes {
			kernel.Mul(kernel.Dense(results[p*stride:], n, out.Depth), kernel.Strided(inputs[p*stride:], n, w.In, in.Depth),
				kernel.Dense(w.spread.data[p*in.Depth*out.Depth:], w.In, out.Depth))
		}
		to.each(first, n, results, func(tile []float32) { to.Output(tile, w.Finish.Shift, w.Finish.Floor) })
	}
}

func (w *winograd) backward(dIn Map, dTaps []float32, dOut, in Map, s *Scratch) {
	block, stride := w.block()
	from, to := w.tilings(dOut, in, stride, s)
	inputs, dResults := s.buffers[0].Floats(planes*stride), s.buffers[1].Floats(planes*stride)
	size := in.Depth * dOut.Depth
	dSpread := s.buffers[2].Floats(planes * size)
	accumulate := kernel.Mul
	for first := 0; first < to.count(); first += block {
		n := min(block, to.count()-first)
		to.each(first, n, dResults, to.OutputAdjoint)
		if dTaps != nil {
			from.Image = in.Data
			from.each(first, n, inputs, from.Input)
		}
		for p := range planes {
			input, dResult := kernel.Dense(inputs[p*stride:], n, in.Depth), kernel.Dense(dResults[p*stride:], n, dOut.Depth)
			if dTaps != nil {
				accumulate(kernel.Dense(dSpread[p*size:], w.In, dOut.Depth), input.Slice(0, 0, n, w.In).T(), dResult)
			}
			if dIn.Data != nil {
				kernel.Mul(input, dResult.Slice(0, 0, n, w.Out), kernel.Dense(w.spreadBack.data[p*w.Out*in.Depth:], w.Out, in.Depth))
			}
		}
		if dIn.Data != nil {
			from.Image = dIn.Data
			from.each(first, n, inputs, from.InputAdjoint)
		}
		accumulate = kernel.MulAdd
	}
	if dTaps != nil {
		kernel.Mul(kernel.Dense(dTaps, 9, size), w.transform.T(), kernel.Dense(dSpread, planes, size))
	}
}

// tilings covers out with tiles, and in with the tiles that those see.
func (w *winograd) tilings(out, in Map, stride int, s *Scratch) (from, to *tiling) {
	from, to = &s.tiles[0], &s.tiles[1]
	from.cover(in, out.Window, w.Pad, w.Dilation, stride)
	to.cover(out, out.Window, 0, w.Dilation, stride)
	return from, to
}

// tiling is the tiles of a map, image by image and row by row.
type tiling struct {
	kernel.Tile
	rows, cols [][kernel.TileIn]int
}

// cover places a tile of m at pad pixels above and left of each tile of a window of output.
func (t *tiling) cover(m Map, out Window, pad, dilation, stride int) {
	t.Image, t.Channels, t.Stride = m.Data, m.Depth, stride
	t.rows = t.rows[:0]
	for n := range m.N {
		t.rows = appendTiles(t.rows, out.H, dilation, out.Top-pad-m.Top, m.H, n*m.H, m.W*m.Depth)
	}
	t.cols = appendTiles(t.cols[:0], out.W, dilation, out.Left-pad-m.Left, m.W, 0, m.Depth)
}

// appendTiles adds the offsets of the tiles that cover length outputs along one axis. The first starts at pixel start
// of an image of size pixels, and pixel i has the offset (base+i)·step.
func appendTiles(tiles [][kernel.TileIn]int, length, dilation, start, size, base, step int) [][kernel.TileIn]int {
	for group := 0; group < length; group += kernel.TileOut * dilation {
		for first := group; first < min(group+dilation, length); first++ {
			var offsets [kernel.TileIn]int
			for k := range offsets {
				offsets[k] = kernel.Outside
				if i := start + first + k*dilation; 0 <= i && i < size {
					offsets[k] = (base + i) * step
				}
			}
			tiles = append(tiles, offsets)
		}
	}
	return tiles
}

func (t *tiling) count() int { return len(t.rows) * len(t.cols) }

// each calls transform for n tiles, with the place of each in a block.
func (t *tiling) each(first, n int, block []float32, transform func(planes []float32)) {
	row, col := first/len(t.cols), first%len(t.cols)
	for i := range n {
		t.Rows, t.Cols = &t.rows[row], &t.cols[col]
		transform(block[i*t.Channels:])
		if col++; col == len(t.cols) {
			row, col = row+1, 0
		}
	}
}
