#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "engine/core/move.h"

namespace flipstone::reversi {

/// A set of squares: bit 0 is a1, bit 7 is h1, bit 63 is h8.
using Bits = uint64_t;

constexpr Bits bit(int square) { return Bits{1} << square; }
constexpr Move first_square(Bits bits) { return static_cast<Move>(std::countr_zero(bits)); }

inline constexpr Bits kCorners = 0x8100000000000081;

/// The shift of one step along each of the four lines, and the squares on which a disc can be
/// outflanked along it without the line wrapping round the board.
inline constexpr std::array<Bits, 4> kSteps = {1, 8, 7, 9};
inline constexpr std::array<Bits, 4> kInside = {0x7E7E7E7E7E7E7E7E, 0x00FFFFFFFFFFFF00,
                                                0x007E7E7E7E7E7E00, 0x007E7E7E7E7E7E00};

/// The discs of a position, as the side to move sees them.
struct Discs {
  Bits own = 0;
  Bits other = 0;

  constexpr Bits empty() const { return ~(own | other); }
  constexpr Discs after_pass() const { return {other, own}; }
  constexpr Discs after(int square, Bits flips) const {
    return {other ^ flips, own | flips | bit(square)};
  }
  constexpr int lead() const { return std::popcount(own) - std::popcount(other); }

  /// The exact score of a finished game, in which the empty squares go to the winner.
  constexpr int margin() const {
    const int difference = lead();
    const int rest = std::popcount(empty());
    return difference == 0 ? 0 : (difference > 0 ? difference + rest : difference - rest);
  }
};

/// The unbroken runs of `discs` that start next to `from`, towards higher and lower squares.
constexpr Bits run_up(Bits from, Bits discs, Bits step) {
  const Bits pairs = discs & (discs << step);
  Bits run = discs & (from << step);
  run |= discs & (run << step);
  run |= pairs & (run << 2 * step);
  return run | (pairs & (run << 2 * step));
}

constexpr Bits run_down(Bits from, Bits discs, Bits step) {
  const Bits pairs = discs & (discs >> step);
  Bits run = discs & (from >> step);
  run |= discs & (run >> step);
  run |= pairs & (run >> 2 * step);
  return run | (pairs & (run >> 2 * step));
}

/// The squares that the side to move can play.
constexpr Bits scalar_moves(Discs discs) {
  Bits moves = 0;
  for (size_t line = 0; line < 4; ++line) {
    const Bits step = kSteps[line];
    const Bits inside = discs.other & kInside[line];
    moves |= run_up(discs.own, inside, step) << step | run_down(discs.own, inside, step) >> step;
  }
  return moves & discs.empty();
}

/// The discs that a move on an empty square turns.
constexpr Bits scalar_flips(Discs discs, int square) {
  Bits flips = 0;
  for (size_t line = 0; line < 4; ++line) {
    const Bits step = kSteps[line];
    const Bits up = run_up(bit(square), discs.other & kInside[line], step);
    const Bits down = run_down(bit(square), discs.other & kInside[line], step);
    flips |=
        ((up << step & discs.own) != 0 ? up : 0) | ((down >> step & discs.own) != 0 ? down : 0);
  }
  return flips;
}

}  // namespace flipstone::reversi
