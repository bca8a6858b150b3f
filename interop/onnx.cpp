#include "interop/onnx.h"

#include "engine/network/pooled.h"
#include "interop/onnx_graph.h"

namespace flipstone::interop {
namespace {

using network::Tensor;
using Value = OnnxGraph::Value;

Tensor zeros(int64_t rows, int64_t columns) {
  return {{rows, columns}, std::vector<float>(rows * columns)};
}

/// Indices are computed in floats, which hold every whole number below 2^24.
class Exporter {
 public:
  Exporter(const Game& game, const network::Model& model)
      : game_(game),
        model_(model),
        cells_(static_cast<int64_t>(game.cell_count())),
        board_(graph_.input("board", cells_)) {}

  std::string encode() {
    const std::string& kind = model_.architecture;
    const Value logit = kind == "patterns" ? patterns(*game_.pattern_features())
                        : kind == "lines"  ? dense(pooled(*game_.cell_features()), 1)
                                           : dense(board_, 0);
    graph_.output("value", graph_.apply("Tanh", {logit}), 1);
    auto metadata = model_.origin;
    metadata.insert({{"game", game_.variant().game},
                     {"size", std::to_string(game_.size())},
                     {"rule", game_.variant().rule},
                     {"architecture", kind}});
    return graph_.encode(metadata);
  }

 private:
  Value weights(const std::string& name) { return graph_.floats(model_.tensors.at(name), name); }

  Value linear(const Value& x, const std::string& layer) {
    return graph_.apply("Gemm", {x, weights(layer + ".weight"), weights(layer + ".bias")},
                        {{"transB", 1}});
  }

  Value dense(Value x, size_t first_layer) {
    for (size_t i = first_layer; model_.tensors.contains(network::hidden_layer_name(i) + ".weight");
         ++i)
      x = graph_.apply("Relu", {linear(x, network::hidden_layer_name(i))});
    return linear(x, "output");
  }

  /// [board][cell][direction]: what the table holds for each window of each board.
  Value read_windows(const Value& boards, const Windows& windows) {
    const int64_t count = std::ssize(windows.cells);
    Tensor powers = zeros(cells_, count);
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
    const Value other = graph_.apply("Relu", {graph_.apply("Neg", {boards})});
    const Value digits = graph_.apply("Add", {graph_.apply("Abs", {boards}), other});
    const Value indices =
        graph_.apply("Gemm", {digits, graph_.floats(powers), graph_.floats(edges)});
    return graph_.reshape(graph_.look_up(graph_.table(windows.table), indices),
                          {-1, cells_, count / cells_});
  }

  /// Also adds the policy.
  Value pooled(const CellFeatures& features) {
    Tensor rows = model_.tensors.at("embedding.weight");
    const std::vector<float>& class_rows = model_.tensors.at("classes.weight").values;
    const std::vector<int64_t> classes = features.row_classes();
    const std::vector<int> opposites = features.opposite_rows();
    const size_t channels = rows.shape[1];
    for (size_t i = 0; i < rows.values.size(); ++i) {
      const size_t row = i / channels;
      const float sum = class_rows[classes[row] * channels + i % channels] +
                        network::PooledNetwork::kCorrectionScale * rows.values[i];
      rows.values[i] = opposites[row] == CellFeatures::kUnusedRow ? 0 : sum;
    }
    const Value found = graph_.look_up(graph_.floats(rows, "patterns.weight"),
                                       read_windows(board_, features.windows()));
    const Value active = graph_.apply("Relu", {graph_.sum(found, 2)});
    graph_.output("policy", graph_.sum(graph_.apply("Mul", {active, weights("policy.weight")}), 2),
                  cells_);
    return graph_.apply(
        "Div", {graph_.sum(active, 1), graph_.scalar(network::PooledNetwork::kPoolDivisor)});
  }

  /// [board][2]: the legal moves of the side to move, and of the other.
  Value count_moves(const Windows& windows) {
    const Value both =
        graph_.apply("Concat", {board_, graph_.apply("Neg", {board_})}, {{"axis", 1}});
    const Value rays = graph_.to_floats(read_windows(graph_.reshape(both, {-1, cells_}), windows));
    return graph_.reshape(graph_.sum(graph_.apply("Sign", {graph_.sum(rays, 2)}), 1), {-1, 2});
  }

  Value patterns(const PatternFeatures& features) {
    const int64_t count = std::ssize(features.patterns);
    Tensor powers = zeros(cells_, count);
    Tensor origins = zeros(1, std::ssize(features.ranges));
    for (int64_t i = 0; i < std::ssize(features.ranges); ++i) {
      origins.values[i] =
          static_cast<float>(i < count ? features.patterns[i].origin : features.ranges[i].first);
    }
    for (int64_t i = 0; i < count; ++i) {
      float power = 1;
      for (const Move cell : features.patterns[i].cells)
        powers.values[cell * count + i] = std::exchange(power, 3 * power);
    }
    const Value stones = graph_.sum(graph_.apply("Abs", {board_}), 1);
    const Value offsets =
        graph_.apply("Concat",
                     {graph_.apply("MatMul", {board_, graph_.floats(powers)}),
                      count_moves(features.move_windows()), graph_.reshape(stones, {-1, 1})},
                     {{"axis", 1}});
    const Value rows = graph_.look_up(graph_.table(features.row_of_slot),
                                      graph_.apply("Add", {offsets, graph_.floats(origins)}));
    const Value x = graph_.apply(
        "Relu", {graph_.sum(graph_.look_up(weights("embedding.weight"), rows), 1, true)});

    const Value head = graph_.look_up(graph_.table(features.head_of_stones), stones);
    const auto layer = [&](const Value& input, const std::string& name) {
      const Value products =
          graph_.apply("Mul", {input, graph_.look_up(weights(name + ".weight"), head)});
      return graph_.apply(
          "Add", {graph_.sum(products, -1), graph_.look_up(weights(name + ".bias"), head)});
    };
    return layer(graph_.apply("Relu", {layer(x, "heads.hidden")}), "heads.output");
  }

  const Game& game_;
  const network::Model& model_;
  int64_t cells_;
  OnnxGraph graph_;
  Value board_;
};

}  // namespace

std::string encode_onnx(const Game& game, const network::Model& model) {
  return Exporter(game, model).encode();
}

}  // namespace flipstone::interop
