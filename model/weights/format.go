package weights

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"

	"github.com/nlpodyssey/safetensors"

	"clutterlab/compute/nn"
	"clutterlab/compute/tcrnet"
)

// Version is the newest format that can be read, and the one that is written.
const Version = 1

// The keys of a file's metadata.
const (
	versionKey  = "clutterlab_format"
	modelKey    = "model"
	checksumKey = "crc32"
)

// header is the JSON under modelKey.
type header struct {
	Architecture []nn.Layer `json:"architecture"`
	tcrnet.Description
	StepsDone int    `json:"steps_done,omitempty"`
	Run       string `json:"run,omitempty"`
}

func encode(c Checkpoint) ([]byte, error) {
	text, err := json.Marshal(header{c.Model.Net.Layers(), c.Model.Description, c.Steps, c.Run})
	if err != nil {
		return nil, err
	}
	tensors := map[string]safetensors.TensorView{}
	for _, a := range slices.Concat(c.Model.Net.Arrays(), c.State) {
		data, err := binary.Append(nil, binary.LittleEndian, a.Data)
		if err != nil {
			return nil, err
		}
		if tensors[a.Name], err = safetensors.NewTensorView(safetensors.F32, convert[uint64](a.Shape), data); err != nil {
			return nil, err
		}
	}
	return safetensors.Serialize(tensors, map[string]string{
		versionKey: strconv.Itoa(Version), modelKey: string(text), checksumKey: checksum(string(text), tensors),
	})
}

func decode(data []byte) (Checkpoint, error) {
	_, contents, err := safetensors.ReadMetadata(data)
	if err != nil {
		return Checkpoint{}, errors.New("is not a safetensors file, or is cut short: name a model made by tcr train")
	}
	metadata := contents.Metadata()
	switch version, err := strconv.Atoi(metadata[versionKey]); {
	case err != nil || version < 1:
		return Checkpoint{}, errors.New("is a safetensors file, but not a model made by tcr train")
	case version > Version:
		return Checkpoint{}, fmt.Errorf("is in model format %d, and this clutterlab reads up to format %d: update clutterlab", version, Version)
	}
	c, err := decodeModel(data, metadata)
	if err != nil {
		return Checkpoint{}, fmt.Errorf("is damaged (%w): copy or train it again", err)
	}
	return c, nil
}

func decodeModel(data []byte, metadata map[string]string) (c Checkpoint, err error) {
	file, err := safetensors.Deserialize(data)
	if err != nil {
		return c, err
	}
	tensors := map[string]safetensors.TensorView{}
	for _, t := range file.Tensors() {
		tensors[t.Name] = t.TensorView
	}
	if metadata[checksumKey] != checksum(metadata[modelKey], tensors) {
		return c, errors.New("its checksum is wrong")
	}
	var h header
	if err := json.Unmarshal([]byte(metadata[modelKey]), &h); err != nil {
		return c, err
	}
	net, err := nn.New(h.Architecture, 0)
	if err != nil {
		return c, err
	}
	for _, a := range net.Arrays() {
		if err := fill(a, tensors[a.Name]); err != nil {
			return c, err
		}
		delete(tensors, a.Name)
	}
	for name, t := range tensors {
		a := nn.Array{Name: name, Shape: convert[int](t.Shape()), Data: make([]float32, t.DataLen()/4)}
		if err := fill(a, t); err != nil {
			return c, err
		}
		c.State = append(c.State, a)
	}
	c.Model, c.Steps, c.Run = &tcrnet.Model{Net: net, Description: h.Description}, h.StepsDone, h.Run
	return c, c.Model.Check()
}

func fill(a nn.Array, t safetensors.TensorView) error {
	if t.DType() != safetensors.F32 || !slices.Equal(convert[int](t.Shape()), a.Shape) {
		return fmt.Errorf("it lacks %q as float32 of shape %v", a.Name, a.Shape)
	}
	_, err := binary.Decode(t.Data(), binary.LittleEndian, a.Data)
	return err
}

// checksum covers the header and then the tensors, in the order of their names.
func checksum(header string, tensors map[string]safetensors.TensorView) string {
	sum := crc32.ChecksumIEEE([]byte(header))
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		sum = crc32.Update(sum, crc32.IEEETable, tensors[name].Data())
	}
	return fmt.Sprintf("%08x", sum)
}

func convert[To, From int | uint64](shape []From) []To {
	out := make([]To, len(shape))
	for i, n := range shape {
		out[i] = To(n)
	}
	return out
}
