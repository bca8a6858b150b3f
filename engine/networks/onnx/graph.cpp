#include "engine/networks/onnx/graph.h"

#include "engine/networks/dense.h"

namespace flipstone::network {
namespace {

using io::Message;

// From onnx.proto.
enum ModelField : uint8_t {
  kIrVersion = 1,
  kProducer = 2,
  kGraph = 7,
  kOperatorSet = 8,
  kMetadata = 14
};
enum GraphField : uint8_t {
  kNode = 1,
  kGraphName = 2,
  kInitializer = 5,
  kInput = 11,
  kOutput = 12
};
enum NodeField : uint8_t { kNodeInput = 1, kNodeOutput = 2, kOperation = 4, kAttribute = 5 };
enum AttributeField : uint8_t {
  kAttributeName = 1,
  kInteger = 3,
  kIntegers = 8,
  kAttributeType = 20
};
enum TensorField : uint8_t { kDimension = 1, kDataType = 2, kTensorName = 8, kRawData = 9 };
enum DataType : uint8_t { kFloat = 1, kInt32 = 6, kInt64 = 7 };
enum AttributeType : uint8_t { kIntegerAttribute = 2, kIntegersAttribute = 7 };

/// A ValueInfoProto, around a TypeProto, its Tensor and a TensorShapeProto.
std::string describe_batch(const std::string& name, int64_t width) {
  Message shape;
  shape.message(1, Message().text(2, "batch")).message(1, Message().integer(1, width));
  return Message()
      .text(1, name)
      .message(2, Message().message(1, Message().integer(1, kFloat).message(2, shape)))
      .bytes();
}

}  // namespace

template <class Number>
OnnxGraph::Value OnnxGraph::constant(std::string name, int type, const std::vector<int64_t>& shape,
                                     const std::vector<Number>& values) {
  if (name.empty()) name = new_name();
  Message tensor;
  for (const int64_t length : shape) tensor.integer(kDimension, length);
  tensor.integer(kDataType, type)
      .text(kTensorName, name)
      .text(kRawData,
            {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number)});
  graph_.message(kInitializer, tensor);
  return name;
}

OnnxGraph::Value OnnxGraph::input(const std::string& name, int64_t width) {
  graph_.text(kInput, describe_batch(name, width));
  return name;
}

void OnnxGraph::output(const std::string& name, const Value& value, int64_t width) {
  add_node("Reshape", {value, integers({-1, width})}, name, {});
  graph_.text(kOutput, describe_batch(name, width));
}

OnnxGraph::Value OnnxGraph::floats(const Tensor& tensor, const std::string& name) {
  return constant(name, kFloat, tensor.shape, tensor.values);
}

OnnxGraph::Value OnnxGraph::integers(const std::vector<int64_t>& list) {
  return constant("", kInt64, {std::ssize(list)}, list);
}

OnnxGraph::Value OnnxGraph::table(const std::vector<int32_t>& list) {
  return constant("", kInt32, {std::ssize(list)}, list);
}

OnnxGraph::Value OnnxGraph::apply(const std::string& operation, const std::vector<Value>& inputs,
                                  const Attributes& attributes) {
  Value result = new_name();
  add_node(operation, inputs, result, attributes);
  return result;
}

OnnxGraph::Value OnnxGraph::sum(const Value& value, int64_t axis, bool keeps_axis) {
  return apply("ReduceSum", {value, integers({axis})}, {{"keepdims", keeps_axis ? 1 : 0}});
}

OnnxGraph::Value OnnxGraph::max(const Value& value, int64_t axis) {
  return apply("ReduceMax", {value}, {{"axes", axis}, {"keepdims", 0}});
}

OnnxGraph::Value OnnxGraph::reshape(const Value& value, const std::vector<int64_t>& shape) {
  return apply("Reshape", {value, integers(shape)});
}

OnnxGraph::Value OnnxGraph::to_floats(const Value& value) {
  return apply("Cast", {value}, {{"to", kFloat}});
}

OnnxGraph::Value OnnxGraph::look_up(const Value& rows, const Value& indices) {
  return apply("Gather", {rows, apply("Cast", {indices}, {{"to", kInt64}})});
}

void OnnxGraph::add_node(const std::string& operation, const std::vector<Value>& inputs,
                         const Value& result, const Attributes& attributes) {
  Message node;
  for (const Value& input : inputs) node.text(kNodeInput, input);
  node.text(kNodeOutput, result).text(kOperation, operation);
  for (const auto& [name, number] : attributes) {
    const bool is_list = name == "axes";
    node.message(kAttribute,
                 Message()
                     .text(kAttributeName, name)
                     .integer(is_list ? kIntegers : kInteger, number)
                     .integer(kAttributeType, is_list ? kIntegersAttribute : kIntegerAttribute));
  }
  graph_.message(kNode, node);
}

std::string OnnxGraph::encode(const std::map<std::string, std::string>& metadata) {
  Message model;
  model.integer(kIrVersion, 7)
      .text(kProducer, "flipstone")
      .message(kGraph, graph_.text(kGraphName, "network"))
      .message(kOperatorSet, Message().text(1, "").integer(2, 13));
  for (const auto& [key, value] : metadata)
    model.message(kMetadata, Message().text(1, key).text(2, value));
  return model.bytes();
}

OnnxGraph::Value NetworkGraph::linear(const Value& x, const std::string& layer) {
  return apply("Gemm", {x, weights(layer + ".weight"), weights(layer + ".bias")}, {{"transB", 1}});
}

OnnxGraph::Value NetworkGraph::hidden_layers(Value x, size_t first_layer) {
  for (size_t i = 0; i < dense_widths(model, first_layer).size(); ++i)
    x = apply("Relu", {linear(x, hidden_layer_name(first_layer + i))});
  return x;
}

OnnxGraph::Value NetworkGraph::read_windows(const Value& boards, const Windows& windows) {
  const int64_t count = std::ssize(windows.cells);
  Tensor powers = zeros(cells, count);
  Tensor edges = zeros(1, count);
  for (int64_t i = 0; i < count; ++i) {
    float power = 1;
    for (const Move cell : windows.cells[i]) {
      if (cell == kNoMove) edges.values[i] += static_cast<float>(Windows::kOffBoard) * power;
      if (cell != kNoMove) powers.values[cell * count + i] = power;
      power *= 4;
    }
  }
  // |x| + relu(-x) is 1 for an own stone and 2 for one of the other side.
  const Value other = apply("Relu", {apply("Neg", {boards})});
  const Value digits = apply("Add", {apply("Abs", {boards}), other});
  const Value indices = apply("Gemm", {digits, floats(powers), floats(edges)});
  return reshape(look_up(table(windows.table), indices), {-1, cells, count / cells});
}

}  // namespace flipstone::network
