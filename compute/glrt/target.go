package glrt

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"clutterlab/compute/grid"
)

// target is a Target ready to be posed.
type target struct {
	template sprite
	basis    []sprite
	flat     bool // the template looks the same at every pose
}

func newTarget(t Target) *target {
	out := &target{
		template: newSprite(t.Template, t.Template.BorderLevel()),
		flat:     slices.Min(t.Template.Data) == slices.Max(t.Template.Data),
	}
	for _, v := range t.Basis {
		// The mean of the border, unlike its median, is linear: vectors that depend on each other still do when turned.
		out.basis = append(out.basis, newSprite(v, stat.Mean(v.Border(), nil)))
	}
	return out
}

// varied returns the template plus so many deviations along each component.
func (t *target) varied(deviations []float64) sprite {
	s := sprite{t.template.Clone(), t.template.fill}
	for k, z := range deviations {
		floats.AddScaled(s.Data, z, t.basis[k].Data)
		s.fill += z * t.basis[k].fill
	}
	return s
}

// turned returns the varied template, turned by so many degrees.
func (t *target) turned(degrees float64, deviations []float64) grid.Grid {
	s := t.varied(deviations)
	h, w := s.H-2*margin, s.W-2*margin
	if degrees == 0 {
		return s.Crop(margin, margin, h, w)
	}
	return newTurn(h, w, degrees).apply(s)
}

// posed returns the field of the varied template at pose p.
func (t *target) posed(s *space, p Pose, deviations []float64) field {
	x := s.embed(t.turned(p.Degrees, deviations))
	s.shift(x, p.DY, p.DX)
	return x
}
