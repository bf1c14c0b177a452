package glrt

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"clutterlab/compute/fourier"
	"clutterlab/compute/kernel"
	"clutterlab/compute/parallel"
	"clutterlab/compute/signature"
)

// orbit is a target at every searched pose (eq. 33). It stores neither shifts nor the second half turn,
// which only change the phases of a field.
type orbit struct {
	space            *space
	rotations, shift int
	components       int
	pedestal         float64 // the DC of the template as given, kept apart so that it cannot swamp float32
	planes           []plane
	down, across     [][]complex128 // for each shift, from −shift up, the phases that undo it
	bank             *bank
}

// plane is the images that a target can make at one angle: template + any sum of the basis.
type plane struct {
	template field     // less the pedestal and its part along the basis
	along    []float64 // that part
	basis    []field   // orthonormal, but zero where a vector depended on those before it
}

// site is a searched pose. Its shifts count from 0.
type site struct{ angle, row, column int }

// storedAngles returns how many of so many rotations are not half turns of others.
func storedAngles(rotations int) int {
	if rotations%2 == 0 {
		return rotations / 2
	}
	return rotations
}

func degrees(angle, rotations int) float64 { return 360 * float64(angle) / float64(rotations) }

func newOrbit(ctx context.Context, s *space, t *target, d Design) (*orbit, error) {
	o := &orbit{space: s, rotations: d.Rotations, shift: d.Shift, components: min(d.Components, len(t.basis))}
	if t.flat && o.components == 0 {
		o.rotations, o.shift = 1, 0
	}
	for lag := -o.shift; lag <= o.shift; lag++ {
		o.down = append(o.down, fourier.Ramp(s.h, float64(lag)))
		o.across = append(o.across, fourier.Ramp(s.w, float64(lag))[:fourier.Columns(s.w)])
	}
	o.pedestal = stat.Mean(t.picture(Pose{}, nil).Data, nil) * math.Sqrt(float64(s.h*s.w)) * s.gain[0]
	// Of a vector that lies wholly in dropped frequencies, whitening leaves only rounding error.
	noise := make([]float64, o.components)
	for k := range noise {
		noise[k] = 1e-13 * floats.Norm(t.basis[k].Data, 2) * slices.Max(s.gain)
	}
	o.planes = make([]plane, storedAngles(o.rotations))
	turns := len(o.planes)
	if s.h == s.w && o.rotations%4 == 0 { // The second quarter turn comes from the first, without a transform.
		turns /= 2
	}
	err := parallel.For(ctx, turns, func(_, angle int) error {
		e := borrowEasel(s.h, s.w)
		defer easels.Put(e)
		var vectors, quartered []field
		for _, image := range t.sprites(o.components) {
			f := s.transform(e, e.turn(image, degrees(angle, o.rotations)))
			if vectors = append(vectors, s.weigh(s.newField(), f, s.gain)); turns < len(o.planes) {
				quartered = append(quartered, s.weigh(s.newField(), e.quarter.SetQuarterTurn(f), s.gain))
			}
		}
		if o.planes[angle] = o.newPlane(vectors, noise); quartered != nil {
			o.planes[angle+turns] = o.newPlane(quartered, noise)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	o.bank, err = newBank(ctx, o)
	return o, err
}

// newPlane takes over the fields of a template and its basis, given the rounding error of each basis vector.
func (o *orbit) newPlane(vectors []field, noise []float64) plane {
	p := plane{template: vectors[0], basis: vectors[1:]}
	for k, v := range p.basis {
		signature.Orthonormalise(v, p.basis[:k], noise[k])
	}
	p.template[0] -= o.pedestal
	p.along = signature.Reject(p.template, p.basis)
	return p
}

// lags returns the number of shifts on each axis.
func (o *orbit) lags() int { return 2*o.shift + 1 }

func (o *orbit) pose(at site) Pose {
	return Pose{Degrees: degrees(at.angle, o.rotations), DY: at.row - o.shift, DX: at.column - o.shift}
}

// plane returns the stored plane of an angle, and whether the angle is a half turn from it.
func (o *orbit) plane(angle int) (p *plane, halfTurned bool) {
	return &o.planes[angle%len(o.planes)], angle >= len(o.planes)
}

// difference sets y to x, with the pose undone, less the template of that pose's plane.
func (o *orbit) difference(y, x field, at site) *plane {
	p, halfTurned := o.plane(at.angle)
	if o.unshift(y, x, at); halfTurned {
		halfTurn(y)
	}
	kernel.AddScaled(y, -1, p.template)
	y[0] -= o.pedestal
	return p
}

// unshift sets y to x, with the shift of a pose undone.
func (o *orbit) unshift(y, x field, at site) {
	if at.row == o.shift && at.column == o.shift {
		copy(y, x)
		return
	}
	n := 2 * o.space.h
	for kx, across := range o.across[at.column] {
		x, y := x[kx*n:][:n], y[kx*n:][:n]
		for ky, down := range o.down[at.row] {
			v := complex(x[2*ky], x[2*ky+1]) * (down * across)
			y[2*ky], y[2*ky+1] = real(v), imag(v)
		}
	}
}

// distance returns the squared distance from x to one pose of the target, with the signature fitted.
// It overwrites scratch.
func (o *orbit) distance(scratch, x field, at site) float64 {
	p := o.difference(scratch, x, at)
	d := energy(scratch)
	for _, q := range p.basis {
		along := kernel.Dot(scratch, q)
		d -= along * along
	}
	return d
}

// fit is what remains of a field when the target is fitted to it at one pose.
type fit struct {
	at       site
	residual field     // with the pose undone
	squared  []float64 // the squared distance when only the first k components are fitted, for k from 0 up
}

// fit is slower than distance, but loses no digits when the basis explains nearly everything.
// It overwrites residual, and keeps it.
func (o *orbit) fit(residual, x field, at site) fit {
	f := fit{at: at, residual: residual, squared: make([]float64, o.components+1)}
	p := o.difference(f.residual, x, at)
	along := signature.Reject(f.residual, p.basis)
	if energy(f.residual) < 1e-24*energy(x) { // Only rounding is left: x is on the orbit.
		clear(f.residual)
	}
	f.squared[o.components] = energy(f.residual)
	for k, a := range slices.Backward(along) {
		f.squared[k] = f.squared[k+1] + (a-p.along[k])*(a-p.along[k])
	}
	return f
}

// distance returns the squared distance with every component fitted.
func (f fit) distance() float64 { return f.squared[len(f.squared)-1] }
