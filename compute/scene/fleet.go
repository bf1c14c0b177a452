package scene

// The vehicles are generic, and model no real type. Each is centred on the origin, from tail to nose or muzzle.

func tank() *Vehicle {
	v := &Vehicle{
		Name: "tank", Description: "Battle tank: round turret, long gun, engine at the back",
		engine: at(-3, 0, 1.4), exhaust: at(-3.6, 1, 1.3),
	}
	v.addTracks(-3.85, 2.3, 1.7, 6)
	v.add(hull, 1, block(-3.9, 2.1, 1.1, 0.4, 1), taper(slab{-3.9, 2.45, 1.2, 1}, slab{-3.8, 1.3, 1.15, 1.5}))
	v.add(grille, 1, block(-3.6, -2.4, 0.8, 1.4, 1.56))
	v.add(turret, 1.1, cone(at(-0.5, 0, 1.5), at(-0.6, 0, 2.25), 1.25, 0.9, 10))
	v.add(turret, 0.45, rod(at(-0.8, -0.4, 2.2), at(-0.8, -0.4, 2.5), 0.36), block(-2.1, -1.5, 0.7, 1.65, 2.1))
	v.add(barrel, 1, rod(at(0.3, 0, 1.85), at(1.2, 0, 1.87), 0.26), rod(at(1.2, 0, 1.87), at(3.9, 0, 1.95), 0.14))
	return v
}

func howitzer() *Vehicle {
	v := &Vehicle{
		Name: "howitzer", Description: "Tracked gun: square turret at the back, engine in front",
		engine: at(1.2, -0.5, 1.5), exhaust: at(0.6, -1.3, 1.5),
	}
	v.addTracks(-3.7, 2.4, 1.6, 7)
	v.add(hull, 1, block(-3.85, 2.2, 1, 0.4, 1), taper(slab{-3.85, 2.5, 1.2, 1}, slab{-3.85, 1.8, 1.2, 1.55}))
	v.add(grille, 1, block(0.5, 1.7, 0.4, 1.5, 1.6).moved(0, -0.65))
	v.add(turret, 0.85, taper(slab{-3.7, -0.3, 1.45, 1.55}, slab{-3.6, -0.9, 1.2, 2.75}))
	v.add(turret, 0.35, rod(at(-2.7, 0.55, 2.7), at(-2.7, 0.55, 2.95), 0.4))
	v.add(barrel, 1, rod(at(-0.8, 0, 2.1), at(3.4, 0, 2.6), 0.15), rod(at(3.4, 0, 2.6), at(3.85, 0, 2.65), 0.24))
	return v
}

func ifv() *Vehicle {
	v := &Vehicle{
		Name: "ifv", Description: "Infantry fighting vehicle: tracks, wedge nose, small turret",
		engine: at(1.6, -0.5, 1.5), exhaust: at(0.9, -1.25, 1.5),
	}
	v.addTracks(-3.2, 2.8, 1.5, 6)
	v.add(hull, 1.1, block(-3.35, 2.6, 0.9, 0.4, 1), taper(slab{-3.35, 3.35, 1.15, 1}, slab{-3.25, 1.4, 1.05, 1.7}))
	v.add(grille, 1, taper(slab{1.2, 2.4, 0.4, 1.3}, slab{1, 1.5, 0.4, 1.74}).moved(0, -0.55))
	v.add(hull, 0.5, block(-2.9, -1.7, 0.3, 1.7, 1.76).moved(0, 0.5), block(-2.9, -1.7, 0.3, 1.7, 1.76).moved(0, -0.5))
	v.add(turret, 1.2, cone(at(-0.3, 0, 1.7), at(-0.35, 0, 2.3), 0.85, 0.6, 8))
	v.add(barrel, 1, rod(at(0.2, 0, 2), at(2.5, 0, 2.15), 0.09))
	return v
}

func apc() *Vehicle {
	v := &Vehicle{
		Name: "apc", Description: "Armoured personnel carrier: eight wheels, engine at the back",
		engine: at(-2.7, 0, 1.8), exhaust: at(-3.3, -1, 1.6),
	}
	v.addWheels(1.5, 0.58, 0.45, -2.5, -1.1, 0.8, 2.2)
	v.add(hull, 0.9, taper(slab{-3.3, 2.7, 0.9, 0.5}, slab{-3.7, 3.7, 1.15, 1.3}))
	v.add(hull, 1.15, taper(slab{-3.7, 3.7, 1.15, 1.3}, slab{-3.4, 2.1, 0.85, 2}))
	v.add(glass, 1, taper(slab{2.1, 2.75, 0.7, 1.75}, slab{2, 2.2, 0.7, 2.02}))
	v.add(grille, 1, block(-3.2, -2, 0.6, 1.9, 2.05))
	v.add(turret, 1.2, cone(at(0.8, 0, 2), at(0.8, 0, 2.5), 0.65, 0.42, 8))
	v.add(barrel, 1, rod(at(1.1, 0, 2.3), at(2.5, 0, 2.35), 0.07))
	return v
}

// lorry is the cab and chassis that the truck and the tanker share.
func lorry(name, description string) *Vehicle {
	v := &Vehicle{Name: name, Description: description, engine: at(2.9, 0, 1.5), exhaust: at(0.85, -1.05, 2.2)}
	v.addWheels(1.42, 0.56, 0.5, -2.7, -1.4, 2.6)
	v.add(hull, 1, block(-3.6, 3.7, 0.55, 0.6, 1.1), block(-3.7, 0.6, 1.1, 1.1, 1.35))
	v.add(grille, 0.9, taper(slab{2.2, 3.6, 0.8, 1}, slab{2.2, 3.5, 0.65, 1.85}))
	v.add(turret, 1, block(1, 2.3, 1.1, 1, 1.9), block(1, 1.95, 1.02, 2.45, 2.6))
	v.add(glass, 1, taper(slab{1.05, 2.3, 1.08, 1.9}, slab{1.05, 1.95, 1, 2.45}))
	v.add(grille, 0.8, rod(at(0.82, -1.05, 1), at(0.82, -1.05, 2.5), 0.13))
	return v
}

func truck() *Vehicle {
	v := lorry("truck", "Cargo truck with a canvas back; easily taken for the tanker")
	v.add(load, 1, block(-3.7, 0.55, 1.2, 1.35, 2.5), taper(slab{-3.7, 0.55, 1.2, 2.5}, slab{-3.7, 0.55, 0.8, 2.9}))
	for _, x := range []float64{-3.6, -2.25, -0.9, 0.45} {
		v.add(load, 1.6, taper(slab{x - 0.1, x + 0.1, 1.23, 2.5}, slab{x - 0.1, x + 0.1, 0.82, 2.93}))
	}
	return v
}

func tanker() *Vehicle {
	v := lorry("tanker", "Fuel tanker on the truck's chassis; easily taken for the truck")
	v.add(load, 0.8, cone(at(-3.6, 0, 1.9), at(0.5, 0, 1.9), 0.95, 0.95, 10))
	v.add(load, 1.8, rod(at(-2.5, 0, 2.7), at(-2.5, 0, 3), 0.33), rod(at(-0.6, 0, 2.7), at(-0.6, 0, 3), 0.33))
	return v
}

func jeep() *Vehicle {
	v := &Vehicle{
		Name: "jeep", Description: "Light utility vehicle: four wheels, hot bonnet, the smallest",
		engine: at(1.7, 0, 1.1), exhaust: at(-2.3, 0.7, 0.7),
	}
	v.addWheels(1.22, 0.46, 0.38, -1.55, 1.6)
	v.add(hull, 1.1, block(-2.5, 2.5, 0.98, 0.45, 1.1))
	v.add(grille, 0.85, taper(slab{1, 2.45, 0.8, 1.1}, slab{1, 2.2, 0.7, 1.28}))
	v.add(glass, 1, taper(slab{-1.5, 1, 0.96, 1.1}, slab{-1.2, 0.45, 0.86, 1.75}))
	v.add(turret, 1, block(-1.2, 0.45, 0.86, 1.75, 1.87))
	return v
}
