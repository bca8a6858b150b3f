#include "engine/networks/onnx/graph.h"

namespace flipstone::network::flat {

OnnxGraph::Value onnx_logit(NetworkGraph& graph) {
  return graph.linear(graph.hidden_layers(graph.board, 0), "output");
}

}  // namespace flipstone::network::flat
