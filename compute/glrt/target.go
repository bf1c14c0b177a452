package glrt

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"clutterlab/compute/grid"
	"clutterlab/compute/kernel"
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

// varied returns e.varied, set to the template plus so many deviations along each component.
func (t *target) varied(e *easel, deviations []float64) sprite {
	copy(e.varied.Data, t.template.Data)
	e.varied.fill = t.template.fill
	for k, z := range deviations {
		kernel.AddScaled(e.varied.Data, z, t.basis[k].Data)
		e.varied.fill += z * t.basis[k].fill
	}
	return e.varied
}

// picture returns the varied template at pose p.
func (t *target) picture(p Pose, deviations []float64) grid.Grid {
	e := borrowEasel(t.template.H-2*margin, t.template.W-2*margin)
	defer easels.Put(e)
	return p.shift(e.turn(t.varied(e, deviations), p.Degrees))
}

// sprites returns the template and then its first k components.
func (t *target) sprites(k int) []sprite { return append([]sprite{t.template}, t.basis[:k]...) }
