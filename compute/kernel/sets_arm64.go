//go:build !purego

package kernel

// Every arm64 processor has NEON.
func vectorSets() []Set { return []Set{NEON} }

// tilings lists the tile kernels, widest first.
var tilings = [AVX512 + 1][]tileFamily{
	NEON: {
		{16, 6, [4]tileKernel{tile6x16NEON, tile4x16NEON, tile2x16NEON, tile1x16NEON}},
		{4, 6, [4]tileKernel{tile6x4NEON, tile4x4NEON, tile2x4NEON, tile1x4NEON}},
	},
}
