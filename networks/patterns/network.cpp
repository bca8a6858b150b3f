#include "networks/patterns/network.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/search/score.h"
#include "io/error.h"

namespace flipstone::network::patterns {
namespace {

/// For each channel, a scale at which no choice of slots gives a sum past kMaxFixedSum. Sums wrap
/// round on the way, which does no harm.
std::vector<double> channel_scales(const Tensor& table, const PatternFeatures& features) {
  const size_t channels = table.shape[1];
  std::vector<double> lows(channels);
  std::vector<double> highs(channels);
  std::vector<float> least(channels);
  std::vector<float> most(channels);
  int32_t measured = -1;
  for (const auto [first, count] : features.ranges) {
    if (std::exchange(measured, first) != first) {
      std::ranges::fill(least, 0.0F);
      std::ranges::fill(most, 0.0F);
      for (int32_t slot = first; slot < first + count; ++slot) {
        const float* row = &table.values[features.row_of_slot[slot] * channels];
        for (size_t i = 0; i < channels; ++i) {
          least[i] = std::min(least[i], row[i]);
          most[i] = std::max(most[i], row[i]);
        }
      }
    }
    for (size_t i = 0; i < channels; ++i) {
      lows[i] += least[i];
      highs[i] += most[i];
    }
  }
  std::vector<double> scales(channels);
  for (size_t i = 0; i < channels; ++i)
    scales[i] = kMaxFixedSum / std::max({highs[i], -lows[i], 1.0});
  return scales;
}

PatternNetwork::Head quantise_head(std::span<const float> weights, std::span<const float> biases,
                                   std::span<const float> outputs, float output_bias,
                                   const std::vector<double>& scales) {
  const size_t channels = scales.size();
  const auto weight = [&](size_t neuron, size_t channel) {
    return std::abs(outputs[neuron]) * (weights[neuron * channels + channel] / scales[channel]);
  };
  double bound = std::abs(output_bias) + 1;
  for (size_t neuron = 0; neuron < biases.size(); ++neuron) {
    double up = std::abs(double{outputs[neuron]} * biases[neuron]);
    double down = up;
    for (size_t i = 0; i < channels; ++i)
      (weight(neuron, i) > 0 ? up : down) += kMaxFixedSum * std::abs(weight(neuron, i));
    bound = std::max({bound, up, down});
  }
  // Under 2^30 also keeps each weight, which meets activations of nearly 2^15, within 16 bits.
  constexpr int kLeastBits = search::kLogitBits + PatternNetwork::kActivationShift;
  int bits = 30;
  while (bits >= kLeastBits && std::ldexp(bound, bits) > 0x1.Ep29) --bits;
  if (bits < kLeastBits) throw Error("has weights too large for integer inference");

  const auto fixed = [&](double real) {
    return static_cast<int32_t>(std::round(std::ldexp(real, bits)));
  };
  PatternNetwork::Head head{AlignedVector<int16_t>(weights.size()),
                            {},
                            {},
                            fixed(output_bias) >> PatternNetwork::kActivationShift,
                            bits - kLeastBits};
  for (size_t neuron = 0; neuron < biases.size(); ++neuron) {
    head.biases.push_back(fixed(std::abs(double{outputs[neuron]}) * biases[neuron]));
    head.signs.push_back(outputs[neuron] < 0 ? -1 : 1);
    for (size_t i = 0; i < channels; ++i)
      head.weights[(i / 2 * biases.size() + neuron) * 2 + i % 2] =
          static_cast<int16_t>(fixed(weight(neuron, i)));
  }
  return head;
}

}  // namespace

void PatternNetwork::check_widths(const std::vector<int>& hidden) {
  const auto fits = [](size_t width) { return width % kBlock == 0 && width <= kMaxWidth; };
  if (hidden.size() == 2 && std::ranges::all_of(hidden, fits)) return;
  throw Error("patterns has two layers, each a multiple of {} wide, up to {}", kBlock, kMaxWidth);
}

PatternNetwork::PatternNetwork(const Model& model) {
  const PatternFeatures& features = pattern_features();
  const int64_t count = features.head_count;
  const Tensor& table = model.tensor("embedding.weight", {features.row_count, kAnyLength});
  const Tensor& weight = model.tensor("heads.hidden.weight", {count, kAnyLength, table.shape[1]});
  const Tensor& bias = model.tensor("heads.hidden.bias", {count, weight.shape[1]});
  const Tensor& output = model.tensor("heads.output.weight", {count, weight.shape[1]});
  const Tensor& output_bias = model.tensor("heads.output.bias", {count});
  model.expect_tensor_count(5);
  channels = table.shape[1];
  neurons = weight.shape[1];
  check_widths({static_cast<int>(channels), static_cast<int>(neurons)});

  const std::vector<double> scales = channel_scales(table, features);
  embeddings.resize(features.row_of_slot.size() * channels);
  int16_t* fixed = embeddings.data();
  for (const int32_t row : features.row_of_slot) {
    const float* real = &table.values[row * channels];
    // Raised above zero, so that the conversion rounds every value the same way.
    for (size_t i = 0; i < channels; ++i)
      *fixed++ = static_cast<int16_t>(static_cast<int32_t>(real[i] * scales[i] + 32768.5) - 32768);
  }
  for (int64_t head = 0; head < count; ++head) {
    const auto part = [&](const Tensor& tensor) {
      const size_t size = tensor.values.size() / count;
      return std::span(tensor.values).subspan(head * size, size);
    };
    heads.push_back(
        quantise_head(part(weight), part(bias), part(output), output_bias.values[head], scales));
  }
}

}  // namespace flipstone::network::patterns
