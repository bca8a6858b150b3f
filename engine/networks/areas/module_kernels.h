#pragma once

#include <span>

#include "engine/networks/areas/features.h"

namespace flipstone::network::areas {

using Features = std::span<const LineFeatures::Feature>;

/// A dense layer, with its weights both ways round: [output][input], and [input][output].
struct FloatLayer {
  size_t inputs;
  size_t outputs;
  const float* by_output;
  const float* by_input;
  const float* biases;
};

/// An areas network up to its head's last hidden layer and its policy, for one board, in floats.
/// LibTorch's general operations would write out every cell's vectors of a whole batch; these keep
/// one board's in the cache.
struct FloatNetwork {
  size_t size;
  size_t channels;
  /// [row][channel].
  const float* embeddings;
  /// The hidden layers, and then the one that gives the policy's weights.
  std::span<const FloatLayer> layers;
  /// Room for three times [cell][half of the channels], on a cache line.
  float* scratch;
};

/// One board's values, or their gradients, at each stage.
struct Stages {
  /// The pools, and then the outputs of each layer.
  std::array<float*, 4> head;
  float* logits;
};

void areas_forward(const FloatNetwork& network, Features features, const Stages& values);

/// Takes the gradients of the logits and of the last hidden layer. It leaves those of each layer as
/// they are before its clipping, and adds to `embeddings`.
void areas_backward(const FloatNetwork& network, Features features, const Stages& values,
                    const Stages& gradients, float* embeddings);

}  // namespace flipstone::network::areas
