package files

import (
	"strconv"
	"strings"
	"unicode"
)

// Printable returns users' text with every control character, direction override and invalid byte replaced by '?',
// so that it can be shown on a terminal or in a figure.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) || r == unicode.ReplacementChar {
			return '?'
		}
		return r
	}, text)
}

// Cell returns users' text for a CSV cell, behind an apostrophe if a spreadsheet would take it for a formula.
func Cell(text string) string {
	text = Printable(text)
	if _, err := strconv.ParseFloat(text, 64); err != nil && strings.IndexAny(text, "=+-@") == 0 {
		return "'" + text
	}
	return text
}
