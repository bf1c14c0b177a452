package canvas

import (
	"slices"

	"github.com/charmbracelet/x/ansi"
)

// AppendChanges appends what a terminal that shows old, from its top left, must be sent to show c.
func (c Canvas) AppendChanges(out []byte, old Canvas) []byte {
	if c.W != old.W || c.H != old.H || c.Look != old.Look {
		out, old = append(out, ansi.EraseEntireScreen...), New(c.W, c.H, c.Look)
	}
	for y := range c.H {
		row := c.row(y)
		for from, to := nextChange(row, old.row(y), 0); from < to; from, to = nextChange(row, old.row(y), to) {
			out = c.appendRow(append(out, ansi.CursorPosition(from+1, y+1)...), row[from:to])
			for _, trailing := range slices.Backward(row[from:to]) {
				if trailing != (cell{}) {
					break
				}
				out = append(out, ' ') // A row is rendered without them.
			}
		}
	}
	return out
}

// nextChange returns the first run of cells from x on that must be sent. It is empty if there is none.
func nextChange(row, old []cell, x int) (from, to int) {
	const bridged = 8 // So few equal cells cost less to send again than to jump over.
	for x < len(row) && row[x] == old[x] {
		x++
	}
	from, to = x, x
	for ; x < len(row) && x <= to+bridged; x++ {
		if row[x] != old[x] {
			to = x + 1
		}
	}
	// A terminal draws and erases both halves of a wide character together.
	splits := func(x int) bool { return 0 < x && x < len(row) && (row[x].glyph == covered || old[x].glyph == covered) }
	for from < to && splits(from) {
		from--
	}
	for from < to && splits(to) {
		to++
	}
	return from, to
}
