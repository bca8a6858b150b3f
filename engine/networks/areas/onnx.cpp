
#include "engine/networks/areas/onnx.h"
#include "engine/networks/areas/network.h"

namespace flipstone::network::areas {

using Value = NetworkGraph::Value;

Value onnx_cell_sums(NetworkGraph& graph) {
  const LineFeatures features(graph.game.size());
  Tensor rows = whole_embeddings(graph.model);
  const std::vector<int> opposites = LineFeatures::opposite_rows();
  for (size_t i = 0; i < rows.values.size(); ++i) {
    if (opposites[i / rows.shape[1]] == LineFeatures::kUnusedRow) rows.values[i] = 0;
  }
  const Value found = graph.look_up(graph.floats(rows, "patterns.weight"),
                                    graph.read_windows(graph.board, features.windows()));
  return graph.sum(found, 2);
}

/// Also adds the policy.
Value onnx_logit(NetworkGraph& graph) {
  const auto clip = [&](const Value& x, float low, float high) {
    return graph.apply("Clip", {x, graph.scalar(low), graph.scalar(high)});
  };
  const auto join = [&](const std::vector<Value>& parts, int64_t axis) {
    return graph.apply("Concat", parts, {{"axis", axis}});
  };
  const int64_t size = graph.game.size();
  const int64_t half = graph.model.tensors.at("classes.weight").shape[1] / 2;
  // Row by row, which rounds less.
  const auto total = [&](const Value& x) {
    return graph.apply("Div", {graph.sum(graph.sum(graph.reshape(x, {-1, size, size, half}), 2), 1),
                               graph.scalar(AreasNetwork::kPoolDivisor)});
  };

  const Value active = clip(onnx_cell_sums(graph), 0, AreasNetwork::kMaxActivation);
  const auto channels_from = [&](int64_t first) {
    return graph.apply("Slice", {active, graph.integers({first}), graph.integers({first + half}),
                                 graph.integers({2})});
  };
  const Value signals = channels_from(0);
  const Value areas =
      graph.apply("MatMul", {graph.floats(area_matrix(graph.game.size())), signals});
  const Value products = graph.apply("Mul", {channels_from(half), areas});
  std::vector pools = {total(graph.apply("Mul", {signals, signals})), total(products)};
  std::vector weighed = {active, areas};
  const size_t depth = dense_widths(graph.model, 1).size();
  if (depth > 1) {
    pools.push_back(graph.max(products, 1));
    weighed.push_back(products);
  }
  const Value hidden = graph.hidden_layers(join(pools, 1), 1);
  const Value weights = clip(graph.linear(hidden, "policy"), -AreasNetwork::kMaxPolicyWeight,
                             AreasNetwork::kMaxPolicyWeight);
  const auto count = static_cast<int64_t>(AreasNetwork::weight_count(2 * half, depth));
  graph.output(
      "policy",
      graph.sum(graph.apply("Mul", {join(weighed, 2), graph.reshape(weights, {-1, 1, count})}), 2),
      graph.cells);
  return graph.linear(hidden, "output");
}

}  // namespace flipstone::network::areas
