package grid

import "math"

// Resample returns a window of g as h×w pixels. It interpolates linearly, averages where it shrinks, and repeats
// the edge pixels where the window leaves g. A spread of 1 copies a window of whole pixels exactly; a larger
// spread blurs, by a triangle that reaches so many pixels.
func (g Grid) Resample(window Box, h, w int, spread float64) Grid {
	rows, columns := tents(window.Top, window.Bottom, h, g.H, spread), tents(window.Left, window.Right, w, g.W, spread)
	last := columns[w-1]
	left := columns[0][0].at
	out, line := New(h, w), make([]float64, last[len(last)-1].at+1-left)
	for y, row := range rows {
		clear(line)
		for _, t := range row {
			for x, v := range g.Row(t.at)[left:][:len(line)] {
				line[x] += t.weight * v
			}
		}
		for x, column := range columns {
			for _, t := range column {
				out.Data[y*w+x] += t.weight * line[t.at-left]
			}
		}
	}
	return out
}

type tap struct {
	at     int
	weight float64
}

// tents returns the weights that make each of n pixels between two points on an axis of so many.
func tents(from, to float64, n, size int, spread float64) [][]tap {
	step := (to - from) / float64(n)
	reach := spread * max(step, 1)
	all := make([][]tap, n)
	for i := range all {
		centre, sum := from+(float64(i)+0.5)*step-0.5, 0.0
		all[i] = make([]tap, 0, int(2*reach)+1)
		for j := math.Floor(centre-reach) + 1; j < centre+reach; j++ {
			weight := 1 - math.Abs(j-centre)/reach
			all[i], sum = append(all[i], tap{min(max(int(j), 0), size-1), weight}), sum+weight
		}
		for k := range all[i] {
			all[i][k].weight /= sum
		}
	}
	return all
}

// Centred returns g in the middle of h×w pixels, cut or extended with zeros.
func (g Grid) Centred(h, w int) Grid { return g.Crop((g.H-h)/2, (g.W-w)/2, h, w) }
