// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_REVERSI_LAST_SQUARES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_REVERSI_LAST_SQUARES_INL_H
#undef FLIPSTONE_REVERSI_LAST_SQUARES_INL_H
#else
#define FLIPSTONE_REVERSI_LAST_SQUARES_INL_H
#endif

#include <hwy/highway.h>

#include "engine/reversi/last_flips.h"
#include "engine/reversi/moves-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::reversi::HWY_NAMESPACE {

/// The squares of the quadrant that a square is in.
HWY_INLINE Bits quadrant_of(int square) { return Bits{0x0F0F0F0F} << (square & 36); }

/// The quadrants with an odd number of empty squares, where a move may be the last.
HWY_INLINE Bits odd_quadrants(Bits empty) {
  Bits odd = 0;
  for (const int corner : {0, 4, 32, 36})
    odd |= (std::popcount(empty & quadrant_of(corner)) & 1) * quadrant_of(corner);
  return odd;
}

/// Solves the last few squares, where nearly all of a solver's nodes are, with code of its own for
/// each number of them. Like the solver, it returns a lower bound on the final margin if that is
/// above alpha, else an upper bound.
class LastSquares {
 public:
  static constexpr int kMost = 6;

  /// The moves that it has made since the last call.
  uint64_t take_nodes() { return std::exchange(nodes_, 0); }

  /// `odd` is odd_quadrants() of the kEmpty squares.
  template <int kEmpty>
  HWY_NOINLINE int solve(Discs discs, int alpha, Bits odd) {
    Bits moves = moves_of(discs);
    if (moves == 0) [[unlikely]] {
      if (moves_of(discs.after_pass()) == 0) return discs.margin();
      return -solve<kEmpty>(discs.after_pass(), -alpha - 1, odd);
    }
    int best = -64;
    do {
      const Bits early = moves & odd;
      const Move square = first_square(early != 0 ? early : moves);
      moves ^= bit(square);
      ++nodes_;
      const Discs next = discs.after(square, flips_of(discs, square));
      if constexpr (kEmpty == 3) {
        best = std::max(best, -two(next, -alpha - 1));
      } else {
        best = std::max(best, -solve<kEmpty - 1>(next, -alpha - 1, odd ^ quadrant_of(square)));
      }
    } while (best <= alpha && moves != 0);
    return best;
  }

  int solve_any(Discs discs, int alpha) {
    const Bits odd = odd_quadrants(discs.empty());
    switch (std::popcount(discs.empty())) {
      case 0:
        return discs.margin();
      case 1:
        return one(discs, first_square(discs.empty()));
      case 2:
        return two(discs, alpha);
      case 3:
        return solve<3>(discs, alpha, odd);
      case 4:
        return solve<4>(discs, alpha, odd);
      case 5:
        return solve<5>(discs, alpha, odd);
      default:
        return solve<kMost>(discs, alpha, odd);
    }
  }

 private:
  static constexpr int kNoScore = -65;

  /// Both sides' flips are found, as that is quicker than a branch on the first.
  static HWY_INLINE int one(Discs discs, int square) {
    const int lead = 2 * std::popcount(discs.own) - 63;
    const int own = last_flips(discs.own, square);
    const int other = last_flips(discs.other, square);
    const int without =
        lead - 2 * other - 1 + 2 * (static_cast<int>(other == 0) & static_cast<int>(lead > 0));
    const int has_move = -static_cast<int>(own != 0);
    return ((lead + 2 * own + 1) & has_move) | (without & ~has_move);
  }

  /// kNoScore if the side to move has no move.
  HWY_INLINE int two_by_a_move(Discs discs, int alpha) {
    const Bits empty = discs.empty();
    const Move first = first_square(empty);
    const Move second = first_square(empty & (empty - 1));
    int best = kNoScore;
    if (const Bits flips = flips_of(discs, first)) {
      ++nodes_;
      best = -one(discs.after(first, flips), second);
      if (best > alpha) return best;
    }
    if (const Bits flips = flips_of(discs, second)) {
      ++nodes_;
      best = std::max(best, -one(discs.after(second, flips), first));
    }
    return best;
  }

  HWY_INLINE int two(Discs discs, int alpha) {
    const int best = two_by_a_move(discs, alpha);
    return best != kNoScore ? best : two_after_a_pass(discs, alpha);
  }

  HWY_NOINLINE int two_after_a_pass(Discs discs, int alpha) {
    const int best = two_by_a_move(discs.after_pass(), -alpha - 1);
    return best != kNoScore ? -best : discs.margin();
  }

  uint64_t nodes_ = 0;
};

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
