package table

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// grouped matches a number with marks between its thousands.
var grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(?:(?:,\d{3})+(\.\d*)?|(?:\.\d{3})+(,\d*)?|(?:[ '’\x{a0}\x{202f}]\d{3})+([.,]\d*)?)$`)

// number reads a cell. Whether "1,200" and "1.200" are above a thousand is settled by the sheet's other numbers or,
// failing that, by its separator if the mark is the decimal one that goes with it.
func (s *sheet) number(cell string) (float64, error) {
	v, _, ambiguous, err := parseNumber(cell)
	if !ambiguous {
		return v, err
	}
	mark, usual := cell[len(cell)-4:len(cell)-3], "."
	if s.separator == ';' {
		usual = ","
	}
	whole := strings.Replace(cell, mark, "", 1)
	switch used := s.decimalMarks(); {
	case used == mark, len(used) != 1 && mark == usual:
		return v, nil
	case used == usual:
		v, _, _, err = parseNumber(whole)
		return v, err
	}
	return 0, fmt.Errorf("%q may be %s or %g: write %s, or add a 0 to its decimals", cell, whole, v, whole)
}

func (s *sheet) decimalMarks() string {
	if s.decimal == nil {
		s.decimal = new(string)
		for _, cells := range s.records() {
			for _, cell := range cells {
				if _, mark, ambiguous, err := parseNumber(cell); err == nil && !ambiguous && !strings.Contains(*s.decimal, mark) {
					*s.decimal += mark
				}
			}
		}
	}
	return *s.decimal
}

// parseNumber returns the value of a cell and its decimal mark, if any. The cell is ambiguous if that mark could
// as well stand between thousands.
func parseNumber(cell string) (v float64, mark string, ambiguous bool, err error) {
	plain := strings.Replace(cell, "−", "-", 1)
	if last := strings.LastIndexAny(plain, ".,"); last >= 0 {
		mark = plain[last : last+1]
	}
	v, err = strconv.ParseFloat(strings.Replace(plain, ",", ".", 1), 64)
	if err == nil && !strings.ContainsAny(plain, "_xX") { // Go's own spellings are no one else's.
		digits := strings.TrimLeft(plain, "+-")
		at := len(digits) - 4
		return v, mark, 1 <= at && at <= 3 && digits[at:at+1] == mark && digits[0] != '0' && !strings.ContainsAny(digits, "eE"), nil
	}
	if match := grouped.FindStringSubmatch(plain); match != nil {
		fraction := match[1] + match[2] + match[3]
		whole := strings.Map(func(r rune) rune {
			if r == '-' || '0' <= r && r <= '9' {
				return r
			}
			return -1
		}, strings.TrimSuffix(plain, fraction))
		v, err = strconv.ParseFloat(whole+strings.Replace(fraction, ",", ".", 1), 64)
		return v, fraction[:min(1, len(fraction))], false, err
	}
	if cell == "" {
		return 0, "", false, errors.New("the cell is empty")
	}
	return 0, "", false, fmt.Errorf("%.40q is not a number", cell)
}

// ParseNumber reads a number that cannot have thousands marked, with a decimal point or comma.
func ParseNumber(text string) (float64, error) {
	v, _, _, err := parseNumber(strings.TrimSpace(text))
	return v, err
}
