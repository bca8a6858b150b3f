// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_REVERSI_PATTERN_JUDGE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_REVERSI_PATTERN_JUDGE_INL_H
#undef FLIPSTONE_REVERSI_PATTERN_JUDGE_INL_H
#else
#define FLIPSTONE_REVERSI_PATTERN_JUDGE_INL_H
#endif

#include <hwy/highway.h>

#include "engine/network/pattern-inl.h"
#include "engine/reversi/judges-inl.h"
#include "engine/reversi/patterns.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::reversi::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Keeps the index of every pattern along a line of play. pattern_logit describes the parameters.
template <size_t kChannels, size_t kNeurons>
class PatternJudge : public LogitScores {
 public:
  explicit PatternJudge(const network::PatternNetwork& network) : network_(network) {}

  void reset(Discs discs) {
    top_ = stack_.data();
    *top_ = {};
    for (const Bits side : {discs.other, discs.own}) {
      for (int16_t& index : top_->offsets) index = static_cast<int16_t>(-index);
      for (Bits rest = side; rest != 0; rest &= rest - 1) {
        for (size_t i = 0; i < kWidth; i += kLanes)
          store(hn::Add(load(top_->offsets, i), load(powers(rest), i)), top_, i);
      }
    }
  }

  HWY_INLINE void push(Move square, Bits flips) {
    Vector turned[kWidth / kLanes];  // NOLINT(*-avoid-c-arrays)
    for (Vector& sum : turned) sum = hn::Zero(Tag());
    // As for a flat network, a few flips are added without asking whether there are that many.
    do {
      for (int flip = 0; flip < 4; ++flip, flips &= flips - 1) {
        for (size_t i = 0; i < kWidth; i += kLanes)
          turned[i / kLanes] = hn::Sub(turned[i / kLanes], load(powers(flips), i));
      }
    } while (flips != 0);
    for (size_t i = 0; i < kWidth; i += kLanes) {
      const Vector placed = hn::Add(load(top_->offsets, i), load(kLayout.powers[square], i));
      store(hn::Sub(hn::Add(turned[i / kLanes], turned[i / kLanes]), placed), top_ + 1, i);
    }
    ++top_;
  }

  void push_pass() {
    for (size_t i = 0; i < kWidth; i += kLanes) store(hn::Neg(load(top_->offsets, i)), top_ + 1, i);
    ++top_;
  }

  HWY_INLINE void pop() { --top_; }

  HWY_INLINE int evaluate(Discs discs) {
    const int count = std::popcount(~discs.empty());
    top_->offsets[kPatternCount] = static_cast<int16_t>(std::popcount(moves_of(discs)));
    top_->offsets[kPatternCount + 1] =
        static_cast<int16_t>(std::popcount(moves_of(discs.after_pass())));
    top_->offsets[kPatternCount + 2] = static_cast<int16_t>(count);
    return network::HWY_NAMESPACE::pattern_logit<kChannels, kNeurons>(
        network_, kLayout.origins, top_->offsets.data(), head_of(count));
  }

 private:
  using Tag = hn::CappedTag<int16_t, 16>;
  using Vector = hn::Vec<Tag>;
  static constexpr size_t kLanes = hn::MaxLanes(Tag());
  static constexpr size_t kWidth = PatternLayout::kWidth;

  /// The counts after the patterns are only set for an evaluation.
  struct alignas(64) Ply {
    std::array<int16_t, 64> offsets;
  };

  static HWY_INLINE const auto& powers(Bits squares) {
    return kLayout.powers[std::countr_zero(squares)];
  }
  template <size_t kSize>
  static HWY_INLINE Vector load(const std::array<int16_t, kSize>& from, size_t at) {
    return hn::Load(Tag(), &from[at]);
  }
  static HWY_INLINE void store(Vector vector, Ply* to, size_t at) {
    hn::Store(vector, Tag(), &to->offsets[at]);
  }

  const network::PatternNetwork& network_;
  std::array<Ply, kMaxPlies + 1> stack_{};
  Ply* top_ = stack_.data();
};

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
