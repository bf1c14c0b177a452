package detector

import (
	"testing"

	"clutterlab/compute/scene"
	"clutterlab/model/files"
	"clutterlab/model/weights"
)

// BenchmarkDetect takes a 640×512 frame at the model's reference range from pixels to peaks.
func BenchmarkDetect(b *testing.B) {
	frame := scene.Frames{View: scene.View{Height: 512, Width: 640, Elevation: 12}, Targets: 4, Near: 2500, Far: 2500, Trees: 0.2}.Render(0)
	for _, name := range weights.Builtins() {
		b.Run(name, func(b *testing.B) {
			m, err := weights.Load(files.Disk, name)
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				response, err := m.Respond(b.Context(), frame.Image, m.ReferenceRange)
				if err != nil {
					b.Fatal(err)
				}
				response.Peaks()
			}
		})
	}
}
