#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engine/core/move.h"
#include "engine/core/portable_math.h"

namespace flipstone::search {

/// What a policy is made of.
enum class PolicySource : uint8_t {
  kValues,  ///< The value after each move, for the side that makes it.
  kHead,    ///< The logits of the network's policy head.
};

struct Preference {
  Move move = kNoMove;
  double logit = 0;
};

/// The probability of each move.
inline std::vector<double> softmax(const std::vector<Preference>& moves, double temperature) {
  std::vector<double> shares;
  if (moves.empty()) return shares;
  shares.reserve(moves.size());
  const double top = std::ranges::max(moves, {}, &Preference::logit).logit;
  double sum = 0;
  for (const Preference& move : moves)
    sum += shares.emplace_back(portable_exp((move.logit - top) / temperature));
  for (double& share : shares) share /= sum;
  return shares;
}

}  // namespace flipstone::search
