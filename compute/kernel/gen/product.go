package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tileSignature is that of kernel.tileKernel.
const tileSignature = "func(a, b, c *float32, aRow, aCol, bRow, cRow, depth, tiles, add int)"

// products emits, for each width in registers, the tallest tile that fits and short ones for the rows left over.
func products() {
	for _, family := range []struct {
		set     set
		tallest []int
	}{{avx512, []int{12, 12, 8, 6}}, {avx2, []int{8, 6}}} {
		for i, tallest := range family.tallest {
			for _, rows := range []int{tallest, 4, 2, 1} {
				family.set.product(rows, i+1)
			}
		}
	}
}

// product emits the kernel for a column of tiles, each of rows × width registers of sums.
func (s set) product(rows, width int) {
	TEXT(fmt.Sprintf("tile%dx%d%s", rows, width*s.lanes, s.name), NOSPLIT, tileSignature)
	Pragma("noescape")
	top, c, tiles := argument("a"), argument("c"), argument("tiles")
	aRow, aCol, bRow := argument("aRow"), argument("aCol"), argument("bRow")
	aRow3 := GP64()
	LEAQ(Mem{Base: aRow, Index: aRow, Scale: 2}, aRow3)

	Label("tile")
	// One pointer reaches four rows of A.
	quads := make([]reg.GPVirtual, (rows+3)/4)
	for q := range quads {
		quads[q] = GP64()
		if q == 0 {
			MOVQ(top, quads[q])
		} else {
			LEAQ(Mem{Base: quads[q-1], Index: aRow, Scale: 4}, quads[q])
		}
	}
	a := func(row int) Mem {
		base := quads[row/4]
		return [4]Mem{{Base: base}, {Base: base, Index: aRow, Scale: 1}, {Base: base, Index: aRow, Scale: 2}, {Base: base, Index: aRow3, Scale: 1}}[row%4]
	}
	b, depth := argument("b"), argument("depth")
	sums := make([]reg.VecVirtual, rows*width)
	for i := range sums {
		sums[i] = s.zero()
	}

	Label("step")
	s.outerProduct(sums, width, a, Mem{Base: b})
	for _, q := range quads {
		ADDQ(aCol, q)
	}
	ADDQ(bRow, b)
	DECQ(depth)
	JNZ(LabelRef("step"))

	cRow := argument("cRow")
	overC := func(row reg.Register, do func(sum reg.VecVirtual, at Mem)) {
		for i, sum := range sums {
			do(sum, Mem{Base: row, Disp: i % width * s.bytes()})
			if i%width == width-1 {
				ADDQ(cRow, row)
			}
		}
	}
	CMPQ(argument("add"), Imm(0))
	JE(LabelRef("store"))
	old := GP64()
	MOVQ(c, old)
	overC(old, func(sum reg.VecVirtual, at Mem) { VADDPS(at, sum, sum) })
	Label("store")
	overC(c, func(sum reg.VecVirtual, at Mem) { VMOVUPS(sum, at) })

	down := GP64()
	IMUL3Q(Imm(uint64(rows)), aRow, down)
	ADDQ(down, top)
	DECQ(tiles)
	JNZ(LabelRef("tile"))
	VZEROUPPER()
	RET()
}

// outerProduct adds a column of A times a row of B to the sums.
func (s set) outerProduct(sums []reg.VecVirtual, width int, a func(row int) Mem, b Mem) {
	row := make([]reg.VecVirtual, width)
	for j := range row {
		row[j] = s.vector()
		VMOVUPS(b.Offset(j*s.bytes()), row[j])
	}
	for i := range len(sums) / width {
		if width == 1 && s.lanes == avx512.lanes {
			VFMADD231PS_BCST(a(i), row[0], sums[i])
			continue
		}
		factor := s.vector()
		VBROADCASTSS(a(i), factor)
		for j := range row {
			VFMADD231PS(row[j], factor, sums[i*width+j])
		}
	}
}

// peak emits a loop of multiply-adds that wait for nothing, to measure the processor by.
func (s set) peak() {
	const chains = 12
	TEXT("peak"+s.name, NOSPLIT, "func(rounds int)")
	rounds, factor := argument("rounds"), s.zero()
	sums := make([]reg.VecVirtual, chains)
	for i := range sums {
		sums[i] = s.zero()
	}
	Label("round")
	for _, sum := range sums {
		VFMADD231PS(factor, factor, sum)
	}
	DECQ(rounds)
	JNZ(LabelRef("round"))
	VZEROUPPER()
	RET()
}
