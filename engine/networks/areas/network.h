#pragma once

#include "engine/networks/dense.h"

#include "engine/core/game.h"
#include "engine/networks/model.h"
#include "engine/search/worker.h"

#include <cstdlib>
#include "engine/networks/areas/features.h"

namespace flipstone::network::areas {

/// The "areas" architecture in integers. Each cell sums the embeddings of its four lines,
/// and clips them. The first half of its channels are its signals, which spread over the 5x5 area
/// around it, and the second half its gates. A gate times its area is a product. The head reads the
/// board's pools: the sums of the signals' squares and of the products, and each product's peak. So
/// the network knows which threats lie near each other, and the worst of each kind.
///
/// The head's last hidden layer also sets the policy's weights, by which each cell's signals,
/// gates, areas and products give its logit: a move counts differently in attack and in defence.
///
/// A head of one hidden layer reads no peaks, and has no weights for the products.
struct AreasNetwork {
  /// An area reaches this far from its centre.
  static constexpr int kRadius = 2;
  static constexpr int kMaxActivationBits = 2;
  static constexpr float kMaxActivation = 1 << kMaxActivationBits;
  /// The sums over an area and over the board are divided by these.
  static constexpr float kAreaDivisor = 5;
  static constexpr float kPoolDivisor = 16;
  /// The policy's weights are clipped to this size.
  static constexpr float kMaxPolicyWeight = 16;

  /// The bits after the point of the policy's weights, and the most and the fewest of a channel.
  static constexpr int kPolicyBits = 10;
  static constexpr int kMostChannelBits = 12;
  static constexpr int kFewestChannelBits = 8;
  /// The bits that are dropped so that nothing overflows: of an area, of each cell's product, and
  /// of their sum.
  static constexpr int kAreaShift = 4;
  static constexpr int kProductShift = 7;
  static constexpr int kPoolShift = 4;

  /// How many pools, and how many of the policy's weights, there are under a head of that depth.
  static size_t pool_count(size_t channels, size_t depth) { return channels / 2 * (depth + 1); }
  static size_t weight_count(size_t channels, size_t depth) { return channels / 2 * (depth + 2); }

  /// Throws unless they are the channels and the head's layers, in sizes that fit the vectors.
  static void check_widths(const std::vector<int>& widths);

  /// Throws if the tensors do not fit.
  explicit AreasNetwork(const Model& model);

  size_t channels = 0;
  /// As many as the largest embedding allows.
  int channel_bits = kMostChannelBits;
  /// [row][channel], with each gate followed by its signal.
  AlignedVector<int16_t> embeddings;
  DenseLayers head;
  /// Gives the weights of the signals, of the gates, of the areas, and of the products.
  DenseLayers::Layer policy;
};

search::Evaluator make_evaluator(const Game& game, const Model& model, double blend);

/// [cell][cell]: the matrix that takes a board's signals to its areas.
inline Tensor area_matrix(int size) {
  const int cells = size * size;
  Tensor matrix{{cells, cells}, {}};
  for (int centre = 0; centre < cells; ++centre) {
    for (int cell = 0; cell < cells; ++cell) {
      const int distance =
          std::max(std::abs(cell % size - centre % size), std::abs(cell / size - centre / size));
      matrix.values.push_back(distance <= AreasNetwork::kRadius ? 1 / AreasNetwork::kAreaDivisor
                                                                : 0);
    }
  }
  return matrix;
}

}  // namespace flipstone::network::areas
