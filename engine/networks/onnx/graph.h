#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/io/protobuf_message.h"
#include "engine/networks/safetensors.h"

#include "engine/core/game.h"
#include "engine/networks/model.h"
#include "engine/networks/windows.h"

namespace flipstone::network {

/// Builds an ONNX model of operator set 13. Values go by their names.
class OnnxGraph {
 public:
  using Value = std::string;
  using Attributes = std::map<std::string, int64_t>;

  /// Both are floats of the shape [batch, width].
  Value input(const std::string& name, int64_t width);
  void output(const std::string& name, const Value& value, int64_t width);

  Value floats(const Tensor& tensor, const std::string& name = "");
  Value scalar(float number) { return floats({{}, {number}}); }
  Value integers(const std::vector<int64_t>& list);
  Value table(const std::vector<int32_t>& list);

  Value apply(const std::string& operation, const std::vector<Value>& inputs,
              const Attributes& attributes = {});
  Value sum(const Value& value, int64_t axis, bool keeps_axis = false);
  Value max(const Value& value, int64_t axis);
  Value reshape(const Value& value, const std::vector<int64_t>& shape);
  Value to_floats(const Value& value);
  /// The rows of `rows` that the whole numbers of `indices` name.
  Value look_up(const Value& rows, const Value& indices);

  std::string encode(const std::map<std::string, std::string>& metadata);

 private:
  template <class Number>
  Value constant(std::string name, int type, const std::vector<int64_t>& shape,
                 const std::vector<Number>& values);
  void add_node(const std::string& operation, const std::vector<Value>& inputs, const Value& result,
                const Attributes& attributes);
  Value new_name() { return "v" + std::to_string(++count_); }

  io::Message graph_;
  int count_ = 0;
};

/// The graph of one model, with the parts that architectures have in common. Indices are computed
/// in floats, which hold every whole number below 2^24.
struct NetworkGraph : OnnxGraph {
  NetworkGraph(const Game& its_game, const Model& its_model) : game(its_game), model(its_model) {}

  static Tensor zeros(int64_t rows, int64_t columns) {
    return {{rows, columns}, std::vector<float>(rows * columns)};
  }
  Value weights(const std::string& name) { return floats(model.tensors.at(name), name); }
  Value linear(const Value& x, const std::string& layer);
  Value hidden_layers(Value x, size_t first_layer);
  /// [board][cell][direction]: what the table holds for each window of each board.
  Value read_windows(const Value& boards, const Windows& windows);

  const Game& game;
  const Model& model;
  int64_t cells = static_cast<int64_t>(game.cell_count());
  Value board = input("board", cells);
};

}  // namespace flipstone::network
