#pragma once

#include <utility>

#include "engine/reversi/bitboard.h"

namespace flipstone::reversi {

/// Some of `discs` that can never be turned. A disc is safe along a line that is full, or on which
/// the edge or another safe disc of its side is next to it.
[[gnu::always_inline]] constexpr Bits stable_discs(Bits discs, Bits empty) {
  constexpr Bits kNotA = 0xFEFEFEFEFEFEFEFE;
  constexpr Bits kNotH = 0x7F7F7F7F7F7F7F7F;
  // The squares that a step up, and a step down, each line can reach.
  constexpr std::array<Bits, 4> kUp = {kNotA, ~Bits{0}, kNotH, kNotA};
  constexpr std::array<Bits, 4> kDown = {kNotH, ~Bits{0}, kNotA, kNotH};

  std::array<Bits, 4> safe{};
  for (size_t line = 0; line < 4; ++line) {
    Bits open = empty;
    Bits up = kUp[line];
    Bits down = kDown[line];
    for (Bits step = kSteps[line]; step <= 4 * kSteps[line]; step *= 2) {
      open |= (open << step & up) | (open >> step & down);
      up &= up << step;
      down &= down >> step;
    }
    safe[line] = ~open | ~kInside[line];
  }
  Bits stable = 0;
  for (Bits before = 1; stable != before;) {
    before = std::exchange(stable, discs);
    for (size_t line = 0; line < 4; ++line)
      stable &= safe[line] | before << kSteps[line] | before >> kSteps[line];
  }
  return stable;
}

}  // namespace flipstone::reversi
