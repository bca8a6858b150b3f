#include "train/initial_model.h"

#include "engine/network/pooled.h"

namespace flipstone::train {
namespace {

bool is_pooled(const std::string& architecture) { return architecture == "lines"; }

network::Tensor uniform(int64_t rows, int64_t columns, double bound, Random& random) {
  network::Tensor tensor{{rows, columns}, std::vector<float>(rows * columns)};
  for (float& value : tensor.values) value = static_cast<float>((2 * random.unit() - 1) * bound);
  return tensor;
}

}  // namespace

NetworkShape usual_shape(const std::string& architecture) {
  return {architecture, is_pooled(architecture) ? std::vector{32, 32} : std::vector{128}};
}

bool has_policy_head(const NetworkShape& shape) { return is_pooled(shape.architecture); }

void check_shape(const NetworkShape& shape) {
  if (is_pooled(shape.architecture)) network::PooledNetwork::check_channels(shape.hidden.front());
}

network::Model initial_model(const Game& game, const NetworkShape& shape, Random random) {
  network::Model model{game.variant(), shape.architecture};
  auto inputs = static_cast<int64_t>(game.cell_count());
  const auto add_layer = [&](const std::string& name, int64_t outputs) {
    model.tensors[name + ".weight"] = uniform(outputs, inputs, 1 / std::sqrt(inputs), random);
    model.tensors[name + ".bias"] = {{outputs}, std::vector<float>(outputs)};
    inputs = outputs;
  };
  const bool pooled = is_pooled(shape.architecture);
  if (pooled) {
    inputs = shape.hidden.front();
    const auto rows = static_cast<int64_t>(game.cell_features()->row_count());
    model.tensors["embedding.weight"] = uniform(rows, inputs, 0.05, random);
    model.tensors["classes.weight"] =
        uniform(static_cast<int64_t>(game.cell_features()->class_count()), inputs, 0.05, random);
    model.tensors["policy.weight"] = uniform(1, inputs, 1, random);
  }
  for (size_t i = pooled ? 1 : 0; i < shape.hidden.size(); ++i)
    add_layer(network::hidden_layer_name(i), shape.hidden[i]);
  add_layer("output", 1);
  return model;
}

}  // namespace flipstone::train
