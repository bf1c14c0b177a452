// Package onnx writes a network in the Open Neural Network Exchange format, for other runtimes.
package onnx

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"clutterlab/compute/nn"
)

// Versions old enough for any runtime in use.
const (
	formatVersion   = 7
	operatorVersion = 13
)

// Values of the enumerations in onnx.proto.
const (
	tensorFloat    = 1
	attributeFloat = 1
	attributeInts  = 7
)

// Encode returns the network as an ONNX model. Its input "image" and its output "response" are float32 arrays
// of shape [N,1,H,W], of any size. The description becomes the model's doc string.
func Encode(net *nn.Network, description string) []byte {
	layers := net.Layers()
	level := func(i int) string {
		switch i {
		case 0:
			return "image"
		case len(layers):
			return "response"
		}
		return fmt.Sprintf("%d.output", i-1)
	}
	var graph message // GraphProto: 1 node, 2 name, 5 initializer, 11 input, 12 output
	for i, layer := range layers {
		graph = graph.bytes(1, node(layer, i, level))
	}
	graph = graph.text(2, "tcrnet")
	for _, array := range net.Arrays() {
		graph = graph.bytes(5, tensor(array))
	}
	graph = graph.bytes(11, stack(level(0), "height", "width")).
		bytes(12, stack(level(len(layers)), "response_height", "response_width"))
	// ModelProto: 1 ir_version, 2 producer_name, 6 doc_string, 7 graph, 8 opset_import with 2 version
	return message{}.integers(1, formatVersion).text(2, "clutterlab").text(6, description).bytes(7, graph).
		bytes(8, message{}.integers(2, operatorVersion))
}

// node returns layer i as a NodeProto: 1 input, 2 output, 4 op_type, 5 attribute.
func node(layer nn.Layer, i int, level func(int) string) message {
	m := message{}.text(1, level(i)).text(2, level(i+1))
	switch layer.Kind {
	case nn.Conv:
		m = m.text(4, "Conv").text(1, nn.ArrayName(i, nn.Weight))
		if layer.Bias {
			m = m.text(1, nn.ArrayName(i, nn.Bias))
		}
		stride, dilation := cmp.Or(layer.Stride, 1), cmp.Or(layer.Dilation, 1)
		m = m.bytes(5, ints("kernel_shape", layer.Height, layer.Width)).bytes(5, ints("strides", stride, stride)).
			bytes(5, ints("dilations", dilation, dilation)).bytes(5, ints("pads", layer.Pad, layer.Pad, layer.Pad, layer.Pad))
	case nn.Norm:
		m = m.text(4, "BatchNormalization").bytes(5, float("epsilon", nn.NormEpsilon))
		for _, role := range []string{nn.Weight, nn.Bias, nn.Mean, nn.Variance} {
			m = m.text(1, nn.ArrayName(i, role))
		}
	case nn.ReLU:
		m = m.text(4, "Relu")
	case nn.Square:
		m = m.text(4, "Mul").text(1, level(i))
	case nn.Add:
		m = m.text(4, "Add").text(1, level(i-layer.Back))
	}
	return m
}

// ints and float return an AttributeProto: 1 name, 2 f, 8 ints, 20 type.
func ints(name string, values ...int) message {
	return message{}.text(1, name).integers(8, values...).integers(20, attributeInts)
}

func float(name string, value float32) message {
	m := protowire.AppendTag(message{}.text(1, name), 2, protowire.Fixed32Type)
	return message(protowire.AppendFixed32(m, math.Float32bits(value))).integers(20, attributeFloat)
}

// tensor returns a TensorProto: 1 dims, 2 data_type, 8 name, 9 raw_data.
func tensor(a nn.Array) message {
	raw, _ := binary.Append(nil, binary.LittleEndian, a.Data) // It fails only for types of no fixed size.
	return message{}.integers(1, a.Shape...).integers(2, tensorFloat).text(8, a.Name).bytes(9, raw)
}

// stack returns the ValueInfoProto of a stack of images: 1 name, 2 type with 1 tensor_type with 1 elem_type and 2 shape.
func stack(name, height, width string) message {
	// TensorShapeProto: 1 dim, with 1 dim_value or 2 dim_param
	free := func(name string) message { return message{}.text(2, name) }
	shape := message{}.bytes(1, free("images")).bytes(1, message{}.integers(1, 1)).bytes(1, free(height)).bytes(1, free(width))
	return message{}.text(1, name).bytes(2, message{}.bytes(1, message{}.integers(1, tensorFloat).bytes(2, shape)))
}

// message is an encoded protocol buffer. Its methods append a field.
type message []byte

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, value string) message {
	return m.bytes(field, []byte(value))
}

func (m message) integers(field protowire.Number, values ...int) message {
	for _, v := range values {
		m = protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
	}
	return m
}
