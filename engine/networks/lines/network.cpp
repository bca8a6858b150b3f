#include "engine/networks/lines/network.h"

#include <cmath>

#include "base/io/error.h"

#include <numeric>
#include "engine/networks/architecture.h"
#include "engine/networks/areas/network.h"

namespace flipstone::network::lines {
namespace {

/// For each channel, a scale at which no cell's sum overflows 16 bits.
std::vector<double> channel_scales(const Tensor& table) {
  std::vector<double> scales(table.shape[1], 0.5);
  for (size_t row = 0; row < table.values.size(); row += scales.size()) {
    for (size_t i = 0; i < scales.size(); ++i)
      scales[i] = std::max<double>(scales[i], std::abs(table.values[row + i]));
  }
  for (double& scale : scales) scale = kMaxFixedSum / (LineFeatures::kFeaturesPerCell * scale);
  return scales;
}

void quantise_policy(const std::vector<float>& weights, const std::vector<double>& scales,
                     LinesNetwork& network) {
  double total = 0;
  for (size_t i = 0; i < scales.size(); ++i) total += std::abs(weights[i]) / scales[i];
  int bits = 30;
  while (bits >= search::kLogitBits && std::ldexp(total, bits) > kMaxFixedSum) --bits;
  if (bits < search::kLogitBits) throw Error("policy has a weight too large for integer inference");
  network.policy_shift = bits - search::kLogitBits;
  for (size_t side = 0; side < 2; ++side) {
    network.policy_weights[side].resize(network.width);
    for (size_t i = 0; i < scales.size(); ++i) {
      network.policy_weights[side][2 * i + side] =
          static_cast<int16_t>(std::round(std::ldexp(weights[i] / scales[i], bits)));
    }
  }
}

}  // namespace

void LinesNetwork::check_channels(int64_t channels) {
  if (channels % kChannelBlock == 0 && channels <= kMaxChannels) return;
  throw Error("the first layer's width must be a multiple of {}, up to {}", kChannelBlock,
              kMaxChannels);
}

LinesNetwork::LinesNetwork(const Model& model) {
  const Tensor table = areas::whole_embeddings(model);
  check_channels(table.shape[1]);
  std::vector<double> scales = channel_scales(table);
  const size_t channels = scales.size();
  width = 2 * channels;
  quantise_policy(model.tensor("policy.weight", {1, table.shape[1]}).values, scales, *this);

  embeddings.resize(LineFeatures::row_count() * width);
  const std::vector<int> opposites = LineFeatures::opposite_rows();
  for (size_t row = 0; row < opposites.size(); ++row) {
    if (opposites[row] == LineFeatures::kUnusedRow) continue;
    for (size_t i = 0; i < channels; ++i) {
      const auto fixed =
          static_cast<int16_t>(std::lround(table.values[row * channels + i] * scales[i]));
      embeddings[row * width + 2 * i] = embeddings[opposites[row] * width + 2 * i + 1] = fixed;
    }
  }

  for (double& scale : scales) scale *= kPoolDivisor;
  head = DenseLayers(model, scales);
  model.expect_tensor_count(3 + head.tensor_count());
}

namespace {

Tensors initial_tensors(const Game& /*game*/, const Widths& widths, Random& random) {
  Tensors tensors = areas::initial_embeddings(widths[0], 1, random);
  tensors["policy.weight"] = uniform_tensor(1, widths[0], 1, random);
  add_dense_tensors(tensors, widths[0], widths, 1, random);
  return tensors;
}

}  // namespace

Architecture architecture() {
  return {
      .name = "lines",
      .games = {"gomoku"},
      .usual_widths = {32, 32},
      .has_policy = true,
      .recipes = areas::architecture().recipes,
      .table = areas::kTable,
      .check_widths = [](const Widths& widths) { LinesNetwork::check_channels(widths[0]); },
      .widths_of = areas::widths_of,
      .recognise =
          [](const Model& model) {
            return model.tensors.contains("classes.weight") &&
                           !model.tensors.contains("policy.bias")
                       ? gomoku::Rules().size
                       : 0;
          },
      .initial_tensors = initial_tensors,
      .evaluator = make_evaluator,

      .activations =
          [](const Game& game, const Widths& widths) {
            return std::accumulate(widths.begin(), widths.end(), 2 * game.cell_count() * widths[0]);
          },
  };
}

}  // namespace flipstone::network::lines
