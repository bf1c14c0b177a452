package glrt

import (
	"sync"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/kernel"
)

// TableBytes is the most that a stage keeps for the poses of a random truth.
const TableBytes = 32 << 20

// stage lays the true targets, at one pair of contrasts, on the clutter of trials. Products are linear in a field.
// So if there are few true images, theirs are kept in a table, and a trial correlates only its clutter: once
// for both hypotheses and every stage. Otherwise each chip is correlated whole.
type stage struct {
	*Simulator
	contrast [2]float64
	table    [][2]entry // by true pose and hypothesis, or nil
}

// entry is a true image, made when it is first drawn.
type entry struct {
	once     sync.Once
	field    field
	products [2]kernel.Matrix
}

func (s *Simulator) newStage(contrast [2]float64) *stage {
	st := &stage{Simulator: s, contrast: contrast}
	values, varies := 0, false
	for h, o := range s.detector.orbits {
		values += 4*len(s.colour) + 2*o.lags()*o.lags()*2*o.bank.half
		varies = varies || s.strength != 0 && len(s.detector.targets[h].basis) > 0
	}
	if !varies && (len(s.poses) == 1 || 4*values*len(s.poses) <= TableBytes) {
		st.table = make([][2]entry, len(s.poses))
	}
	return st
}

// prepare does the work on b.noise that every call of statistic shares.
func (s *stage) prepare(b *bench) {
	if s.table != nil {
		b.project(0, b.noise, 0)
		b.project(1, b.noise, 0)
	}
}

// statistic returns Λ of a trial under hypothesis h, whose clutter is b.noise.
func (s *stage) statistic(b *bench, h int, t trial) float64 {
	if s.table == nil {
		return b.statistic(floats.AddTo(b.sum, s.truth(h, t), b.noise), s.contrast) / s.clutter.Level
	}
	e := &s.table[t.pose][h]
	e.once.Do(func() {
		e.field = s.truth(h, t)
		for i, o := range b.orbits {
			e.products[i] = o.newProducts()
			b.correlate(e.products[i], o, e.field, s.contrast[i]*o.pedestal)
		}
	})
	return b.decide(floats.AddScaledTo(b.sum, e.field, 1, b.noise), e.products, s.contrast) / s.clutter.Level
}

func (s *stage) truth(h int, t trial) field {
	x := s.detector.targets[h].posed(s.detector.space, s.poses[t.pose], s.deviations(t, h))
	floats.Scale(s.contrast[h], x)
	return x
}
