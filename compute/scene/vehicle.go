package scene

import (
	"fmt"
	"strings"
	"sync"
)

// Vehicle is one of the built-in vehicles. It is safe for concurrent use.
type Vehicle struct {
	Name        string // Short and in lower case.
	Description string // One line.

	// A vehicle stands on the origin with its nose towards +x.
	parts                 []part
	engine, exhaust       vec
	length, width, height float64
}

// part is a solid of a vehicle. Its tone sets it off from other parts of its kind.
type part struct {
	solid
	kind mode
	tone float64
}

var fleet = sync.OnceValue(func() []*Vehicle {
	return []*Vehicle{tank(), howitzer(), ifv(), apc(), truck(), tanker(), jeep()}
})

// Vehicles returns the built-in vehicles. The truck and the tanker are the easiest to confuse.
// The caller must not change them.
func Vehicles() []*Vehicle { return fleet() }

// Find returns the built-in vehicle of a name, in any letter case.
func Find(name string) (*Vehicle, error) {
	var names []string
	for _, v := range fleet() {
		if strings.EqualFold(v.Name, name) {
			return v, nil
		}
		names = append(names, v.Name)
	}
	return nil, fmt.Errorf("no built-in vehicle is named %q: choose from %s", name, strings.Join(names, ", "))
}

func (v *Vehicle) add(kind mode, tone float64, solids ...solid) {
	for _, s := range solids {
		v.parts = append(v.parts, part{s, kind, tone})
		for _, corner := range s.corners {
			v.length, v.width, v.height = max(v.length, 2*corner.X), max(v.width, 2*corner.Y), max(v.height, corner.Z)
		}
	}
}

// addWheels puts a pair of wheels at each x, with their outer faces half from the centre line.
func (v *Vehicle) addWheels(half, radius, breadth float64, axles ...float64) {
	for _, x := range axles {
		for _, side := range []float64{-1, 1} {
			v.add(wheel, 1, rod(at(x, side*(half-breadth), radius), at(x, side*half, radius), radius))
		}
	}
}

// addTracks puts a track on each side, with its road wheels.
func (v *Vehicle) addTracks(back, front, half float64, wheels int) {
	run := taper(slab{back + 0.7, front - 0.8, 0.3, 0}, slab{back, front, 0.3, 0.95})
	v.add(track, 1, run.moved(0, half-0.3), run.moved(0, 0.3-half))
	for i := range wheels {
		v.addWheels(half+0.03, 0.34, 0.2, back+0.9+(front-back-1.9)*float64(i)/float64(wheels-1))
	}
}

// solids returns the vehicle's parts, turned to a heading and moved to a place.
func (v *Vehicle) solids(heading turn, place vec) []solid {
	solids := make([]solid, len(v.parts))
	for i, p := range v.parts {
		solids[i] = p.placed(heading, place)
	}
	return solids
}
