// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_FLAT_ACCUMULATOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_FLAT_ACCUMULATOR_INL_H
#undef FLIPSTONE_FLAT_ACCUMULATOR_INL_H
#else
#define FLIPSTONE_FLAT_ACCUMULATOR_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <optional>

#include "engine/networks/dense-inl.h"
#include "engine/networks/flat/network.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::network::flat::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using namespace network::HWY_NAMESPACE;

/// The first layer's sums of a flat network along a line of play. The input only changes sign
/// with the side to move, so one sum serves both sides if the bias stays outside it.
///
/// kOneBlock promises a network for which is_one_block() holds, which unrolls every loop.
template <bool kOneBlock>
class FlatAccumulator {
 public:
  FlatAccumulator(const FlatNetwork& network, size_t max_plies)
      : network_(network),
        width_(network.width),
        stack_((max_plies + 1) * width_),
        top_(stack_.data()) {
    if (!network.head) return;
    head_.emplace(*network.head);
    activations_.resize(width_);
  }

  /// Starts again from an empty board.
  void clear() {
    top_ = stack_.data();
    std::fill_n(top_, width(), int16_t{0});
  }

  /// Adds the stones of `bits`, counted from `first_cell`: the side to move's if `sign` is +1.
  void add_stones(size_t first_cell, uint64_t bits, int sign) {
    const int16_t* rows = network_.weights.data() + first_cell * width();
    if (sign < 0) negate(top_, top_);
    for (; bits != 0; bits &= bits - 1) {
      const int16_t* row = rows + std::countr_zero(bits) * width();
#if FLIPSTONE_SCALAR
      for (size_t i = 0; i < width(); ++i) top_[i] = static_cast<int16_t>(top_[i] + row[i]);
#else
      for (size_t i = 0; i < width(); i += kLanes)
        store(hn::Add(load(top_ + i), load(row + i)), top_ + i);
#endif
    }
    if (sign < 0) negate(top_, top_);
  }

  /// The side to move fills `cell` and turns the stones of `flipped`; then the turn changes.
  /// Only a board of 64 cells may have flips.
  HWY_INLINE void push(size_t cell, uint64_t flipped) {
    const size_t width = this->width();
    const int16_t* rows = network_.weights.data();
    const int16_t* before = top_;
    int16_t* after = top_ += width;
    assert(after + width <= stack_.data() + stack_.size());
#if FLIPSTONE_SCALAR
    for (size_t i = 0; i < width; ++i)
      after[i] = static_cast<int16_t>(-before[i] - rows[cell * width + i]);
    for (; flipped != 0; flipped &= flipped - 1) {
      const int16_t* row = rows + std::countr_zero(flipped) * width;
      for (size_t i = 0; i < width; ++i) after[i] = static_cast<int16_t>(after[i] - 2 * row[i]);
    }
#else
    // A group of vectors stays in registers while every flipped stone is added.
    for (size_t at = 0; at < width; at += kGroup * kLanes) {
      Vector turned[kGroup];  // NOLINT(*-avoid-c-arrays)
      // Unless it is unrolled at once, GCC makes a memset of this, and keeps the sums in memory.
#pragma GCC unroll 8
      for (Vector& sum : turned) sum = hn::Zero(Tag());
      // The number of flips is hard to predict, so the first few are added without asking: with
      // none left, the index is 64, which is a row of zeros.
      uint64_t rest = flipped;
      while (rest != 0) {
        for (int flip = 0; flip < kBlindFlips; ++flip, rest &= rest - 1) {
          const int16_t* row = rows + std::countr_zero(rest) * width + at;
          for (size_t k = 0; k < kGroup; ++k)
            turned[k] = hn::Sub(turned[k], load(row + k * kLanes));
        }
      }
      for (size_t k = 0; k < kGroup; ++k) {
        const size_t i = at + k * kLanes;
        const Vector placed = hn::Add(load(before + i), load(rows + cell * width + i));
        store(hn::Sub(hn::Add(turned[k], turned[k]), placed), after + i);
      }
    }
#endif
  }

  void push_pass() {
    negate(top_, top_ + width());
    top_ += width();
  }

  HWY_INLINE void pop() { top_ -= width(); }

  /// The network's logit for the side to move.
  HWY_INLINE int output() {
    if (!kOneBlock && head_) return evaluate_layers(*head_);
    const int16_t* biases = network_.biases.data();
    const int16_t* weights = network_.output_weights.data();
    int32_t sum = network_.output_bias;
#if FLIPSTONE_SCALAR
    for (size_t i = 0; i < width(); ++i) sum += std::max(top_[i] + biases[i], 0) * weights[i];
#else
    const hn::ScalableTag<int32_t> wide;
    auto even = hn::Zero(wide);
    auto odd = hn::Zero(wide);
    for (size_t at = 0; at < width(); at += kGroup * kLanes) {
      for (size_t k = 0; k < kGroup; ++k) {
        const size_t i = at + k * kLanes;
        const Vector active = hn::Max(hn::Add(load(top_ + i), load(biases + i)), hn::Zero(Tag()));
        even = hn::ReorderWidenMulAccumulate(wide, active, load(weights + i), even, odd);
      }
    }
    sum += sum_of_lanes(wide, hn::Add(even, odd));
#endif
    return std::clamp(sum >> network_.output_shift, -search::kMaxLogit, search::kMaxLogit);
  }

 private:
#if !FLIPSTONE_SCALAR
  using Tag = hn::ScalableTag<int16_t>;
  using Vector = hn::Vec<Tag>;
  static constexpr size_t kLanes = hn::MaxLanes(Tag());
  static constexpr int kBlindFlips = kLanes >= 16 ? 4 : 1;
  static constexpr size_t kGroup = std::min<size_t>(8, FlatNetwork::kBlock / kLanes);

  static HWY_INLINE Vector load(const int16_t* from) { return hn::Load(Tag(), from); }
  static HWY_INLINE void store(Vector vector, int16_t* to) { hn::Store(vector, Tag(), to); }
#endif

  size_t width() const { return kOneBlock ? FlatNetwork::kBlock : width_; }

  void negate(const int16_t* from, int16_t* to) const {
#if FLIPSTONE_SCALAR
    for (size_t i = 0; i < width(); ++i) to[i] = static_cast<int16_t>(-from[i]);
#else
    for (size_t i = 0; i < width(); i += kLanes) store(hn::Neg(load(from + i)), to + i);
#endif
  }

  HWY_NOINLINE int evaluate_layers(DenseRunner& head) {
    for (size_t i = 0; i < width(); ++i)
      activations_[i] = std::max(top_[i] + network_.biases[i], 0);
    return head.run(activations_.data());
  }

  const FlatNetwork& network_;
  size_t width_;
  AlignedVector<int16_t> stack_;
  int16_t* top_;
  std::optional<DenseRunner> head_;
  AlignedVector<int32_t> activations_;
};

}  // namespace flipstone::network::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
