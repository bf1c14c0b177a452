package scene

import (
	"encoding/binary"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// purpose keeps apart the random numbers of one picture, so that changing the trees changes nothing else.
type purpose uint64

const (
	forTexture purpose = iota
	forSignature
	forVehicles
	forLand
	forTrees
	forNoise
)

// stream returns the random numbers of picture i for one purpose.
func stream(seed uint64, i int, p purpose) *rand.Rand {
	var key [32]byte
	for at, word := range []uint64{seed, uint64(i), uint64(p)} {
		binary.LittleEndian.PutUint64(key[8*at:], word)
	}
	mixed := rand.NewChaCha8(key) // Neighbouring seeds would give PCG related streams.
	return rand.New(rand.NewPCG(mixed.Uint64(), mixed.Uint64()))
}

func between(random *rand.Rand, low, high float64) float64 { return low + (high-low)*random.Float64() }

// scatter returns a direction whose parts are normal with the given deviation.
func scatter(random *rand.Rand, deviation float64) vec {
	return at(deviation*random.NormFloat64(), deviation*random.NormFloat64(), deviation*random.NormFloat64())
}

// count returns how many things there are when so many are expected.
func count(random *rand.Rand, expected float64) int {
	return int(distuv.Poisson{Lambda: expected, Src: random}.Rand())
}
