#pragma once

#include <cmath>
#include <numbers>

namespace flipstone::search {

/// The final margin that a logit of 1 stands for. A network learns the mean of
/// tanh(margin / margin_scale) over the games that may follow, and their spread draws that mean
/// towards 0. For normal margins it is close to the tanh of the mean margin on a wider scale.
inline double discs_per_logit(double margin_scale) {
  // In discs. It gives a slope of 1 by `flipstone-errors`, at 18 empty squares.
  constexpr double kSpread = 10;
  return std::sqrt(margin_scale * margin_scale + std::numbers::pi / 2 * kSpread * kSpread);
}

}  // namespace flipstone::search
