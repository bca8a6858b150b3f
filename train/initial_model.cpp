#include "train/initial_model.h"

#include "engine/network/head.h"

namespace flipstone::train {
namespace {

network::Tensor uniform(int64_t rows, int64_t columns, double bound, Random& random) {
  network::Tensor tensor{{rows, columns}, std::vector<float>(rows * columns)};
  for (float& value : tensor.values) value = static_cast<float>((2 * random.unit() - 1) * bound);
  return tensor;
}

}  // namespace

network::Model initial_model(const Game& game, const NetworkShape& shape, Random random) {
  network::Model model{game.variant(), shape.architecture};
  auto inputs = static_cast<int64_t>(game.cell_count());
  const auto add_layer = [&](const std::string& name, int64_t outputs) {
    model.tensors[name + ".weight"] = uniform(outputs, inputs, 1 / std::sqrt(inputs), random);
    model.tensors[name + ".bias"] = {{outputs}, std::vector<float>(outputs)};
    inputs = outputs;
  };
  for (size_t i = 0; i < shape.hidden.size(); ++i)
    add_layer(network::hidden_layer_name(i), shape.hidden[i]);
  add_layer("output", 1);
  return model;
}

}  // namespace flipstone::train
