package kernel_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"clutterlab/compute/kernel"
)

func onEverySet(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	for _, set := range kernel.Sets() {
		t.Run(set.String(), func(t *testing.T) {
			defer kernel.Use(set)()
			test(t, rand.New(rand.NewPCG(1, 2)))
		})
	}
}

const guardLength = 70

// guarded is a random matrix with NaN around it and between its rows. A stray read spoils a result,
// and a stray write shows in the count of NaNs.
type guarded struct {
	kernel.Matrix
	all []float32
}

func newGuarded(random *rand.Rand, rows, cols int) guarded {
	stride := cols + random.IntN(3)
	all := slices.Repeat([]float32{float32(math.NaN())}, rows*stride+2*guardLength)
	m := kernel.Strided(all[guardLength:len(all)-guardLength], rows, cols, stride)
	for i := range rows * cols {
		m.Data[i/cols*stride+i%cols] = float32(random.NormFloat64())
	}
	return guarded{m, all}
}

// expect checks every element against want, and the guards.
func (g guarded) expect(t *testing.T, tolerance float64, want []float64) {
	t.Helper()
	for i, w := range want {
		if got := g.At(i/g.Cols, i%g.Cols); !(math.Abs(float64(got)-w) <= tolerance) {
			t.Fatalf("%d×%d: element (%d, %d) is %g, want %g", g.Rows, g.Cols, i/g.Cols, i%g.Cols, got, w)
		}
	}
	numbers := slices.DeleteFunc(slices.Clone(g.all), func(v float32) bool { return math.IsNaN(float64(v)) })
	if len(numbers) != len(want) {
		t.Fatalf("%d×%d: %d guards were overwritten", g.Rows, g.Cols, len(numbers)-len(want))
	}
}

func tabulate(rows, cols int, f func(i, j int) float64) []float64 {
	values := make([]float64, rows*cols)
	for i := range values {
		values[i] = f(i/cols, i%cols)
	}
	return values
}

func eitherOrder(random *rand.Rand, rows, cols int) kernel.Matrix {
	if random.IntN(3) == 0 {
		return newGuarded(random, cols, rows).T()
	}
	return newGuarded(random, rows, cols).Matrix
}

func TestProductMatchesItsDefinition(t *testing.T) {
	onEverySet(t, func(t *testing.T, random *rand.Rand) {
		shapes := [][3]int{{0, 3, 3}, {3, 0, 3}, {3, 3, 0}, {250, 19, 270}, {7, 130, 530}}
		for range 300 {
			shapes = append(shapes, [3]int{1 + random.IntN(31), 1 + random.IntN(135), 1 + random.IntN(12)})
		}
		for _, shape := range shapes {
			m, n, depth := shape[0], shape[1], shape[2]
			a, b, c := eitherOrder(random, m, depth), eitherOrder(random, depth, n), newGuarded(random, m, n)
			variant := random.IntN(4)
			want := tabulate(m, n, func(i, j int) float64 {
				sum := float64(variant%2) * float64(c.At(i, j))
				for k := range depth {
					sum += float64(a.At(i, k)) * float64(b.At(k, j))
				}
				return sum
			})
			switch variant {
			case 0:
				kernel.Mul(c.Matrix, a, b)
			case 1:
				kernel.MulAdd(c.Matrix, a, b)
			case 2:
				kernel.MulPacked(c.Matrix, a, kernel.Pack(b))
			case 3:
				kernel.MulAddPacked(c.Matrix, a, kernel.Pack(b))
			}
			c.expect(t, 1e-6*float64(depth+1), want)
		}
	})
}

func TestProductDoesNotDependOnTheSplit(t *testing.T) {
	onEverySet(t, func(t *testing.T, random *rand.Rand) {
		const m, n, depth = 29, 83, 300
		a, b := newGuarded(random, m, depth), newGuarded(random, depth, n)
		whole, pieces := kernel.Dense(make([]float32, m*n), m, n), kernel.Dense(make([]float32, m*n), m, n)
		kernel.Mul(whole, a.Matrix, b.Matrix)
		for i := range m {
			cut := random.IntN(n)
			kernel.Mul(pieces.Slice(i, 0, 1, cut), a.Slice(i, 0, 1, depth), b.Slice(0, 0, depth, cut))
			kernel.MulPacked(pieces.Slice(i, cut, 1, n-cut), a.Slice(i, 0, 1, depth), kernel.Pack(b.Slice(0, cut, depth, n-cut)))
		}
		if !slices.Equal(whole.Data, pieces.Data) {
			t.Error("the product differs when it is made in pieces")
		}
	})
}

func TestProductRefusesShortData(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	square := kernel.Dense(make([]float32, 256), 16, 16)
	kernel.Mul(kernel.Dense(make([]float32, 255), 16, 16), square, square)
}

func ExampleMul() {
	a := kernel.Dense([]float32{1, 2, 3, 4, 5, 6}, 2, 3)
	c := kernel.Dense(make([]float32, 4), 2, 2)
	kernel.Mul(c, a, a.T())
	fmt.Println(c.Data)
	// Output: [14 32 32 77]
}

func BenchmarkProduct(b *testing.B) {
	for _, set := range kernel.Sets() {
		for _, shape := range [][3]int{{512, 512, 512}, {48, 64, 100}, {48, 32, 32}, {48, 16, 16}} {
			m, n, depth := shape[0], shape[1], shape[2]
			b.Run(fmt.Sprintf("%v/%dx%dx%d", set, m, n, depth), func(b *testing.B) {
				defer kernel.Use(set)()
				random := rand.New(rand.NewPCG(1, 2))
				left, right := newGuarded(random, m, depth).Matrix, kernel.Pack(newGuarded(random, depth, n).Matrix)
				c := kernel.Dense(kernel.Floats(m*n), m, n)
				for b.Loop() {
					kernel.MulPacked(c, left, right)
				}
				b.ReportMetric(float64(2*m*n*depth*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
			})
		}
	}
}
