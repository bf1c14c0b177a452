// Gen writes the assembly of package kernel. Run it by "go generate ./compute/kernel".
package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// set is an x86 instruction set. Each kernel is written once, in terms of it.
type set struct {
	name   string
	lanes  int // float32 values in a register
	vector func() reg.VecVirtual
}

var (
	avx512 = set{"AVX512", 16, ZMM}
	avx2   = set{"AVX2", 8, YMM}
)

// bytes is the size of a register.
func (s set) bytes() int { return 4 * s.lanes }

// zero returns a new register of zeros.
func (s set) zero() reg.VecVirtual {
	v := s.vector()
	if s.lanes == avx512.lanes {
		VPXORD(v, v, v) // VXORPS would need AVX-512DQ.
	} else {
		VXORPS(v, v, v)
	}
	return v
}

// load returns a new register of the values at an address.
func (s set) load(at operand.Mem) reg.VecVirtual {
	v := s.vector()
	VMOVUPS(at, v)
	return v
}

// broadcast returns a new register with a float32 argument in every lane.
func (s set) broadcast(name string) reg.VecVirtual {
	v := s.vector()
	VBROADCASTSS(Load(Param(name), XMM()), v)
	return v
}

// argument loads an integer or a pointer.
func argument(name string) reg.Register { return Load(Param(name), GP64()) }

func main() {
	ConstraintExpr("!purego")
	products()
	constants := winogradConstants()
	for _, s := range []set{avx512, avx2} {
		s.peak()
		s.ramps()
		s.match()
		s.winograd(constants)
		s.doubles()
	}
	interpolate()
	Generate()
	writeNEON()
}
