package onnx_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"clutterlab/compute/nn"
	"clutterlab/model/onnx"
)

func everyLayer(t *testing.T) *nn.Network {
	net, err := nn.New([]nn.Layer{
		{Kind: nn.Conv, Filters: 4, Height: 3, Width: 5, Stride: 2}, {Kind: nn.Norm}, {Kind: nn.ReLU},
		{Kind: nn.Conv, Filters: 4, Height: 3, Width: 3, Dilation: 3, Pad: 3}, {Kind: nn.Square}, {Kind: nn.Add, Back: 2},
		{Kind: nn.Conv, Filters: 1, Height: 1, Width: 1, Bias: true},
	}, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range net.Arrays() {
		for i := 0; len(a.Shape) == 1 && i < len(a.Data); i++ {
			a.Data[i] += float32(i+1) / 8
		}
	}
	return net
}

// fields returns the values of a field of strings or messages.
func fields(t *testing.T, message []byte, wanted protowire.Number) (values [][]byte) {
	for len(message) > 0 {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			t.Fatal(protowire.ParseError(length))
		}
		if number == wanted && kind == protowire.BytesType {
			value, _ := protowire.ConsumeBytes(message[protowire.SizeTag(number):])
			values = append(values, value)
		}
		message = message[length:]
	}
	return values
}

func TestGraphFollowsTheLayers(t *testing.T) {
	net := everyLayer(t)
	graph := fields(t, onnx.Encode(net, ""), 7)[0]
	var nodes []string
	for _, node := range fields(t, graph, 1) {
		nodes = append(nodes, string(bytes.Join(slices.Concat(fields(t, node, 2), fields(t, node, 4), fields(t, node, 1)), []byte(" "))))
	}
	want := `0.output Conv image 0.weight
1.output BatchNormalization 0.output 1.weight 1.bias 1.running_mean 1.running_var
2.output Relu 1.output
3.output Conv 2.output 3.weight
4.output Mul 3.output 3.output
5.output Add 4.output 2.output
response Conv 5.output 6.weight 6.bias`
	if got := strings.Join(nodes, "\n"); got != want {
		t.Errorf("the nodes are\n%s", got)
	}
	tensors := fields(t, graph, 5)
	for i, a := range net.Arrays() {
		name, data := string(fields(t, tensors[i], 8)[0]), floats(fields(t, tensors[i], 9)[0])
		if name != a.Name || !slices.Equal(data, a.Data) {
			t.Errorf("%s is stored as %s, %v", a.Name, name, data)
		}
	}
}

func floats(raw []byte) []float32 {
	values := make([]float32, len(raw)/4)
	_, _ = binary.Decode(raw, binary.LittleEndian, values)
	return values
}

const runInPython = `
import sys, numpy, onnx, onnxruntime
onnx.checker.check_model(sys.argv[1], full_check=True)
image = numpy.frombuffer(sys.stdin.buffer.read(), "<f4").reshape(2, 1, 23, 38)
sys.stdout.buffer.write(onnxruntime.InferenceSession(sys.argv[1]).run(["response"], {"image": image})[0].tobytes())
`

func TestONNXRuntimeGivesOurResponse(t *testing.T) {
	python := os.Getenv("PEER_PYTHON")
	if python == "" {
		t.Skip("set PEER_PYTHON to a Python with onnx and onnxruntime")
	}
	net, in, path := everyLayer(t), nn.NewStack(2, 23, 38), filepath.Join(t.TempDir(), "net.onnx")
	random := rand.New(rand.NewPCG(1, 2))
	for i := range in.Data {
		in.Data[i] = float32(random.NormFloat64())
	}
	if err := os.WriteFile(path, onnx.Encode(net, "a test"), 0o600); err != nil {
		t.Fatal(err)
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, in.Data)
	peer := exec.Command(python, "-c", runInPython, path)
	peer.Stdin, peer.Stderr = bytes.NewReader(raw), os.Stderr
	answer, err := peer.Output()
	if err != nil {
		t.Fatal(err)
	}
	got, err := net.Runner().Run(t.Context(), in)
	want := floats(answer)
	if err != nil || len(want) != len(got.Data) {
		t.Fatalf("%d values against %d, error %v", len(got.Data), len(want), err)
	}
	peak := float64(max(slices.Max(want), -slices.Min(want)))
	for i, v := range want {
		if !(math.Abs(float64(got.Data[i]-v)) < 1e-4*peak) {
			t.Fatalf("value %d is %g, and %g in ONNX Runtime", i, got.Data[i], v)
		}
	}
}
