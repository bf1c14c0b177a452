package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rampPass is a pass over pixels in progress. Its operands are those of kernel.rampKernel.
type rampPass struct {
	set
	dst, g, x, scale, shift, u, v Mem
	floor                         reg.VecVirtual
}

// ramps emits the passes of kernel.Ramp.
func (s set) ramps() {
	s.ramp("rampApply", func(p rampPass, x reg.VecVirtual) {
		y := p.line(x)
		VMAXPS(y, p.floor, y) // In this order a NaN survives.
		VMOVUPS(y, p.dst)
	})
	s.ramp("rampSums", func(p rampPass, x reg.VecVirtual) {
		g := p.gated(x)
		VSUBPS(p.dst, x, x)
		VFMADD213PS(p.v, g, x)
		VMOVUPS(x, p.v)
		VADDPS(p.u, g, g)
		VMOVUPS(g, p.u)
	})
	s.ramp("rampBack", func(p rampPass, x reg.VecVirtual) {
		g, y := p.gated(x), s.load(p.v)
		VFMADD231PS(p.u, x, y)
		VFMADD231PS(p.scale, g, y)
		VMOVUPS(y, p.dst)
	})
}

// ramp emits the loops over pixels and channels round body.
func (s set) ramp(name string, body func(p rampPass, x reg.VecVirtual)) {
	TEXT(name+s.name, NOSPLIT, "func(dst, grad, x, scale, shift, u, v *float32, pixels, width, dstStep int, floor float32)")
	Pragma("noescape")
	channel := GP64()
	at := func(name string) Mem { return Mem{Base: argument(name), Index: channel, Scale: 1} }
	p := rampPass{s, at("dst"), at("grad"), at("x"), at("scale"), at("shift"), at("u"), at("v"), s.broadcast("floor")}
	pixels, width, dstStep := argument("pixels"), argument("width"), argument("dstStep")

	Label("pixel")
	XORQ(channel, channel)
	Label("channels")
	body(p, s.load(p.x))
	ADDQ(Imm(uint64(s.bytes())), channel)
	CMPQ(channel, width)
	JLT(LabelRef("channels"))
	ADDQ(dstStep, p.dst.Base)
	ADDQ(width, p.g.Base)
	ADDQ(width, p.x.Base)
	DECQ(pixels)
	JNZ(LabelRef("pixel"))
	VZEROUPPER()
	RET()
}

// line returns scale·x + shift.
func (p rampPass) line(x reg.VecVirtual) reg.VecVirtual {
	y := p.load(p.shift)
	VFMADD231PS(p.scale, x, y)
	return y
}

// gated returns g where the line is above the floor, and zero elsewhere.
func (p rampPass) gated(x reg.VecVirtual) reg.VecVirtual {
	const notLessOrEqual = 6
	y := p.line(x)
	if p.lanes == avx512.lanes {
		open := K()
		VCMPPS(Imm(notLessOrEqual), p.floor, y, open)
		VMOVUPS_Z(p.g, open, y)
	} else {
		VCMPPS(Imm(notLessOrEqual), p.floor, y, y)
		VANDPS(p.g, y, y)
	}
	return y
}
