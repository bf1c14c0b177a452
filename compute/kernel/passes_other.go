//go:build purego || !amd64

package kernel

// Only x86 has assembly beyond the product.
var (
	rampKernels     [AVX512 + 1]*rampSet
	winogradKernels [AVX512 + 1][4]winogradKernel
	matchers        [AVX512 + 1]matcher
	doubleKernels   [AVX512 + 1]*doubleSet
)
