package kernel

import "gonum.org/v1/gonum/floats"

// doubleBlock is how many values the kernels on float64 vectors take at once.
const doubleBlock = 32

// doubleSet is the kernels that work in float64, for the steps of the GLRT that float32 would spoil.
type doubleSet struct {
	dot         func(x, y *float64, blocks int) float64
	addScaled   func(x, y *float64, blocks int, factor float64)
	interpolate func(out, image *float64, taps *int, count, row, corners int, fill float64)
}

// vectorised returns how many of the first values of x and y the instruction set has a kernel for.
func vectorised(x, y []float64) int {
	if len(x) != len(y) {
		panic(badShapes)
	}
	if doubleKernels[active] == nil {
		return 0
	}
	return len(x) / doubleBlock * doubleBlock
}

// Dot returns the inner product of x and y.
func Dot(x, y []float64) float64 {
	n := vectorised(x, y)
	sum := floats.Dot(x[n:], y[n:])
	if n > 0 {
		sum += doubleKernels[active].dot(&x[0], &y[0], n/doubleBlock)
	}
	return sum
}

// AddScaled adds factor·y to x.
func AddScaled(x []float64, factor float64, y []float64) {
	n := vectorised(x, y)
	floats.AddScaled(x[n:], factor, y[n:])
	if n > 0 {
		doubleKernels[active].addScaled(&x[0], &y[0], n/doubleBlock, factor)
	}
}

// Tap is a 4×4 window of an image, with a weight for each of its rows and columns.
type Tap struct {
	Corner       int // the index of its top left pixel
	Down, Across [4]float64
}

// Interpolate sets each value of out to the weighted sum of a tap of an image, whose rows are width long,
// or to fill if the tap starts before the image or ends after it.
func Interpolate(out []float64, taps []Tap, image []float64, width int, fill float64) {
	corners := len(image) - 3*width - 3
	if len(out) != len(taps) || width < 4 || corners < 1 {
		panic(badShapes)
	}
	if kernels := doubleKernels[active]; kernels != nil && len(taps) > 0 {
		kernels.interpolate(&out[0], &image[0], &taps[0].Corner, len(taps), 8*width, corners, fill)
		return
	}
	for i := range taps {
		t := &taps[i]
		if t.Corner < 0 || t.Corner >= corners {
			out[i] = fill
			continue
		}
		row := func(y int) float64 {
			v := image[t.Corner+y*width:][:4]
			return (v[0]*t.Across[0] + v[1]*t.Across[1]) + (v[2]*t.Across[2] + v[3]*t.Across[3])
		}
		out[i] = (row(0)*t.Down[0] + row(1)*t.Down[1]) + (row(2)*t.Down[2] + row(3)*t.Down[3])
	}
}
