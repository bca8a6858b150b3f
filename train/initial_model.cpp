#include "train/initial_model.h"
#include <algorithm>
#include "engine/network/pattern.h"

#include "engine/network/pooled.h"

namespace flipstone::train {
namespace {

bool is_pooled(const std::string& architecture) { return architecture == "lines"; }

network::Tensor uniform(int64_t rows, int64_t columns, double bound, Random& random) {
  network::Tensor tensor{{rows, columns}, std::vector<float>(rows * columns)};
  for (float& value : tensor.values) value = static_cast<float>((2 * random.unit() - 1) * bound);
  return tensor;
}

network::Tensors pattern_tensors(const PatternFeatures& features, int64_t channels, int64_t neurons,
                                 Random& random) {
  const int64_t heads = features.head_count;
  // A pattern that is never seen says nothing. The counts are always there, and set the channels
  // apart.
  network::Tensor table = uniform(features.row_count, channels, 0.1, random);
  const int32_t first_count = features.row_of_slot[features.ranges[features.patterns.size()].first];
  std::fill_n(table.values.begin(), first_count * channels, 0.0F);
  // The heads start out alike, so that a channel comes to mean the same to each.
  const auto for_each_head = [&](const network::Tensor& one, std::vector<int64_t> shape) {
    network::Tensor all{std::move(shape), {}};
    for (int64_t head = 0; head < heads; ++head)
      all.values.insert(all.values.end(), one.values.begin(), one.values.end());
    return all;
  };
  return {{"embedding.weight", std::move(table)},
          {"heads.hidden.weight",
           for_each_head(uniform(neurons, channels, 1 / std::sqrt(channels), random),
                         {heads, neurons, channels})},
          {"heads.hidden.bias", {{heads, neurons}, std::vector<float>(heads * neurons, 0.1F)}},
          {"heads.output.weight",
           for_each_head(uniform(1, neurons, 1 / std::sqrt(neurons), random), {heads, neurons})},
          {"heads.output.bias", {{heads}, std::vector<float>(heads)}}};
}

}  // namespace

NetworkShape usual_shape(const std::string& architecture) {
  if (architecture == "patterns") return {architecture, {16, 16}};
  return {architecture, is_pooled(architecture) ? std::vector{32, 32} : std::vector{128}};
}

bool has_policy_head(const NetworkShape& shape) { return is_pooled(shape.architecture); }

void check_shape(const NetworkShape& shape) {
  if (is_pooled(shape.architecture)) network::PooledNetwork::check_channels(shape.hidden.front());
  if (shape.architecture == "patterns") network::PatternNetwork::check_widths(shape.hidden);
}

network::Model initial_model(const Game& game, const NetworkShape& shape, Random random) {
  network::Model model{game.variant(), shape.architecture};
  if (shape.architecture == "patterns") {
    model.tensors =
        pattern_tensors(*game.pattern_features(), shape.hidden[0], shape.hidden[1], random);
    return model;
  }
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
