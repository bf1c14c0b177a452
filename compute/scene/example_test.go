package scene_test

import (
	"fmt"
	"log"

	"clutterlab/compute/scene"
)

func ExampleVehicle_Template() {
	tank, err := scene.Find("tank")
	if err != nil {
		log.Fatal(err)
	}
	template := tank.Template(scene.View{Height: 32, Width: 32})
	fmt.Printf("grass %.0f, engine %.0f\n", template.At(0, 0), template.At(15, 7))
	// Output: grass 0, engine 1
}

func ExampleFrames_Render() {
	frames := scene.Frames{
		View:    scene.View{Height: 256, Width: 320},
		Targets: 2, Near: scene.ReferenceRange, Far: scene.ReferenceRange, Trees: 0.2, Noise: scene.SensorNoise,
	}
	frame := frames.Render(0)
	fmt.Println(len(frame.Targets), "vehicles at", frame.Range, "m")
	// Output: 2 vehicles at 2500 m
}
