#pragma once

#include <array>

#include "engine/reversi/bitboard.h"

namespace flipstone::reversi {

/// The baseline's points per legal move, and per disc of a finished game.
inline constexpr int kMobilityPoints = 5;
inline constexpr int kDiscPoints = 1000;

/// For each of the rows 1 to 4, the sum of the baseline's weights over every set of its squares.
inline constexpr auto kRowPoints = [] {
  constexpr std::array<std::array<int, 8>, 4> kWeights = {{
      {100, -20, 10, 5, 5, 10, -20, 100},
      {-20, -50, -2, -2, -2, -2, -50, -20},
      {10, -2, 1, 1, 1, 1, -2, 10},
      {5, -2, 1, 1, 1, 1, -2, 5},
  }};
  std::array<std::array<int16_t, 256>, 4> sums{};
  for (size_t row = 0; row < sums.size(); ++row) {
    for (unsigned set = 1; set < 256; ++set) {
      sums[row][set] =
          static_cast<int16_t>(sums[row][set & (set - 1)] + kWeights[row][std::countr_zero(set)]);
    }
  }
  return sums;
}();

/// The sum of the baseline's weights over `discs`. Rows 5 to 8 mirror rows 4 to 1.
constexpr int square_points(Bits discs) {
  int points = 0;
  for (size_t row = 0; row < 4; ++row) {
    points +=
        kRowPoints[row][discs >> 8 * row & 255] + kRowPoints[row][discs >> 8 * (7 - row) & 255];
  }
  return points;
}

}  // namespace flipstone::reversi
