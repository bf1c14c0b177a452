package conv

import "clutterlab/compute/kernel"

// direct follows the definition. The inputs that a row of outputs sees through a row of taps already form a matrix,
// with rows that overlap in memory, so nothing is unfolded.
type direct struct{ *Filter }

func (direct) load() {}

func (d direct) forward(out, in Map, s *Scratch) {
	for n := range out.N {
		result := out.Image(n)
		clear(result.Data)
		d.overRuns(padded(in.Image(n), d.Needs(out.Window), &s.buffers[0]), result, d.run(), func(tap int, seen, row kernel.Matrix) {
			kernel.MulAdd(row, seen, d.matrix(d.taps, tap))
		})
		d.Finish.Apply(result.Data, result.Data)
	}
}

func (d direct) backward(dIn Map, dTaps []float32, dOut, in Map, s *Scratch) {
	clear(dTaps)
	window := d.Needs(dOut.Window)
	for n := range dOut.N {
		if dTaps != nil {
			d.overRuns(padded(in.Image(n), window, &s.buffers[0]), dOut.Image(n), d.run(), func(tap int, seen, row kernel.Matrix) {
				kernel.MulAdd(d.matrix(dTaps, tap), seen.T(), row)
			})
		}
		if dIn.Data != nil {
			image := padded(dIn.Image(n), window, &s.buffers[0])
			// One tap at a time, since the rows of a result may not overlap.
			d.overRuns(image, dOut.Image(n), 1, func(tap int, seen, row kernel.Matrix) {
				row.Cols = d.Out
				kernel.MulAdd(seen, row, kernel.Dense(d.flipped[tap*d.Out*d.depth:], d.Out, d.depth))
			})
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

// overRuns visits each row of out with what it sees of an image through each run of taps.
// Both matrices have a row for each output.
func (d direct) overRuns(image, out Map, run int, visit func(tap int, seen, row kernel.Matrix)) {
	window := d.Needs(out.Window)
	for y := range out.H {
		row := kernel.Dense(out.From(0, out.Top+y, out.Left), out.W, out.Depth)
		for i := range d.Height {
			pixels := image.From(0, window.Top+y*d.Stride+i*d.Dilation, window.Left)
			for j := 0; j < d.Width; j += run {
				visit(i*d.Width+j, kernel.Strided(pixels[j*d.Dilation*d.depth:], out.W, run*d.depth, d.Stride*d.depth), row)
			}
		}
	}
}

// matrix returns a run of taps, or of their gradients, with a column for each filter.
func (d direct) matrix(taps []float32, tap int) kernel.Matrix {
	cols := kernel.Pad(d.Out)
	return kernel.Dense(taps[tap*d.depth*cols:], d.run()*d.depth, cols)
}
