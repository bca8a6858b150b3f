#include <array>
#include <cstring>

// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_TUPLES_ACCUMULATOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_TUPLES_ACCUMULATOR_INL_H
#undef FLIPSTONE_TUPLES_ACCUMULATOR_INL_H
#else
#define FLIPSTONE_TUPLES_ACCUMULATOR_INL_H
#endif

#include <hwy/highway.h>

#include "engine/networks/dense-inl.h"
#include "engine/networks/tuples/features.h"
#include "engine/reversi/evaluators-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::network::tuples::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Activations = std::array<int16_t, kWidestLayer>;

/// The logit, from activations of 0 or more. kNeurons promises the head's width; 0 is any.
template <size_t kNeurons>
HWY_INLINE int run_head(const Head& head, Activations& active, size_t channels) {
  const size_t neurons = kNeurons > 0 ? kNeurons : head.biases.size();
  int32_t logit = head.output_bias;
#if FLIPSTONE_SCALAR
  for (size_t neuron = 0; neuron < neurons; ++neuron) {
    int32_t sum = head.biases[neuron];
    for (size_t i = 0; i < channels; ++i)
      sum += active[i] * head.weights[(i / 2 * neurons + neuron) * 2 + i % 2];
    logit += head.signs[neuron] * (std::max(sum, 0) >> kActivationShift);
  }
#else
  // Makes the compiler read the array from memory, where picking an element costs no shuffle.
  asm("" : "+m"(active));

  // One instruction multiplies a pair of channels by each neuron's pair of weights.
  const hn::CappedTag<int32_t, kBlock> wide;
  const hn::Repartition<int16_t, decltype(wide)> narrow;
  constexpr size_t kGroup = kNeurons > 0 ? kNeurons : kBlock;
  constexpr size_t kLanes = hn::MaxLanes(wide);
  auto total = hn::Zero(wide);
  for (size_t first = 0; first < neurons; first += kGroup) {
    hn::Vec<decltype(wide)> sums[kGroup / kLanes];  // NOLINT(*-avoid-c-arrays)
    for (size_t k = 0; k < kGroup / kLanes; ++k)
      sums[k] = hn::Load(wide, &head.biases[first + k * kLanes]);
#pragma GCC unroll 4
    for (size_t i = 0; i < channels; i += 2) {
      int32_t pair = 0;
      std::memcpy(&pair, &active[i], sizeof(pair));
      const auto pairs = hn::BitCast(narrow, hn::Set(wide, pair));
      const int16_t* weights = &head.weights[i * neurons + 2 * first];
      for (size_t k = 0; k < kGroup / kLanes; ++k)
        sums[k] = network::HWY_NAMESPACE::add_pair_products(
            wide, pairs, hn::Load(narrow, weights + 2 * k * kLanes), sums[k]);
    }
    for (size_t k = 0; k < kGroup / kLanes; ++k) {
      const auto activation = hn::ShiftRight<kActivationShift>(hn::Max(sums[k], hn::Zero(wide)));
      total = hn::Add(total, hn::Mul(activation, hn::Load(wide, &head.signs[first + k * kLanes])));
    }
  }
  logit += network::HWY_NAMESPACE::sum_of_lanes(wide, total);
#endif
  return std::clamp(logit >> head.output_shift, -search::kMaxLogit, search::kMaxLogit);
}

using reversi::HWY_NAMESPACE::kMaxPlies;

/// Keeps the index of every pattern along a line of play. An architecture adds `logit()`.
class PatternAccumulator {
 public:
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

 protected:
  /// Feature i picks the slot kLayout.origins[i] + offsets[i].
  HWY_INLINE const int16_t* offsets(Bits own_moves, Bits other_moves, int stones) {
    top_->offsets[kPatternCount] = static_cast<int16_t>(std::popcount(own_moves));
    top_->offsets[kPatternCount + 1] = static_cast<int16_t>(std::popcount(other_moves));
    top_->offsets[kPatternCount + 2] = static_cast<int16_t>(stones);
    return top_->offsets.data();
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

  static HWY_INLINE const std::array<int16_t, kWidth>& powers(Bits squares) {
    return kLayout.powers[std::countr_zero(squares)];
  }
  template <size_t kSize>
  static HWY_INLINE Vector load(const std::array<int16_t, kSize>& from, size_t at) {
    return hn::Load(Tag(), &from[at]);
  }
  static HWY_INLINE void store(Vector vector, Ply* to, size_t at) {
    hn::Store(vector, Tag(), &to->offsets[at]);
  }

  std::array<Ply, kMaxPlies + 1> stack_{};
  Ply* top_ = stack_.data();
};

}  // namespace flipstone::network::tuples::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
