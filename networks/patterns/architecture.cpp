#include "networks/architecture.h"

#include <cmath>

#include "networks/patterns/network.h"
#include "networks/patterns/search.h"

namespace flipstone::network::patterns {
namespace {

Tensors initial_tensors(const Game& /*game*/, const Widths& widths, Random& random) {
  const PatternFeatures& features = pattern_features();
  const int64_t channels = widths[0];
  const int64_t neurons = widths[1];
  const int64_t heads = features.head_count;
  // A pattern that is never seen says nothing. The counts are always there, and set the channels
  // apart.
  Tensor table = uniform_tensor(features.row_count, channels, 0.1, random);
  const int32_t first_count = features.row_of_slot[features.ranges[features.patterns.size()].first];
  std::fill_n(table.values.begin(), first_count * channels, 0.0F);
  // The heads start out alike, so that a channel comes to mean the same to each.
  const auto for_each_head = [&](const Tensor& one, std::vector<int64_t> shape) {
    Tensor all{std::move(shape), {}};
    for (int64_t head = 0; head < heads; ++head)
      all.values.insert(all.values.end(), one.values.begin(), one.values.end());
    return all;
  };
  return {
      {"embedding.weight", std::move(table)},
      {"heads.hidden.weight",
       for_each_head(uniform_tensor(neurons, channels, 1 / std::sqrt(channels), random),
                     {heads, neurons, channels})},
      {"heads.hidden.bias", {{heads, neurons}, std::vector<float>(heads * neurons, 0.1F)}},
      {"heads.output.weight",
       for_each_head(uniform_tensor(1, neurons, 1 / std::sqrt(neurons), random), {heads, neurons})},
      {"heads.output.bias", {{heads}, std::vector<float>(heads)}}};
}

}  // namespace

Architecture architecture() {
  return {
      .name = "patterns",
      .games = {"reversi"},
      .usual_widths = {16, 16},
      .symmetric = true,
      .check_widths = PatternNetwork::check_widths,
      .widths_of =
          [](const Model& model) {
            const std::vector<int64_t>& shape = model.tensors.at("heads.hidden.weight").shape;
            return Widths{static_cast<int>(shape[2]), static_cast<int>(shape[1])};
          },
      .recognise =
          [](const Model& model) { return model.tensors.contains("heads.hidden.weight") ? 8 : 0; },
      .initial_tensors = initial_tensors,
      .evaluator = make_evaluator,
      .activations = [](const Game&,
                        const Widths& widths) { return kFeatureCount + widths[0] + widths[1]; },
  };
}

}  // namespace flipstone::network::patterns
