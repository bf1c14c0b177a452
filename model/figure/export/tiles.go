package export

import (
	"image/color"

	"gonum.org/v1/plot/vg"

	"clutterlab/model/figure"
)

// drawTiles fills the page with pictures of one shape, in as many columns as make them largest.
func drawTiles(s surface, tiles []figure.Tile) {
	const captionHeight = smallSize + 3*gap
	h, w := vg.Length(tiles[0].Image.H), vg.Length(tiles[0].Image.W)
	var pixel vg.Length
	var columns, rows int
	for across := 1; across <= len(tiles); across++ {
		down := (len(tiles) + across - 1) / across
		size := min(((pageWidth-2*margin)/vg.Length(across)-gap)/w, ((pageHeight-2*margin)/vg.Length(down)-captionHeight)/h)
		if across == 1 || size > pixel {
			pixel, columns, rows = size, across, down
		}
	}
	cell := pt(w*pixel+gap, h*pixel+captionHeight)
	topLeft := pt((pageWidth-vg.Length(columns)*cell.X+gap)/2, (pageHeight+vg.Length(rows)*cell.Y)/2)
	for i, tile := range tiles {
		corner := topLeft.Add(pt(vg.Length(i%columns)*cell.X, -vg.Length(i/columns)*cell.Y))
		far, levels := corner.Add(pt(w*pixel, -h*pixel)), figure.Axis{Min: tile.Low, Max: tile.High}.Fit(tile.Image.Data)
		for j, v := range tile.Image.Data {
			at := corner.Add(pt(vg.Length(j%tile.Image.W)*pixel, -vg.Length(j/tile.Image.W)*pixel))
			grey := color.Gray{Y: uint8(255 * min(max(levels.Share(v), 0), 1))}
			fill(s, grey, vg.Rectangle{Min: at, Max: pt(min(at.X+pixel+seam, far.X), max(at.Y-pixel-seam, far.Y))}.Path())
		}
		typeset(tile.Caption, smallSize, cell.X).draw(s, pt((corner.X+far.X)/2, far.Y-gap-smallSize/2), centred)
	}
}
