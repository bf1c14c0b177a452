package export

import (
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"clutterlab/model/figure"
)

const (
	sampleWidth = 20
	rowHeight   = 12.5
	mostRows    = 7
)

// legend names the series, down one column and then the next.
type legend struct {
	series      []figure.Series
	names       []line
	rows        int
	columnWidth vg.Length
	box         vg.Rectangle
	boxed       bool
}

// placeLegend finds a place in the frame that no data touch. If there is none, it takes room from below the frame.
func placeLegend(fr *frame, f figure.Figure) legend {
	l := legend{series: slices.DeleteFunc(slices.Clone(f.Series), func(s figure.Series) bool { return s.Name == "" })}
	if len(l.series) == 0 {
		return l
	}
	const room = pageWidth - 2*margin
	columnsNeeded := (len(l.series) + mostRows - 1) / mostRows
	for _, s := range l.series {
		name := typeset(s.Name, smallSize, room/vg.Length(min(columnsNeeded, 4))-sampleWidth-3*gap)
		l.names, l.columnWidth = append(l.names, name), max(l.columnWidth, sampleWidth+3*gap+name.width())
	}
	l.rows = len(l.series)
	if f.Heat == nil {
		if l.box, l.boxed = clearing(*fr, shapesOf(*fr, f.Series), pt(l.columnWidth, vg.Length(l.rows)*rowHeight+gap)); l.boxed {
			return l
		}
	}
	columns := max(1, int(room/l.columnWidth+1e-6))
	if most := columns * mostRows; len(l.series) > most {
		rest := fmt.Sprintf("and %d more", len(l.series)-most+1)
		l.series, l.names = l.series[:most-1], append(l.names[:most-1], typeset(rest, smallSize, room))
	}
	l.rows = (len(l.names) + columns - 1) / columns
	size := pt(vg.Length((len(l.names)+l.rows-1)/l.rows)*l.columnWidth, vg.Length(l.rows)*rowHeight+gap)
	l.box.Min = pt((pageWidth-size.X)/2, gap)
	l.box.Max = l.box.Min.Add(size)
	fr.Min.Y += size.Y
	return l
}

// clearing returns a box of a size, in a corner of the frame or at the middle of a side, that is clear of all shapes.
func clearing(fr frame, all []shapes, size vg.Point) (box vg.Rectangle, found bool) {
	spare, around := fr.Size().Sub(size).Sub(pt(2*gap, 2*gap)), pt(3, 3)
	if spare.X < 0 || spare.Y < 0 {
		return box, false
	}
	for _, share := range []vg.Point{pt(1, 0), pt(1, 1), pt(0, 1), pt(0, 0), pt(1, 0.5), pt(0, 0.5), pt(0.5, 1), pt(0.5, 0)} {
		box.Min = fr.Min.Add(pt(gap+share.X*spare.X, gap+share.Y*spare.Y))
		box.Max = box.Min.Add(size)
		wider := vg.Rectangle{Min: box.Min.Sub(around), Max: box.Max.Add(around)}
		if !slices.ContainsFunc(all, func(sh shapes) bool { return sh.touches(wider) }) {
			return box, true
		}
	}
	return box, false
}

func (sh shapes) touches(box vg.Rectangle) bool {
	return len((&draw.Canvas{Rectangle: box}).ClipLinesXY(slices.Concat(sh.curves, sh.intervals)...)) > 0 ||
		slices.ContainsFunc(sh.markers, func(p vg.Point) bool { return holds(box, p) }) ||
		slices.ContainsFunc(sh.bars, func(bar vg.Rectangle) bool {
			return max(bar.Min.X, bar.Max.X) >= box.Min.X && min(bar.Min.X, bar.Max.X) <= box.Max.X && bar.Max.Y >= box.Min.Y
		})
}

func (l legend) draw(s surface) {
	if l.boxed {
		fill(s, color.White, l.box.Path())
		pen{colour: rgb(0xc0c0c0), width: 0.5}.stroke(s, l.box.Path())
	}
	for i, name := range l.names {
		left := pt(l.box.Min.X+gap+vg.Length(i/l.rows)*l.columnWidth, l.box.Max.Y-gap/2.0-(vg.Length(i%l.rows)+0.5)*rowHeight)
		if i < len(l.series) {
			sample(l.series[i].Mark, left).draw(s, l.series[i])
		}
		name.draw(s, left.Add(pt(sampleWidth+gap, 0)), leftAligned)
	}
}

func sample(mark figure.Mark, left vg.Point) shapes {
	right := left.Add(pt(sampleWidth, 0))
	switch mark {
	case figure.Dots:
		return shapes{markers: []vg.Point{left.Add(right).Scale(0.5)}}
	case figure.Bars:
		return shapes{bars: []vg.Rectangle{{Min: left.Sub(pt(0, 3)), Max: right.Add(pt(0, 3))}}}
	default:
		return shapes{curves: [][]vg.Point{{left, right}}}
	}
}
