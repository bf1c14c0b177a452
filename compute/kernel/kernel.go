// Package kernel holds the inner loops: a float32 matrix product and a few passes over rows of values.
// Each has a plain Go twin and generated assembly, chosen at run time. All run on the calling goroutine.
//
// GODEBUG=cpu.avx512f=off leaves AVX2, and the build tag purego leaves plain Go.
// Operands of the wrong shape are a fault of the caller, and panic before any memory is touched.
package kernel

//go:generate go run -C gen . -out ../kernel_amd64.s -stubs ../kernel_amd64.go -pkg kernel

// Set is an instruction set that the kernels can run on.
type Set int

// The instruction sets.
const (
	Plain Set = iota
	NEON
	AVX2
	AVX512
)

func (s Set) String() string { return [...]string{"plain", "NEON", "AVX2", "AVX-512"}[s] }

var active = Sets()[0]

// Sets returns the instruction sets that this processor and build have, fastest first. The last is Plain.
func Sets() []Set { return append(vectorSets(), Plain) }

// Use switches every kernel to s, one of Sets, and returns a function that switches back.
// It is for tests and benchmarks: no kernel may be running meanwhile.
func Use(s Set) (restore func()) {
	before := active
	active = s
	return func() { active = before }
}
