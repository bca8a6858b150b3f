#include "engine/networks/corners/network.h"

#include <cmath>

#include "base/io/error.h"

namespace flipstone::network::corners {

CornerNetwork::CornerNetwork(const Model& model) {
  const PatternFeatures& features = corner_features();
  const Tensor& table = checked_table(model, features, kTable);
  channels = table.shape[1];
  neurons = widths_of(model)[1];

  std::vector<double> scales;
  std::vector<double> square_scales;
  for (const double bound : channel_bounds(table, features, [](size_t channel) {
         return channel < kCornerChannels ? channel - channel % 4 : channel;
       })) {
    const double gain = std::ceil(bound / kClip);
    const double clip = std::floor(kMaxFixedSum / gain);
    if (clip < 1) throw Error("has weights too large for integer inference");
    gains.push_back(static_cast<int16_t>(gain));
    clips.push_back(static_cast<int16_t>(clip));
    scales.push_back(clip / kClip);
    const double unit = gain * scales.back();
    square_scales.push_back(unit * unit / 65536);
  }

  const std::vector<int32_t> sources = channel_sources(channels);
  embeddings.resize(features.row_of_slot.size() * channels);
  int16_t* fixed = embeddings.data();
  for (size_t slot = 0; slot < features.row_of_slot.size(); ++slot) {
    const float* real = &table.values[features.row_of_slot[slot] * channels];
    const int32_t* source = &sources[features.symmetry_of_slot[slot] * channels];
    for (size_t i = 0; i < channels; ++i) *fixed++ = to_fixed(real[source[i]] * scales[i]);
  }
  heads = quantise_heads(model, square_scales);
}

constexpr const char* kRecipe = R"(
generations: 160
selfplay: {games: 4000, search: plain, depth: 2, exact: 8}
replay: {games: 2000000, share: 0.4, held_out: 0.005}
train:
  steps: 150
  batch: 4096
  schedule: inverse_root
  learning_rate: 0.005
  averaging: 0.1
  weight_decay: 0.05
  lambda: 0.8
arena: {pairs: 100, rating_every: 10, rating_pairs: 2000}
)";

Architecture architecture() {
  return {
      .name = "corners",
      .games = {"reversi"},
      .usual_widths = {32, 32},
      .recipes = {{"reversi", kRecipe}},
      .table = kTable,
      .part_size = 256,
      .check_widths = check_widths,
      .widths_of = widths_of,
      .recognise = [](const Model& model) { return recognise(model, kTable); },
      .initial_tensors =
          [](const Game&, const Widths& widths, Random& random) {
            return initial_tensors(corner_features(), kTable, widths, random);
          },
      .evaluator = make_evaluator,
      .activations =
          [](const Game&, const Widths& widths) {
            return kAllFeatures + size_t{2} * widths[0] + widths[1];
          },
  };
}

const PatternFeatures& corner_features() {
  static const PatternFeatures features = [] {
    PatternFeatures all;
    for (int side = 0; side < 2; ++side) {
      all.add_slots(kMoveShape, 2);
      all.ranges.insert(all.ranges.end(), 4, {kLayout.slot_count + side * kMoveSlots, kMoveSlots});
    }
    all.extract_more = move_slots;
    return all;
  }();
  return features;
}

std::vector<int32_t> channel_sources(size_t channels) {
  std::vector<int32_t> sources(64 * channels);
  for (size_t both = 0; both < 64; ++both) {
    for (size_t i = 0; i < channels; ++i)
      sources[both * channels + turned(turned(i, both % 8), both / 8)] = static_cast<int32_t>(i);
  }
  return sources;
}

std::vector<int32_t> first_sources() {
  std::vector<int32_t> firsts(kAllFeatures);
  for (size_t i = 0; i < kAllFeatures; ++i) firsts[i] = 8 * static_cast<int32_t>(placement(i));
  return firsts;
}

}  // namespace flipstone::network::corners
