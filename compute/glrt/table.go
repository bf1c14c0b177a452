package glrt

import (
	"sync"

	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/kernel"
)

// TableBytes is the most that a Simulator keeps for a truth whose pose or signature varies.
const TableBytes = 32 << 20

// image is a true target in one trial. Its products with each orbit are those of its field less that orbit's pedestal.
type image struct {
	field    field
	products [2]kernel.Matrix
}

// entry is a target at one true pose, made when that is first drawn: its template, and then each component that varies.
// Products are linear in a field. So with a table of these a trial correlates only its clutter, once for both
// hypotheses and every contrast. Without one, each chip is correlated whole.
type entry struct {
	once     sync.Once
	fields   []field
	products [2]kernel.Matrix // for each orbit, a row for each field
}

// varying returns how many components of target h vary from trial to trial.
func (s *Simulator) varying(h int) int {
	if s.strength == 0 {
		return 0
	}
	return len(s.detector.targets[h].basis)
}

// newTable returns entries by true pose and hypothesis, or nil if they would be too large.
func (s *Simulator) newTable() [][2]entry {
	orbits := s.detector.orbits
	images := len(s.poses) * (2 + s.varying(0) + s.varying(1))
	if size := 16*len(s.colour) + 4*(orbits[0].productValues()+orbits[1].productValues()); images > 2 && images > TableBytes/size {
		return nil
	}
	return make([][2]entry, len(s.poses))
}

func (e *entry) fill(b *bench, sprites []sprite, pose Pose) {
	for i, o := range b.orbits {
		e.products[i] = kernel.Dense(kernel.Floats(len(sprites)*o.productValues()), len(sprites), o.productValues())
	}
	for k, s := range sprites {
		x, pedestals := b.space.posed(b.space.newField(), b.easel, s, pose), 0.0
		if e.fields = append(e.fields, x); k == 0 {
			pedestals = 1
		}
		for i, o := range b.orbits {
			b.shiftDown(o, x)
			b.correlate(o.asProducts(e.products[i].Data[k*o.productValues():]), o, x[0]-pedestals*o.pedestal)
		}
	}
}

// truth returns target h as it is in a trial. It has products only if there is a table.
func (s *Simulator) truth(b *bench, h int, t trial) image {
	target, pose := s.detector.targets[h], s.poses[t.pose]
	if s.table == nil {
		return image{field: b.space.posed(b.room(h).field, b.easel, target.varied(b.easel, s.deviations(t, h)), pose)}
	}
	e := &s.table[t.pose][h]
	e.once.Do(func() { e.fill(b, target.sprites(s.varying(h)), pose) })
	if len(e.fields) == 1 {
		return image{e.fields[0], [2]kernel.Matrix{b.orbits[0].asProducts(e.products[0].Data), b.orbits[1].asProducts(e.products[1].Data)}}
	}
	out, weights := b.room(h), []float32{1}
	copy(out.field, e.fields[0])
	for k, z := range s.deviations(t, h) {
		kernel.AddScaled(out.field, z, e.fields[k+1])
		weights = append(weights, float32(z))
	}
	for i, rows := range e.products {
		kernel.Mul(kernel.Dense(out.products[i].Data, 1, rows.Cols), kernel.Dense(weights, 1, rows.Rows), rows)
	}
	return out
}

// room returns the bench's own image for hypothesis h.
func (b *bench) room(h int) image {
	if b.truths[h].field == nil {
		b.truths[h] = image{b.space.newField(), [2]kernel.Matrix{b.orbits[0].newProducts(), b.orbits[1].newProducts()}}
	}
	return b.truths[h]
}

// prepare does the work on b.noise that every call of statistic shares.
func (s *Simulator) prepare(b *bench) {
	if s.table != nil {
		b.project(b.noise, 0)
	}
}

// scaleNoise multiplies b.noise, and its products, by a factor.
func (b *bench) scaleNoise(factor float64) {
	if factor == 1 {
		return
	}
	floats.Scale(factor, b.noise)
	for _, s := range b.searches {
		blas32.Scal(float32(factor), blas32.Vector{N: len(s.products.Data), Inc: 1, Data: s.products.Data})
	}
}

// statistic returns Λ of a true image laid on b.noise.
func (s *Simulator) statistic(b *bench, truth image) float64 {
	x := floats.AddScaledTo(b.sum, truth.field, 1, b.noise)
	if s.table == nil {
		return b.statistic(x) / s.clutter.Level
	}
	return b.decide(x, truth.products) / s.clutter.Level
}
