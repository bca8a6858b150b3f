#pragma once

#include <array>

#include "engine/core/random.h"
#include "engine/reversi/bitboard.h"

namespace flipstone::reversi {

/// For each row of each side, the Zobrist keys of every set of its squares, already combined.
inline constexpr auto kRowKeys = [] {
  std::array<std::array<uint64_t, 256>, 16> keys{};
  Random random(1);
  for (auto& row : keys) {
    for (unsigned set = 1; set < row.size(); ++set) {
      const unsigned rest = set & (set - 1);
      row[set] = rest == 0 ? random.next() : row[rest] ^ row[set ^ rest];
    }
  }
  return keys;
}();

/// Leaves need no key, so it is cheaper to compute one where needed than to update it per flip.
constexpr uint64_t zobrist_key(Discs discs) {
  uint64_t key = 0;
  for (size_t row = 0; row < 8; ++row) {
    key ^=
        kRowKeys[row][discs.own >> 8 * row & 255] ^ kRowKeys[8 + row][discs.other >> 8 * row & 255];
  }
  return key;
}

}  // namespace flipstone::reversi
