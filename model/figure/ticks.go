package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Tick is a marked value on an axis, with a short ASCII label such as 0.5, 1e-6 or 0.999.
type Tick struct {
	Value float64
	Label string
}

// slack lets a tick stand on an end of the range that rounding has moved.
const slack = 1e-9

// Ticks returns at most `most` round values between low and high, ends included, in rising order and spread evenly
// on the scale. It returns none if an end is not finite on the scale.
func (s Scale) Ticks(low, high float64, most int) []Tick {
	low, high = min(low, high), max(low, high)
	if most < 1 || !Finite(s.Forward(high)-s.Forward(low)) {
		return nil
	}
	var values []float64
	switch s {
	case Log:
		values = logValues(low, high, most)
	case Normal:
		values = normalValues(low, high, most)
	}
	short := high < 10*low && (s == Log || 1-low < 10*(1-high)) // Then the scale is nearly linear.
	if len(values) == 0 || len(values) == 1 && most > 4 || len(values) < min(most, 3) && short {
		values = linearValues(low, high, most)
	}
	ticks := make([]Tick, len(values))
	for i, v := range values {
		ticks[i] = Tick{Value: v, Label: tickLabel(v)}
	}
	return ticks
}

// Finite reports whether v is neither infinite nor NaN.
func Finite(v float64) bool { return !math.IsInf(v, 0) && !math.IsNaN(v) }

// linearValues returns the multiples of the least step of 1, 2 or 5 times a power of ten that has few enough.
func linearValues(low, high float64, most int) []float64 {
	if high-low <= max(1e-12*math.Abs(high), 1e-300) {
		return []float64{low}
	}
	for exponent := int(math.Floor(math.Log10((high - low) / float64(most+1)))); ; exponent++ {
		for _, digit := range []float64{1, 2, 5} {
			step := decimal(digit, exponent)
			first, last := math.Ceil(low/step-slack), math.Floor(high/step+slack)
			if last-first >= float64(most) {
				continue
			}
			var values []float64
			for i := range int(last-first) + 1 {
				values = append(values, decimal((first+float64(i))*digit, exponent))
			}
			return values
		}
	}
}

// logValues returns 1, 2 and 5 in each decade if they fit, and otherwise every decade or every few.
func logValues(low, high float64, most int) []float64 {
	first, last := int(math.Floor(math.Log10(low))), int(math.Ceil(math.Log10(high)))
	every := func(stride int, digits ...float64) (values []float64) {
		for exponent := first; exponent <= last; exponent++ {
			for _, digit := range digits {
				if v := decimal(digit, exponent); exponent%stride == 0 && v >= low*(1-slack) && v <= high*(1+slack) {
					values = append(values, v)
				}
			}
		}
		return values
	}
	values := every(1, 1, 2, 5)
	for stride := 1; len(values) > most; stride++ {
		values = every(stride, 1)
	}
	return values
}

// normalValues offers probabilities, the roundest first, and keeps each that is not too near one already kept.
func normalValues(low, high float64, most int) []float64 {
	offered := []float64{0.5}
	offer := func(p float64) {
		offered = append(offered, p)
		if p >= 1e-6 { // Nearer to 1 the labels grow too long.
			offered = append(offered, math.Round((1-p)*1e6)/1e6)
		}
	}
	for exponent := -1; exponent >= int(math.Floor(math.Log10(low))) || exponent >= -6; exponent-- {
		offer(decimal(1, exponent))
	}
	for _, p := range []float64{0.3, 0.2, 0.05, 0.02, 0.4, 0.005, 0.002} {
		offer(p)
	}
	gap := (Normal.Forward(high) - Normal.Forward(low)) / float64(most)
	var values []float64
	for _, p := range offered {
		crowds := func(kept float64) bool { return math.Abs(Normal.Forward(kept)-Normal.Forward(p)) <= gap }
		if p >= low*(1-slack) && p <= high*(1+slack) && len(values) < most && !slices.ContainsFunc(values, crowds) {
			values = append(values, p)
		}
	}
	slices.SortFunc(values, cmp.Compare)
	return values
}

// decimal returns the number nearest to digits × 10^exponent, so that it prints as briefly as it is written.
func decimal(digits float64, exponent int) float64 {
	v, _ := strconv.ParseFloat(fmt.Sprintf("%.0fe%d", digits, exponent), 64) // Out of range gives ±Inf, as wanted.
	return v
}

// Scientific returns v with an exponent, as briefly as is exact: 1e-6, 2.5e3.
func Scientific(v float64) string {
	return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(v, 'e', -1, 64))
}

func tickLabel(v float64) string {
	size := math.Abs(v)
	if size == 0 {
		return "0"
	}
	plain, short := strconv.FormatFloat(v, 'f', -1, 64), Scientific(v)
	if size >= 1e-3 && size < 1e6 || len(plain) <= len(short) {
		return plain
	}
	return short
}
