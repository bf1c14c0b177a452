package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// doubleBlock is kernel.doubleBlock, in bytes.
const doubleBlock = 8 * 32

// overBlocks loops over the registers of so many blocks of x and y.
func (s set) overBlocks(body func(i int, x, y Mem)) {
	x, y, blocks := argument("x"), argument("y"), argument("blocks")
	Label("block")
	for i := range doubleBlock / s.bytes() {
		body(i, Mem{Base: x, Disp: i * s.bytes()}, Mem{Base: y, Disp: i * s.bytes()})
	}
	ADDQ(U32(doubleBlock), x)
	ADDQ(U32(doubleBlock), y)
	DECQ(blocks)
	JNZ(LabelRef("block"))
}

// total returns a register whose first value is the sum of the four float64 values of v.
func total(v reg.VecVirtual) reg.VecVirtual {
	sum := XMM()
	VEXTRACTF128(Imm(1), v.AsY(), sum)
	VADDPD(v.AsX(), sum, sum)
	VHADDPD(sum, sum, sum)
	return sum
}

// doubles emits the inner product and the scaled sum of float64 vectors.
func (s set) doubles() {
	TEXT("dot"+s.name, NOSPLIT, "func(x, y *float64, blocks int) float64")
	Pragma("noescape")
	sums := vectors{s.zero(), s.zero(), s.zero(), s.zero()}
	s.overBlocks(func(i int, x, y Mem) { VFMADD231PD(y, s.load(x), sums[i%len(sums)]) })
	for _, sum := range sums[1:] {
		VADDPD(sum, sums[0], sums[0])
	}
	if s.lanes == avx512.lanes {
		VEXTRACTF64X4(Imm(1), sums[0], sums[1].AsY())
		VADDPD(sums[1].AsY(), sums[0].AsY(), sums[0].AsY())
	}
	Store(total(sums[0]), ReturnIndex(0))
	VZEROUPPER()
	RET()

	TEXT("addScaled"+s.name, NOSPLIT, "func(x, y *float64, blocks int, factor float64)")
	Pragma("noescape")
	factor := s.vector()
	VBROADCASTSD(Load(Param("factor"), XMM()), factor)
	s.overBlocks(func(_ int, x, y Mem) {
		v := s.load(x)
		VFMADD231PD(y, factor, v)
		VMOVUPD(v, x)
	})
	VZEROUPPER()
	RET()
}

// interpolate emits the kernel for kernel.Taps. A row of a window fills an AVX2 register, so it serves both sets.
func interpolate() {
	const down, across, size = 8, 40, 72 // the layout of a kernel.Tap
	TEXT("interpolateAVX2", NOSPLIT, "func(out, image *float64, taps *int, count, row, corners int, fill float64)")
	Pragma("noescape")
	out, image, tap, count := argument("out"), argument("image"), argument("taps"), argument("count")
	row, corners, fill := argument("row"), argument("corners"), Load(Param("fill"), XMM())

	Label("pixel")
	at := GP64()
	MOVQ(Mem{Base: tap}, at)
	VMOVSD(fill, Mem{Base: out})
	CMPQ(at, corners)
	JCC(LabelRef("next")) // Unsigned, so a negative corner is past the end too.
	LEAQ(Mem{Base: image, Index: at, Scale: 8}, at)
	sum, weight := avx2.zero(), YMM()
	for y := range 4 {
		VBROADCASTSD(Mem{Base: tap, Disp: down + 8*y}, weight)
		VFMADD231PD(Mem{Base: at}, weight, sum)
		ADDQ(row, at)
	}
	VMULPD(Mem{Base: tap, Disp: across}, sum, sum)
	VMOVSD(total(sum), Mem{Base: out})

	Label("next")
	ADDQ(Imm(size), tap)
	ADDQ(Imm(8), out)
	DECQ(count)
	JNZ(LabelRef("pixel"))
	VZEROUPPER()
	RET()
}
