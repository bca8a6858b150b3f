// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_GOMOKU_RANKED_MOVES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_GOMOKU_RANKED_MOVES_INL_H
#undef FLIPSTONE_GOMOKU_RANKED_MOVES_INL_H
#else
#define FLIPSTONE_GOMOKU_RANKED_MOVES_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <span>

#include "engine/gomoku/position.h"
#include "engine/search/tree.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::gomoku::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A node's moves by their logits. Each has a key above 0, and a likelier move a higher one.
class RankedMoves {
 public:
  /// Logits and surprises count in this part of a unit.
  static constexpr int kUnit = 64;
  static constexpr int kAboveAll = INT32_MAX;

  /// The logit is in search::kLogitUnit.
  static int key_of(Move cell, int logit) {
    return (std::clamp(logit, -kMostLogit / 2, kMostLogit) + kMostLogit) << 9 | cell;
  }
  static Move move_of(int key) { return key != 0 ? static_cast<Move>(key & 511) : kNoMove; }
  /// How much more surprising a move is than the likeliest.
  static int gap(int top, int key) { return (top - key) >> kKeyBits; }

  bool empty() const { return count_ == 0; }

  HWY_INLINE void assign(std::span<const Move> cells, const auto& logit_of) {
    count_ = cells.size();
    for (size_t i = 0; i < count_; ++i) keys_[i] = key_of(cells[i], logit_of(cells[i]));
    std::fill_n(&keys_[count_], kLanes, 0);
  }

  /// The highest key below the bound, or 0 if there is none.
  HWY_INLINE int best_below(int bound) const {
    const Tag tag;
    auto best = hn::Zero(tag);
    for (size_t i = 0; i < count_; i += kLanes) {
      const auto keys = hn::LoadU(tag, &keys_[i]);
      best = hn::Max(best, hn::IfThenElseZero(hn::Lt(keys, hn::Set(tag, bound)), keys));
    }
    return hn::GetLane(hn::MaxOfLanes(tag, best));
  }

  /// The surprise of the likeliest move, which is 0 if it has no rival.
  HWY_INLINE int doubt(int top) const {
    // Each odds against it is rounded to a power of two, in steps of 11/16 of a unit.
    const Tag tag;
    auto odds = hn::Zero(tag);
    for (size_t i = 0; i < count_; i += kLanes) {
      const auto gaps =
          hn::ShiftRight<kKeyBits>(hn::Sub(hn::Set(tag, top), hn::LoadU(tag, &keys_[i])));
      const auto halvings = hn::Min(hn::Mul(gaps, hn::Set(tag, 23)), hn::Set(tag, 20 << 10));
      // The fraction of a halving is drawn straight.
      const auto rest = hn::Sub(hn::Set(tag, 2048), hn::And(halvings, hn::Set(tag, 1023)));
      odds = hn::Add(odds, hn::Shr(rest, hn::ShiftRight<10>(halvings)));
    }
    return (search::log2_sixteenths(hn::GetLane(hn::SumOfLanes(tag, odds))) - 11 * 16) * 11 / 4;
  }

 private:
  using Tag = hn::CappedTag<int32_t, 16>;
  static constexpr size_t kLanes = hn::MaxLanes(Tag());
  /// Below the units of a gap, a key has the rest of the logit, and then the cell.
  static constexpr int kKeyBits = 15;
  static constexpr int kMostLogit = 1 << 19;

  size_t count_ = 0;
  std::array<int32_t, kMaxCells + kLanes> keys_;
};

}  // namespace flipstone::gomoku::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
