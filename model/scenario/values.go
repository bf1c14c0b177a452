package scenario

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"clutterlab/model/number"
)

// The types here are the values that are more than a number or a word. Each prints as it is typed.

// Level is a pixel deviation. Zero is "auto": as measured, or 1 for a parametric model.
type Level float64

const auto = "auto"

// Background is the level that is taken off a target's images: that of their border, or a number.
type Background struct {
	Border bool
	Level  float64
}

func (b Background) String() string {
	if b.Border {
		return "border"
	}
	return number.Exact(b.Level)
}

func parseBackground(text string) (Background, error) {
	if strings.EqualFold(text, "border") {
		return Background{Border: true}, nil
	}
	level, err := number.Parse(text)
	if err != nil {
		return Background{}, errors.New(`must be "border" or a number`)
	}
	return Background{Level: level}, nil
}

// TruePose is where the target is: at one pose, or at any searched angle.
type TruePose struct {
	Random  bool
	Degrees float64
	DY, DX  int
}

func (p TruePose) String() string {
	if p.Random {
		return "random"
	}
	return fmt.Sprintf("[%s, %d, %d]", number.Exact(p.Degrees), p.DY, p.DX)
}

func parseTruePose(text string) (TruePose, error) {
	if strings.EqualFold(text, "random") {
		return TruePose{Random: true}, nil
	}
	malformed := errors.New(`must be "random", or [degrees, dy, dx] with whole shifts`)
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("[](),; °", r) })
	if len(parts) != 1 && len(parts) != 3 {
		return TruePose{}, malformed
	}
	var numbers [3]float64
	for i, part := range parts {
		v, err := number.Parse(part)
		if err != nil || i > 0 && (v != math.Trunc(v) || math.Abs(v) > MaxSide) {
			return TruePose{}, malformed
		}
		numbers[i] = v
	}
	return TruePose{Degrees: numbers[0], DY: int(numbers[1]), DX: int(numbers[2])}, nil
}

// Size is that of the chip. The zero Size is "auto".
type Size struct {
	H, W int
}

// The limits on a stated chip size.
const (
	minSide = 8
	MaxSide = 1024
)

func (s Size) String() string {
	switch {
	case s == Size{}:
		return auto
	case s.H == s.W:
		return strconv.Itoa(s.H)
	default:
		return fmt.Sprintf("%dx%d", s.H, s.W)
	}
}

func parseSize(text string) (Size, error) {
	if strings.EqualFold(text, auto) {
		return Size{}, nil
	}
	sides := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("xX×[], ", r) })
	if n := len(sides); n == 1 || n == 2 {
		h, _ := strconv.Atoi(sides[0]) // Zero, and so refused, if it is no number.
		w, _ := strconv.Atoi(sides[n-1])
		if min(h, w) >= minSide && max(h, w) <= MaxSide {
			return Size{h, w}, nil
		}
	}
	return Size{}, fmt.Errorf(`must be "auto", a side or HEIGHTxWIDTH, from %d to %d pixels`, minSide, MaxSide)
}
