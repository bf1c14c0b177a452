package conv

import "clutterlab/compute/kernel"

// direct follows the definition. The inputs that a row of outputs sees through a row of taps already form a matrix,
// with rows that overlap in memory, so nothing is unfolded.
type direct struct{ *Filter }

func (direct) load() {}

func (d direct) forward(out, in Map, s *Scratch) {
	for n := range out.N {
		image := padded(in.Image(n), d.Needs(out.Window), &s.buffers[0])
		for y := out.Top; y < out.Top+out.H; y++ {
			row := kernel.Dense(out.From(n, y, out.Left)[:out.W*out.Depth], out.W, out.Depth)
			multiply := kernel.Mul
			for tap := 0; tap < d.Height*d.Width; tap += d.run() {
				multiply(row, d.seen(image, out, y, tap, d.run()), d.matrix(d.taps, tap))
				multiply = kernel.MulAdd
			}
			d.Finish.Apply(row.Data, row.Data)
		}
	}
}

func (d direct) backward(dIn Map, dTaps []float32, dOut, in Map, s *Scratch) {
	clear(dTaps)
	window := d.Needs(dOut.Window)
	for n := range dOut.N {
		row := func(y int) kernel.Matrix { return kernel.Dense(dOut.From(n, y, dOut.Left), dOut.W, dOut.Depth) }
		if dTaps != nil {
			image := padded(in.Image(n), window, &s.buffers[0])
			for y := dOut.Top; y < dOut.Top+dOut.H; y++ {
				for tap := 0; tap < d.Height*d.Width; tap += d.run() {
					kernel.MulAdd(d.matrix(dTaps, tap), d.seen(image, dOut, y, tap, d.run()).T(), row(y))
				}
			}
		}
		if dIn.Data != nil {
			image := padded(dIn.Image(n), window, &s.buffers[0])
			for y := dOut.Top; y < dOut.Top+dOut.H; y++ {
				for tap := range d.Height * d.Width { // One at a time, since the rows of a result may not overlap.
					flipped := kernel.Dense(d.flipped[tap*d.Out*d.depth:], d.Out, d.depth)
					kernel.MulAdd(d.seen(image, dOut, y, tap, 1), row(y).Slice(0, 0, dOut.W, d.Out), flipped)
				}
			}
			if image.Window != dIn.Window {
				dIn.Image(n).CopyFrom(image)
			}
		}
	}
}

// run returns how many successive taps see pixels that are next to each other.
func (d direct) run() int {
	if d.Dilation == 1 {
		return d.Width
	}
	return 1
}

// seen returns what row y of out sees of an image through count taps: a row for each output.
func (d direct) seen(image, out Map, y, tap, count int) kernel.Matrix {
	top := y*d.Stride - d.Pad + tap/d.Width*d.Dilation
	left := out.Left*d.Stride - d.Pad + tap%d.Width*d.Dilation
	return kernel.Strided(image.From(0, top, left), out.W, count*d.depth, d.Stride*d.depth)
}

// matrix returns a run of taps, or of their gradients, with a column for each filter.
func (d direct) matrix(taps []float32, tap int) kernel.Matrix {
	cols := kernel.Pad(d.Out)
	return kernel.Dense(taps[tap*d.depth*cols:], d.run()*d.depth, cols)
}
