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

/// For each square, the squares beyond it on each line: upwards, and then downwards.
alignas(64) inline constexpr auto kRays = [] {
  std::array<std::array<Bits, 8>, 64> rays{};
  for (int square = 0; square < 64; ++square) {
    for (int other = square + 1; other < 64; ++other) {
      const int dx = other % 8 - square % 8;
      const int dy = other / 8 - square / 8;
      const std::array<bool, 4> on_line = {dy == 0, dx == 0, dx == -dy, dx == dy};
      for (size_t line = 0; line < 4; ++line) {
        rays[square][line] |= on_line[line] ? bit(other) : 0;
        rays[other][4 + line] |= on_line[line] ? bit(square) : 0;
      }
    }
  }
  return rays;
}();

/// On each ray, the run of the other side's discs turns if the square that stops it is an own one.
HWY_INLINE Bits flips_of(Discs discs, int square) {
  const LineTag tag;
  const Lines zero = hn::Zero(tag);
  const Lines own = hn::Set(tag, discs.own);
  const Lines other = hn::Set(tag, discs.other);

  // Upwards the nearest stop is the lowest bit, which a subtraction finds.
  const Lines up = hn::Load(tag, kRays[square].data());
  const Lines stops = hn::AndNot(other, up);
  const Lines below_stop = stops + hn::Set(tag, ~Bits{0});
  const Lines turned_up = hn::IfThenZeroElse(hn::AndNot(below_stop, stops & own) == zero,
                                             hn::AndNot(stops, below_stop & up));

  // Downwards it is the highest, which casts a shadow over the rest of the ray.
  const Lines step = hn::LoadU(tag, kSteps.data());
  const Lines down = hn::Load(tag, kRays[square].data() + 4);
  Lines shadow = hn::AndNot(other, down);
  shadow = shadow | shadow >> step;
  shadow = shadow | shadow >> (step + step);
  shadow = shadow | shadow >> hn::ShiftLeft<2>(step);
  const Lines run = hn::AndNot(shadow, down);
  return any_line(turned_up | hn::IfThenZeroElse(((run >> step) & down & own) == zero, run));
}

#else

HWY_INLINE Bits moves_of(Discs discs) { return scalar_moves(discs); }
HWY_INLINE bool surely_has_move(Discs /*discs*/) { return false; }
HWY_INLINE Bits flips_of(Discs discs, int square) { return scalar_flips(discs, square); }

#endif

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
