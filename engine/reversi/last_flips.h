#pragma once

#include <array>
#include <cstdint>

#include "engine/reversi/bitboard.h"

namespace flipstone::reversi {

/// [place of the move][own discs]: the discs that turn on a line with no other empty square.
inline constexpr auto kLineFlips = [] {
  std::array<std::array<uint8_t, 256>, 8> counts{};
  for (int place = 0; place < 8; ++place) {
    for (int own = 0; own < 256; ++own) {
      for (const int step : {-1, 1}) {
        int end = place + step;
        while (end >= 0 && end < 8 && (own >> end & 1) == 0) end += step;
        if (end >= 0 && end < 8) counts[place][own] += (end - place) * step - 1;
      }
    }
  }
  return counts;
}();

inline constexpr auto kDiagonals = [] {
  std::array<std::array<Bits, 2>, 64> diagonals{};
  for (int square = 0; square < 64; ++square) {
    for (int other = 0; other < 64; ++other) {
      const int dx = other % 8 - square % 8;
      const int dy = other / 8 - square / 8;
      if (dx == dy || dx == -dy) diagonals[square][dx == dy ? 0 : 1] |= bit(other);
    }
  }
  return diagonals;
}();

/// How many discs a move on the last empty square turns. Products gather each line into a byte.
/// In a source that is compiled for several instruction sets, GCC runs out of room for inlining.
[[gnu::always_inline]] constexpr int last_flips(Bits own, unsigned square) {
  constexpr Bits kFileA = 0x0101010101010101;
  const auto& by_column = kLineFlips[square % 8];
  return by_column[own >> (square & 56) & 255] +
         by_column[(own & kDiagonals[square][0]) * kFileA >> 56] +
         by_column[(own & kDiagonals[square][1]) * kFileA >> 56] +
         kLineFlips[square / 8][(own >> square % 8 & kFileA) * 0x0102040810204080 >> 56];
}

}  // namespace flipstone::reversi
