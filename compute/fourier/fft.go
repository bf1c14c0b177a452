package fourier

// fft is Stockham's FFT of one length, on many sequences at once. They are the columns of a row-major matrix, so
// the inner loops run along rows with one twiddle factor.
type fft struct {
	roots []complex128 // exp(−2πik/n)
}

func newFFT(n int) fft { return fft{Ramp(n, -1)} }

// columns returns the unscaled DFT of each column of x. The result is in x or in spare, which is as long,
// and the other is returned as free.
func (f fft) columns(x, spare []complex128) (result, free []complex128) {
	for n := len(f.roots); n > 1; x, spare = spare, x {
		// A pass cuts each sequence into radix parts, and mixes them into so many sequences that are as short.
		radix, run, stride := radixOf(n), len(x)/n, len(f.roots)/n
		n /= radix
		for i := range n {
			out, in := spare[i*radix*run:][:radix*run], x[i*run:]
			switch radix {
			case 4:
				mix4(out, in, n*run, f.roots[i*stride], f.roots[2*i*stride], f.roots[3*i*stride])
			case 2:
				mix2(out, in, n*run, f.roots[i*stride])
			default:
				f.mixOdd(out, in, n*run, radix, i*stride)
			}
		}
	}
	return x, spare
}

// radixOf returns 4 if that divides n, and otherwise its least prime factor.
func radixOf(n int) int {
	if n%4 == 0 {
		return 4
	}
	radix := 2
	for n%radix != 0 {
		radix++
	}
	return radix
}

// mix2 fills out with the DFT of two runs of in that start apart values apart, with a twiddle factor on the second.
func mix2(out, in []complex128, apart int, w complex128) {
	run := len(out) / 2
	a, b, y0, y1 := in[:run], in[apart:][:run], out[:run], out[run:][:run]
	for j := range a {
		y0[j], y1[j] = a[j]+b[j], (a[j]-b[j])*w
	}
}

// mix4 is mix2 for four runs.
func mix4(out, in []complex128, apart int, w1, w2, w3 complex128) {
	run := len(out) / 4
	a, b, c, d := in[:run], in[apart:][:run], in[2*apart:][:run], in[3*apart:][:run]
	y0, y1, y2, y3 := out[:run], out[run:][:run], out[2*run:][:run], out[3*run:][:run]
	if w1 == 1 {
		for j := range a {
			sum, difference, otherSum, turned := a[j]+c[j], a[j]-c[j], b[j]+d[j], timesI(d[j]-b[j])
			y0[j], y1[j], y2[j], y3[j] = sum+otherSum, difference+turned, sum-otherSum, difference-turned
		}
		return
	}
	for j := range a {
		sum, otherSum := a[j]+c[j], b[j]+d[j]
		y0[j], y2[j] = sum+otherSum, (sum-otherSum)*w2
		difference, turned := a[j]-c[j], timesI(d[j]-b[j])
		y1[j], y3[j] = (difference+turned)*w1, (difference-turned)*w3
	}
}

// mixOdd is mix2 for an odd number of runs, with the powers of roots[twiddle] as factors. Runs k and −k have the same
// cosines and opposite sines, so their sum and their difference take their places in in.
func (f fft) mixOdd(out, in []complex128, apart, radix, twiddle int) {
	run := len(out) / radix
	pair := func(x []complex128, k, apart int) (up, down []complex128) {
		return x[k*apart:][:run], x[(radix-k)*apart:][:run]
	}
	copy(out, in[:run])
	for k := 1; 2*k < radix; k++ {
		up, down := pair(in, k, apart)
		for j := range up {
			up[j], down[j] = up[j]+down[j], timesI(up[j]-down[j])
			out[j] += up[j]
		}
	}
	for m := 1; 2*m < radix; m++ {
		even, odd := pair(out, m, run)
		copy(even, in)
		clear(odd)
		for k := 1; 2*k < radix; k++ {
			sums, differences := pair(in, k, apart)
			root := f.roots[k*m%radix*(len(f.roots)/radix)]
			for j := range even {
				even[j] += scaled(sums[j], real(root))
				odd[j] += scaled(differences[j], imag(root))
			}
		}
		up, down := f.roots[m*twiddle], f.roots[(radix-m)*twiddle]
		for j := range even {
			even[j], odd[j] = (even[j]+odd[j])*up, (even[j]-odd[j])*down
		}
	}
}

func timesI(v complex128) complex128 { return complex(-imag(v), real(v)) }

func scaled(v complex128, factor float64) complex128 { return complex(real(v)*factor, imag(v)*factor) }
