package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// match emits the kernel that scores one register of candidates, and their twins, in every row.
func (s set) match() {
	TEXT("match"+s.name, NOSPLIT, "func(scores, peaks, bias, x, y, gain *float32, rows, squares, term, odd, twin, scoresRow, xRow, yRow int)")
	Pragma("noescape")
	scores, peaks, xRow, yRow := argument("scores"), argument("peaks"), argument("x"), argument("y")
	rows, term, odd, twin := argument("rows"), argument("term"), argument("odd"), argument("twin")
	both := func(base, apart reg.Register) [2]Mem {
		return [2]Mem{{Base: base}, {Base: base, Index: apart, Scale: 1}}
	}
	pair := func() [2]reg.VecVirtual { return [2]reg.VecVirtual{s.vector(), s.vector()} }
	bias, gain, peak := s.vector(), s.vector(), pair()
	VMOVUPS(Mem{Base: argument("bias")}, bias)
	VBROADCASTSS(Mem{Base: argument("gain")}, gain)
	for i, at := range both(peaks, twin) {
		VMOVUPS(at, peak[i])
	}

	Label("row")
	x, y := GP64(), GP64()
	MOVQ(xRow, x)
	MOVQ(yRow, y)
	nextTerm := func() [2]reg.VecVirtual {
		parts, terms := pair(), pair()
		for i, part := range parts {
			VMOVUPS(both(x, odd)[i], part)
			VADDPS(both(y, odd)[i], part, part)
		}
		VADDPS(parts[1], parts[0], terms[0])
		VSUBPS(parts[1], parts[0], terms[1])
		ADDQ(term, x)
		ADDQ(term, y)
		return terms
	}
	sums := nextTerm()
	for _, sum := range sums {
		VFMADD213PS(bias, gain, sum)
	}
	squares := argument("squares")
	TESTQ(squares, squares)
	JZ(LabelRef("store"))

	Label("square")
	for i, t := range nextTerm() {
		VFMADD231PS(t, t, sums[i])
	}
	DECQ(squares)
	JNZ(LabelRef("square"))

	Label("store")
	for i, at := range both(scores, twin) {
		VMOVUPS(sums[i], at)
		VMAXPS(sums[i], peak[i], peak[i])
	}
	ADDQ(argument("scoresRow"), scores)
	ADDQ(argument("xRow"), xRow)
	ADDQ(argument("yRow"), yRow)
	DECQ(rows)
	JNZ(LabelRef("row"))
	for i, at := range both(peaks, twin) {
		VMOVUPS(peak[i], at)
	}
	VZEROUPPER()
	RET()
}
