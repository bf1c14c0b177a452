//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func vectorSets() (sets []Set) {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		if cpu.X86.HasAVX512F {
			sets = append(sets, AVX512)
		}
		sets = append(sets, AVX2)
	}
	return sets
}

// tilings lists each set's tile kernels, widest first.
var tilings = [AVX512 + 1][]tileFamily{
	AVX512: {
		{64, 6, [4]tileKernel{tile6x64AVX512, tile4x64AVX512, tile2x64AVX512, tile1x64AVX512}},
		{48, 8, [4]tileKernel{tile8x48AVX512, tile4x48AVX512, tile2x48AVX512, tile1x48AVX512}},
		{32, 12, [4]tileKernel{tile12x32AVX512, tile4x32AVX512, tile2x32AVX512, tile1x32AVX512}},
		{16, 12, [4]tileKernel{tile12x16AVX512, tile4x16AVX512, tile2x16AVX512, tile1x16AVX512}},
	},
	AVX2: {
		{16, 6, [4]tileKernel{tile6x16AVX2, tile4x16AVX2, tile2x16AVX2, tile1x16AVX2}},
		{8, 8, [4]tileKernel{tile8x8AVX2, tile4x8AVX2, tile2x8AVX2, tile1x8AVX2}},
	},
}

var rampKernels = [AVX512 + 1]*rampSet{
	AVX512: {rampApplyAVX512, rampSumsAVX512, rampBackAVX512},
	AVX2:   {rampApplyAVX2, rampSumsAVX2, rampBackAVX2},
}

var winogradKernels = [AVX512 + 1][4]winogradKernel{
	AVX512: {winogradInputAVX512, winogradOutputAdjointAVX512, winogradOutputAVX512, winogradInputAdjointAVX512},
	AVX2:   {winogradInputAVX2, winogradOutputAdjointAVX2, winogradOutputAVX2, winogradInputAdjointAVX2},
}

var matchers = [AVX512 + 1]matcher{AVX512: {16, matchAVX512}, AVX2: {8, matchAVX2}}

var doubleKernels = [AVX512 + 1]*doubleSet{
	AVX512: {dotAVX512, addScaledAVX512, interpolateAVX2},
	AVX2:   {dotAVX2, addScaledAVX2, interpolateAVX2},
}
