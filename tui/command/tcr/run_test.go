package tcr

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"clutterlab/compute/grid"
	"clutterlab/compute/nn"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/onnx"
	"clutterlab/model/weights"
)

func writeNoise(t *testing.T, path string, n, h, w int, deviation float64) []grid.Grid {
	random, images := rand.New(rand.NewPCG(1, 2)), make([]grid.Grid, n)
	for i := range images {
		images[i] = grid.FromFunc(h, w, func(int, int) float64 { return deviation * (2*random.Float64() - 1) })
	}
	must(t, imagefile.WriteNPY(path, images))
	return images
}

func TestRunAndExportGiveTheBareNetwork(t *testing.T) {
	t.Chdir(t.TempDir())
	images := writeNoise(t, "in.npy", 23, 41, 83, 1)
	for _, name := range weights.Builtins() {
		model, err := weights.Load(files.Disk, name)
		must(t, err)
		succeed(t, "run "+name+" in.npy --out out.npy")
		got, err := imagefile.Read(files.Disk, "out.npy")
		must(t, err)
		for i, image := range images {
			layers, err := model.Net.Activations(image)
			must(t, err)
			expectResponse(t, got[i].Grid, layers[len(layers)-1])
		}

		succeed(t, "export "+name+" --out net.onnx")
		exported, err := os.ReadFile("net.onnx")
		must(t, err)
		if !bytes.Equal(exported, onnx.Encode(model.Net, model.Credit)) {
			t.Errorf("%s: the export is of another network", name)
		}
	}
}

func expectResponse(t *testing.T, got grid.Grid, want nn.Stack) {
	t.Helper()
	if got.H != want.H || got.W != want.W {
		t.Fatalf("the response is %d×%d, want %d×%d", got.H, got.W, want.H, want.W)
	}
	var peak, worst float64
	for k, v := range want.Grid(0).Data {
		peak, worst = max(peak, math.Abs(v)), max(worst, math.Abs(got.Data[k]-v))
	}
	if !(worst < 1e-3*peak) {
		t.Fatalf("the response is out by %g, and its peak is %g", worst, peak)
	}
}

func TestRunAndExportRefuseBadInput(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("mixed", 0o755))
	writeNoise(t, "mixed/a.npy", 1, 40, 80, 1)
	writeNoise(t, "mixed/b.npy", 1, 20, 80, 1)
	writeNoise(t, "huge.npy", 1, 40, 80, math.MaxFloat32)
	for line, want := range map[string]string{
		"run builtin:synthetic mixed --out out.npy":          "one size",
		"run builtin:synthetic mixed/b.npy --out out.npy":    "mixed/b.npy: the network needs images of at least 24×44",
		"run builtin:synthetic huge.npy --out out.npy":       "huge.npy: the response overflows",
		"run builtin:synthetic absent.npy --out out.npy":     "absent.npy",
		"run builtin:synthetic huge.npy#0 --out ./huge.npy":  "also the input",
		"run builtin:synthetic mixed/a.npy --out out.png":    "must end in .npy",
		"run builtin:synthetic mixed/a.npy --out no/out.npy": "does not exist",
		"export builtin:synthetic --out cars.safetensors":    "must end in .onnx",
	} {
		if _, err := execute(t.Context(), line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
	if _, err := os.Stat("out.npy"); err == nil {
		t.Error("a failed run left its output")
	}
}
