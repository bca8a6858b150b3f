#include "engine/networks/areas/onnx.h"

#include "engine/networks/lines/network.h"

namespace flipstone::network::lines {

using Value = NetworkGraph::Value;

/// Also adds the policy.
Value onnx_logit(NetworkGraph& graph) {
  const Value active = graph.apply("Relu", {areas::onnx_cell_sums(graph)});
  graph.output("policy", graph.sum(graph.apply("Mul", {active, graph.weights("policy.weight")}), 2),
               graph.cells);
  const Value pools =
      graph.apply("Div", {graph.sum(active, 1), graph.scalar(LinesNetwork::kPoolDivisor)});
  return graph.linear(graph.hidden_layers(pools, 1), "output");
}

}  // namespace flipstone::network::lines
