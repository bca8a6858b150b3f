// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_REVERSI_MOVES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_REVERSI_MOVES_INL_H
#undef FLIPSTONE_REVERSI_MOVES_INL_H
#else
#define FLIPSTONE_REVERSI_MOVES_INL_H
#endif

#include <hwy/highway.h>

#include "engine/reversi/bitboard.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::reversi::HWY_NAMESPACE {

// The four lines take one lane each, which needs a shift per lane. SSE4 has none.
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2

namespace hn = hwy::HWY_NAMESPACE;
using LineTag = hn::FixedTag<uint64_t, 4>;
using Lines = hn::Vec<LineTag>;

struct Runs {
  Lines up;
  Lines down;
};

/// run_up and run_down on all four lines.
HWY_INLINE Runs runs_from(Bits start, Bits other, Lines step) {
  const LineTag tag;
  const Lines from = hn::Set(tag, start);
  const Lines discs = hn::Set(tag, other) & hn::LoadU(tag, kInside.data());
  const Lines two_steps = step + step;
  const Lines pairs_up = discs & (discs << step);
  const Lines pairs_down = pairs_up >> step;
  Lines up = discs & (from << step);
  Lines down = discs & (from >> step);
  up = hn::OrAnd(up, discs, up << step);
  down = hn::OrAnd(down, discs, down >> step);
  for (int twice = 0; twice < 2; ++twice) {
    up = hn::OrAnd(up, pairs_up, up << two_steps);
    down = hn::OrAnd(down, pairs_down, down >> two_steps);
  }
  return {up, down};
}

HWY_INLINE Bits any_line(Lines lines) {
  const hn::Half<LineTag> half;
  const auto pair = hn::LowerHalf(half, lines) | hn::UpperHalf(half, lines);
  return hn::GetLane(pair | hn::Shuffle01(pair));
}

HWY_INLINE Bits moves_of(Discs discs) {
  const Lines step = hn::LoadU(LineTag(), kSteps.data());
  const Runs runs = runs_from(discs.own, discs.other, step);
  return any_line((runs.up << step) | (runs.down >> step)) & discs.empty();
}

/// Whether a move would flip one lone disc. There nearly always is one, and it is cheap to see.
HWY_INLINE bool surely_has_move(Discs discs) {
  const LineTag tag;
  const Lines step = hn::LoadU(tag, kSteps.data());
  const Lines own = hn::Set(tag, discs.own);
  const Lines empty = hn::Set(tag, discs.empty());
  const Lines flanked = hn::OrAnd((own << step) & (empty >> step), own >> step, empty << step);
  const Lines inside = hn::Set(tag, discs.other) & hn::LoadU(tag, kInside.data());
  return !hn::AllTrue(tag, (flanked & inside) == hn::Zero(tag));
}

HWY_INLINE Bits flips_of(Discs discs, int square) {
  const LineTag tag;
  const Lines step = hn::LoadU(tag, kSteps.data());
  const Lines own = hn::Set(tag, discs.own);
  const Runs runs = runs_from(bit(square), discs.other, step);
  return any_line(hn::IfThenZeroElse(((runs.up << step) & own) == hn::Zero(tag), runs.up) |
                  hn::IfThenZeroElse(((runs.down >> step) & own) == hn::Zero(tag), runs.down));
}

#else

HWY_INLINE Bits moves_of(Discs discs) { return scalar_moves(discs); }
HWY_INLINE bool surely_has_move(Discs /*discs*/) { return false; }
HWY_INLINE Bits flips_of(Discs discs, int square) { return scalar_flips(discs, square); }

#endif

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
