#include <utility>

#include "interop/network_graph.h"
#include "networks/patterns/features.h"

namespace flipstone::network::patterns {
namespace {

using interop::NetworkGraph;
using Value = NetworkGraph::Value;

/// [board][2]: the legal moves of the side to move, and of the other.
Value count_moves(NetworkGraph& graph, const Windows& windows) {
  const Value both =
      graph.apply("Concat", {graph.board, graph.apply("Neg", {graph.board})}, {{"axis", 1}});
  const Value rays =
      graph.to_floats(graph.read_windows(graph.reshape(both, {-1, graph.cells}), windows));
  return graph.reshape(graph.sum(graph.apply("Sign", {graph.sum(rays, 2)}), 1), {-1, 2});
}

}  // namespace

Value onnx_logit(NetworkGraph& graph) {
  const PatternFeatures& features = pattern_features();
  const int64_t count = std::ssize(features.patterns);
  Tensor powers = NetworkGraph::zeros(graph.cells, count);
  Tensor origins = NetworkGraph::zeros(1, std::ssize(features.ranges));
  for (int64_t i = 0; i < std::ssize(features.ranges); ++i) {
    origins.values[i] =
        static_cast<float>(i < count ? features.patterns[i].origin : features.ranges[i].first);
  }
  for (int64_t i = 0; i < count; ++i) {
    float power = 1;
    for (const Move cell : features.patterns[i].cells)
      powers.values[cell * count + i] = std::exchange(power, 3 * power);
  }
  const Value stones = graph.sum(graph.apply("Abs", {graph.board}), 1);
  const Value offsets =
      graph.apply("Concat",
                  {graph.apply("MatMul", {graph.board, graph.floats(powers)}),
                   count_moves(graph, features.move_windows()), graph.reshape(stones, {-1, 1})},
                  {{"axis", 1}});
  const Value rows = graph.look_up(graph.table(features.row_of_slot),
                                   graph.apply("Add", {offsets, graph.floats(origins)}));
  const Value x = graph.apply(
      "Relu", {graph.sum(graph.look_up(graph.weights("embedding.weight"), rows), 1, true)});

  const Value head = graph.look_up(graph.table(features.head_of_stones), stones);
  const auto layer = [&](const Value& input, const std::string& name) {
    const Value products =
        graph.apply("Mul", {input, graph.look_up(graph.weights(name + ".weight"), head)});
    return graph.apply(
        "Add", {graph.sum(products, -1), graph.look_up(graph.weights(name + ".bias"), head)});
  };
  return layer(graph.apply("Relu", {layer(x, "heads.hidden")}), "heads.output");
}

}  // namespace flipstone::network::patterns
