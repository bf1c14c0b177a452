// Package number reads, rounds and prints numbers the same way on every screen and in every command.
package number

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Parse reads a finite number. Its error reads on from the name of what was being set.
func Parse(text string) (float64, error) {
	v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case err != nil && strings.Contains(text, ","):
		return 0, errors.New("must be a number with a decimal point, not a comma")
	case err != nil || math.IsNaN(v) || math.IsInf(v, 0):
		return 0, errors.New("must be a number")
	}
	return v, nil
}

// Exact returns the shortest text that reads back as v.
func Exact(v float64) string {
	switch size := math.Abs(v); {
	case size == 0:
		return "0"
	case size < 1e-4 || size >= 1e15:
		return scientific(v, -1)
	default:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
}

// Short returns a measured value to four significant digits, at a steady width: 3.000, 12.50, 1.2e-5.
func Short(v float64) string {
	size := math.Abs(Round(v, 4))
	switch {
	case size == 0:
		return "0"
	case size >= 1e-3 && size < 1e5:
		return strconv.FormatFloat(v, 'f', min(max(3-int(math.Floor(math.Log10(size))), 0), 4), 64)
	default:
		return scientific(v, 1)
	}
}

// Probability returns p in about six characters, without rounding a small rate to 0: 0.0668, 3.2e-7.
func Probability(p float64) string {
	switch {
	case p == 0:
		return "0"
	case p < 1e-3:
		return scientific(p, 1)
	default:
		return strconv.FormatFloat(p, 'f', 4, 64)
	}
}

// Count returns n with its thousands set off: 20,000.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

var tidyExponent = strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e")

func scientific(v float64, decimals int) string {
	return tidyExponent.Replace(strconv.FormatFloat(v, 'e', decimals, 64))
}

// Round returns v to so many significant digits.
func Round(v float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64) // Its own output always parses.
	return rounded
}

// StepFrom returns the multiple of step that lies so many steps above v, or below it.
func StepFrom(v, step float64, steps int) float64 {
	from := math.Floor(v/step + 1e-6)
	if steps < 0 {
		from = math.Ceil(v/step - 1e-6)
	}
	return Round((from+float64(steps))*step, 12)
}

// RoundStep returns the largest of 1, 2 and 5 times a power of ten that is no more than a positive size.
func RoundStep(size float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(size))))
	for _, factor := range []float64{5, 2} {
		if factor*unit <= size {
			return Round(factor*unit, 1)
		}
	}
	return unit
}
