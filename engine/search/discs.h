#pragma once

#include <cmath>
#include <numbers>

#include "engine/core/portable_math.h"

namespace flipstone::search {

/// The final margin that a logit of 1 stands for. A network learns the mean of
/// tanh(margin / margin_scale) over the games that may follow, and their spread draws that mean
/// towards 0. For normal margins it is close to the tanh of the mean margin on a wider scale.
inline double discs_per_logit(double margin_scale) {
  // In discs. It gives a slope of 1 by `flipstone-errors`, at 18 empty squares.
  constexpr double kSpread = 10;
  return std::sqrt(margin_scale * margin_scale + std::numbers::pi / 2 * kSpread * kSpread);
}

/// The final margin that a network's value stands for. It may exceed the board.
inline double discs_of_value(double value, double margin_scale) {
  return portable_atanh(value) * discs_per_logit(margin_scale);
}

inline double value_of_discs(double discs, double margin_scale) {
  return portable_tanh(discs / discs_per_logit(margin_scale));
}

}  // namespace flipstone::search
