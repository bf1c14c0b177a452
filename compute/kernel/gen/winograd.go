package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// side is the size of a transformed tile.
const side = 6

type vectors = []reg.VecVirtual

// algebra emits arithmetic on registers, leaving the operands as they are.
type algebra struct {
	set
	constants map[float32]reg.VecVirtual
}

func (a algebra) add(x, y reg.VecVirtual) reg.VecVirtual {
	r := a.vector()
	VADDPS(y, x, r)
	return r
}

func (a algebra) sub(x, y reg.VecVirtual) reg.VecVirtual {
	r := a.vector()
	VSUBPS(y, x, r)
	return r
}

// plus returns x + k·y.
func (a algebra) plus(x reg.VecVirtual, k float32, y reg.VecVirtual) reg.VecVirtual {
	r := a.vector()
	VMOVAPS(x, r)
	if k > 0 {
		VFMADD231PS(y, a.constants[k], r)
	} else {
		VFNMADD231PS(y, a.constants[-k], r)
	}
	return r
}

// input multiplies by Bᵀ.
func (a algebra) input(d vectors) vectors {
	even1, odd1 := a.plus(d[4], -4, d[2]), a.plus(d[3], -4, d[1])
	even2, odd2 := a.sub(d[4], d[2]), a.sub(d[3], d[1])
	return vectors{
		a.plus(even2, 4, a.sub(d[0], d[2])),
		a.add(even1, odd1), a.sub(even1, odd1),
		a.plus(even2, 2, odd2), a.plus(even2, -2, odd2),
		a.plus(a.sub(d[5], d[3]), -4, odd2),
	}
}

// inputAdjoint multiplies by B.
func (a algebra) inputAdjoint(v vectors) vectors {
	even1, odd1 := a.add(v[1], v[2]), a.sub(v[1], v[2])
	even2 := a.add(a.add(v[3], v[4]), v[0])
	odd2 := a.plus(a.sub(v[3], v[4]), -2, v[5])
	first, twice := a.vector(), a.add(odd2, odd2)
	VMULPS(v[0], a.constants[4], first)
	return vectors{
		first,
		a.sub(a.plus(a.zero(), -4, odd1), twice),
		a.sub(a.plus(a.zero(), -4, a.add(even1, v[0])), even2),
		a.add(a.sub(odd1, v[5]), twice),
		a.add(even1, even2),
		v[5],
	}
}

// output multiplies by Aᵀ.
func (a algebra) output(m vectors) vectors {
	even1, odd1 := a.add(m[1], m[2]), a.sub(m[1], m[2])
	even2, odd2 := a.add(m[3], m[4]), a.sub(m[3], m[4])
	return vectors{a.add(a.add(m[0], even1), even2), a.plus(odd1, 2, odd2), a.plus(even1, 4, even2), a.plus(a.add(odd1, m[5]), 8, odd2)}
}

// outputAdjoint multiplies by A.
func (a algebra) outputAdjoint(y vectors) vectors {
	even1, odd1 := a.add(y[0], y[2]), a.add(y[1], y[3])
	even2, odd2 := a.plus(y[0], 4, y[2]), a.plus(y[1], 4, y[3])
	return vectors{y[0], a.add(even1, odd1), a.sub(even1, odd1), a.plus(even2, 2, odd2), a.plus(even2, -2, odd2), y[3]}
}

// tilePass is the transform of one tile in progress. Its operands are those of kernel.winogradKernel.
type tilePass struct {
	algebra
	image, outside, planes, rows, cols, stride, width reg.Register
	shift                                             Mem
	middle                                            Mem // the tile between its two passes
}

// winograd emits the four transforms of F(4×4, 3×3). Each goes along the rows of a tile and down its columns.
func (s set) winograd(constants Mem) {
	s.tile("winogradInput", constants, func(p tilePass) { p.gather(side, p.input) })
	s.tile("winogradOutputAdjoint", constants, func(p tilePass) { p.gather(4, p.outputAdjoint) })
	s.tile("winogradOutput", constants, func(p tilePass) {
		floor := s.broadcast("floor")
		p.scatter(4, p.output, func(v reg.VecVirtual, _ Mem) {
			VADDPS(p.shift, v, v)
			VMAXPS(v, floor, v)
		})
	})
	s.tile("winogradInputAdjoint", constants, func(p tilePass) {
		p.scatter(side, p.inputAdjoint, func(v reg.VecVirtual, at Mem) { VADDPS(at, v, v) })
	})
}

var factors = []float32{2, 4, 8}

func winogradConstants() Mem {
	data := GLOBL("winogradFactors", RODATA|NOPTR)
	for i, k := range factors {
		DATA(4*i, F32(k))
	}
	return data
}

// tile emits the loop over channels round body.
func (s set) tile(name string, constants Mem, body func(tilePass)) {
	TEXT(name+s.name, 0, "func(image, outside, planes, shift *float32, rows, cols *[6]int, stride, width int, floor float32)")
	Pragma("noescape")
	p := tilePass{
		algebra: algebra{s, map[float32]reg.VecVirtual{}},
		image:   argument("image"), outside: argument("outside"), planes: argument("planes"),
		rows: argument("rows"), cols: argument("cols"), stride: argument("stride"), width: argument("width"),
		shift: Mem{Base: argument("shift")}, middle: Mem{Base: GP64()},
	}
	LEAQ(AllocLocal((side*side+1)*s.bytes()).Offset(s.bytes()-1), p.middle.Base)
	ANDQ(I8(-s.bytes()), p.middle.Base)
	for i, k := range factors {
		p.constants[k] = s.vector()
		VBROADCASTSS(constants.Offset(4*i), p.constants[k])
	}
	width := argument("width")

	Label("channels")
	body(p)
	for _, pointer := range []reg.Register{p.image, p.planes, p.shift.Base} {
		ADDQ(Imm(uint64(s.bytes())), pointer)
	}
	SUBQ(Imm(uint64(s.bytes())), width)
	JGT(LabelRef("channels"))
	VZEROUPPER()
	RET()
}

// gather transforms n×n pixels into the planes.
func (p tilePass) gather(n int, transform func(vectors) vectors) {
	p.overPixelRows(n, func(pixel, middle func(int) Mem) { p.store(transform(p.loads(n, pixel)), middle) })
	p.overPlaneColumns(func(plane, middle func(int) Mem) { p.store(transform(p.loads(n, middle)), plane) })
}

// scatter transforms the planes into n×n pixels, each of which goes through finish.
func (p tilePass) scatter(n int, transform func(vectors) vectors, finish func(reg.VecVirtual, Mem)) {
	p.overPlaneColumns(func(plane, middle func(int) Mem) { p.store(transform(p.loads(side, plane)), middle) })
	p.overPixelRows(n, func(pixel, middle func(int) Mem) {
		for j, v := range transform(p.loads(side, middle)) {
			at := pixel(j)
			finish(v, at)
			VMOVUPS(v, at)
		}
	})
}

// overPixelRows loops over n rows of the tile. A pixel with a negative offset is redirected to outside.
func (p tilePass) overPixelRows(n int, body func(pixel, middle func(j int) Mem)) {
	row, middle := GP64(), GP64()
	XORQ(row, row)
	MOVQ(p.middle.Base, middle)
	Label("row")
	body(func(j int) Mem {
		at := GP64()
		MOVQ(Mem{Base: p.rows, Index: row, Scale: 8}, at)
		ADDQ(Mem{Base: p.cols, Disp: 8 * j}, at)
		LEAQ(Mem{Base: p.image, Index: at, Scale: 4}, at)
		CMOVQMI(p.outside, at)
		PREFETCHT1(Mem{Base: at, Index: p.width, Scale: 4}) // for the next tile along
		return Mem{Base: at}
	}, func(j int) Mem { return Mem{Base: middle, Disp: j * p.bytes()} })
	ADDQ(U32(side*p.bytes()), middle)
	INCQ(row)
	CMPQ(row, Imm(uint64(n)))
	JLT(LabelRef("row"))
}

// overPlaneColumns loops over the columns of the transformed tile, whose planes lie column after column.
// The body asks for each plane of its column once, in order.
func (p tilePass) overPlaneColumns(body func(plane, middle func(i int) Mem)) {
	column, plane := GP64(), GP64()
	XORQ(column, column)
	MOVQ(p.planes, plane)
	SUBQ(p.stride, plane)
	Label("column")
	body(func(int) Mem {
		ADDQ(p.stride, plane)
		return Mem{Base: plane}
	}, func(i int) Mem { return Mem{Base: p.middle.Base, Index: column, Scale: 1, Disp: i * side * p.bytes()} })
	ADDQ(Imm(uint64(p.bytes())), column)
	CMPQ(column, U32(side*p.bytes()))
	JLT(LabelRef("column"))
}

func (p tilePass) loads(n int, at func(int) Mem) vectors {
	values := make(vectors, n)
	for i := range values {
		values[i] = p.load(at(i))
	}
	return values
}

func (p tilePass) store(values vectors, at func(int) Mem) {
	for i, v := range values {
		VMOVUPS(v, at(i))
	}
}
