#include "engine/networks/patterns/network.h"

namespace flipstone::network::patterns {

PatternNetwork::PatternNetwork(const Model& model) {
  const PatternFeatures& features = pattern_features();
  const Tensor& table = checked_table(model, features, kTable);
  channels = table.shape[1];
  neurons = widths_of(model)[1];

  std::vector<double> scales = channel_bounds(table, features, std::identity());
  for (double& scale : scales) scale = kMaxFixedSum / scale;
  embeddings.resize(features.row_of_slot.size() * channels);
  int16_t* fixed = embeddings.data();
  for (const int32_t row : features.row_of_slot) {
    const float* real = &table.values[row * channels];
    for (size_t i = 0; i < channels; ++i) *fixed++ = to_fixed(real[i] * scales[i]);
  }
  heads = quantise_heads(model, scales);
}

constexpr const char* kRecipe = R"(
generations: 160
selfplay: {games: 8000, search: plain, depth: 2, exact: 10}
replay: {games: 200000}
train: {steps: 500, batch: 2048, learning_rate: 0.005, decay_generations: 160, weight_decay: 0.1, lambda: 0.85}
arena: {pairs: 100, rating_every: 5, rating_pairs: 1000}
)";

Architecture architecture() {
  return {
      .name = "patterns",
      .games = {"reversi"},
      .usual_widths = {16, 16},
      .recipes = {{"reversi", kRecipe}},
      .table = kTable,
      .part_size = 256,
      .check_widths = check_widths,
      .widths_of = widths_of,
      .recognise = [](const Model& model) { return recognise(model, kTable); },
      .initial_tensors =
          [](const Game&, const Widths& widths, Random& random) {
            return initial_tensors(pattern_features(), kTable, widths, random);
          },
      .evaluator = make_evaluator,
      .activations = [](const Game&,
                        const Widths& widths) { return kFeatureCount + widths[0] + widths[1]; },
  };
}

}  // namespace flipstone::network::patterns
