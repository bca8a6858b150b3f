#pragma once

#include "engine/core/aligned.h"
#include "networks/model.h"
#include "networks/patterns/features.h"

namespace flipstone::network::patterns {

/// The "patterns" architecture in integers: the sum of one embedding per feature, a ReLU, and one
/// of several heads, each a ReLU layer and an output.
struct PatternNetwork {
  /// Both layers are a multiple of this wide, and at most kMaxWidth.
  static constexpr size_t kBlock = 16;
  static constexpr size_t kMaxWidth = 128;
  /// A head's activations lose this many bits, so that their sum fits 32.
  static constexpr int kActivationShift = 7;

  /// Throws unless the network can have these layers.
  static void check_widths(const std::vector<int>& hidden);

  /// Throws if the tensors do not fit.
  explicit PatternNetwork(const Model& model);

  /// A ReLU commutes with a positive scale, so each neuron holds the size of its output weight, and
  /// only the sign is left to apply. No board overflows any sum.
  struct Head {
    /// [pair of channels][neuron][2].
    AlignedVector<int16_t> weights;
    AlignedVector<int32_t> biases;
    AlignedVector<int32_t> signs;
    /// The logit is (output_bias + the signed activations) >> output_shift.
    int32_t output_bias = 0;
    int output_shift = 0;
  };

  size_t channels = 0;
  size_t neurons = 0;
  /// [slot][channel].
  AlignedVector<int16_t> embeddings;
  std::vector<Head> heads;
};

}  // namespace flipstone::network::patterns
