// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_AREAS_ACCUMULATOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_AREAS_ACCUMULATOR_INL_H
#undef FLIPSTONE_AREAS_ACCUMULATOR_INL_H
#else
#define FLIPSTONE_AREAS_ACCUMULATOR_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <span>

#include "engine/networks/areas/changes.h"
#include "engine/networks/areas/network.h"
#include "engine/networks/dense-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::network::areas::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using namespace network::HWY_NAMESPACE;

/// The loops are unrolled for this width.
inline constexpr size_t kUsualChannels = 32;

/// Each cell's sum of embeddings as one side sees it, as features come and go.
class CellSums {
 public:
  CellSums(const AreasNetwork& network, size_t cell_count)
      : network_(network), cells_(cell_count * network.channels) {}

  void reset() { std::ranges::fill(cells_, int16_t{0}); }
  /// [cell][channel].
  const int16_t* data() const { return cells_.data(); }

  /// Makes the changes, or with kUndo takes them back.
  template <bool kUndo>
  HWY_INLINE void apply(std::span<const Change> changes) {
    network_.channels == kUsualChannels ? apply<kUndo>(changes, kUsualChannels)
                                        : apply<kUndo>(changes, network_.channels);
  }

 private:
  template <bool kUndo>
  HWY_INLINE void apply(std::span<const Change> changes, size_t channels) {
    const hn::CappedTag<int16_t, kUsualChannels> tag;
    const int16_t* rows = network_.embeddings.data();
    int16_t* cells = cells_.data();
    for (const Change change : changes) {
      int16_t* sums = cells + change.cell * channels;
      for (size_t i = 0; i < channels; i += hn::Lanes(tag)) {
        const auto step = hn::Sub(hn::Load(tag, rows + change.to * channels + i),
                                  hn::Load(tag, rows + change.from * channels + i));
        const auto before = hn::Load(tag, sums + i);
        hn::Store(kUndo ? hn::Sub(before, step) : hn::Add(before, step), tag, sums + i);
      }
    }
  }

  const AreasNetwork& network_;
  AlignedVector<int16_t> cells_;
};

/// All that follows the cells' sums. A stone changes the areas of most of the board, so they are
/// found anew in one pass. A signal and its gate share a 32-bit lane, and an area takes the gate's
/// half of one, so that a multiply-add of pairs gives each product without a shuffle.
class AreasHead {
 public:
  AreasHead(const AreasNetwork& network, int size)
      : network_(network),
        size_(size),
        cap_(static_cast<int>(AreasNetwork::kMaxActivation) << network.channel_bits),
        pairs_(network.channels / 2),
        areas_(pairs_ * size * size),
        pools_(3 * pairs_),
        cell_weights_(network.channels),
        area_weights_(network.channels),
        dense_(network.head) {}

  /// The value's logit. `sums` must stay as they are while the policy is asked for.
  int evaluate(const int16_t* sums) {
    sums_ = sums;
    const bool is_usual = size_ == kUsualSize && pairs_ == kUsualPairs;
    for (size_t pair = 0; pair < pairs_; pair += kPairs)
      is_usual ? pool<kUsualSize>(pair) : pool<0>(pair);
    return dense_.run(pools_.data());
  }

  void prepare_policy() {
    const int32_t* weights = dense_.run_branch<AreasNetwork::kPolicyBits>(
        network_.policy, static_cast<int64_t>(AreasNetwork::kMaxPolicyWeight)
                             << AreasNetwork::kPolicyBits);
    const auto weight = [weights](size_t index) { return static_cast<int16_t>(weights[index]); };
    constexpr auto kDivisor = static_cast<int>(AreasNetwork::kAreaDivisor);
    for (size_t pair = 0; pair < pairs_; ++pair) {
      cell_weights_[2 * pair + 1] = weight(pair);
      cell_weights_[2 * pair] = weight(pairs_ + pair);
      area_weights_[2 * pair] = static_cast<int16_t>(weight(2 * pairs_ + pair) / kDivisor);
    }
    for (size_t pair = 0; 3 * pairs_ + pair < network_.policy.outputs; ++pair) {
      area_weights_[2 * pair + 1] = static_cast<int16_t>(
          (weight(3 * pairs_ + pair) << AreasNetwork::kMaxActivationBits) / kDivisor);
    }
  }

  HWY_INLINE int policy(size_t cell) const {
    const int shift = network_.channel_bits + AreasNetwork::kPolicyBits - search::kLogitBits;
    const int cap = cap_;
    auto logit = hn::Zero(Wide());
    for (size_t pair = 0; pair < pairs_; pair += kPairs) {
      const auto active = activations(sums_ + 2 * (cell * pairs_ + pair), cap);
      const auto area = hn::Load(Wide(), &areas_[cell * pairs_ + pair]);
      // With the gate as a share of its cap, the product fits the free half of the area's lane.
      const auto product =
          hn::ShiftRightSame(hn::Add(dot(active, area), hn::Set(Wide(), cap / 2)),
                             network_.channel_bits + AreasNetwork::kMaxActivationBits);
      const auto own = dot(active, load(&cell_weights_[2 * pair]));
      const auto near =
          dot(hn::Or(area, hn::ShiftLeft<16>(product)), load(&area_weights_[2 * pair]));
      logit = hn::Add(logit, hn::Add(hn::ShiftRightSame(own, shift),
                                     hn::ShiftRightSame(near, shift - AreasNetwork::kAreaShift)));
    }
#if FLIPSTONE_SCALAR
    return hn::GetLane(hn::SumOfLanes(Wide(), logit));
#else
    return sum_of_lanes(Wide(), logit);
#endif
  }

 private:
  using Wide = hn::CappedTag<int32_t, FLIPSTONE_SCALAR ? 1 : 16>;
  using Pairs = hn::Vec<Wide>;
  static constexpr size_t kPairs = hn::MaxLanes(Wide());
  static constexpr size_t kUsualSize = gomoku::Rules().size;
  static constexpr size_t kUsualPairs = kUsualChannels / 2;
  static constexpr size_t kRadius = AreasNetwork::kRadius;
  static constexpr size_t kSide = 2 * kRadius + 1;

#if FLIPSTONE_SCALAR
  static Pairs join(int low, int high) { return hn::Set(Wide(), high * 65536 + (low & 0xFFFF)); }
  static Pairs load(const int16_t* pair) { return join(pair[0], pair[1]); }
  static Pairs activations(const int16_t* sums, int cap) {
    return join(std::clamp<int>(sums[0], 0, cap), std::clamp<int>(sums[1], 0, cap));
  }
  static Pairs dot(Pairs first, Pairs second) {
    const int32_t a = hn::GetLane(first);
    const int32_t b = hn::GetLane(second);
    return hn::Set(Wide(),
                   static_cast<int16_t>(a) * static_cast<int16_t>(b) + (a >> 16) * (b >> 16));
  }
#else
  using Narrow = hn::Repartition<int16_t, Wide>;

  static HWY_INLINE Pairs load(const int16_t* pairs) {
    return hn::BitCast(Wide(), hn::Load(Narrow(), pairs));
  }
  static HWY_INLINE Pairs activations(const int16_t* sums, int cap) {
    return hn::BitCast(Wide(), hn::Min(hn::Max(hn::Load(Narrow(), sums), hn::Zero(Narrow())),
                                       hn::Set(Narrow(), static_cast<int16_t>(cap))));
  }
  /// For each lane, the products of the lower halves and of the upper halves, added.
  static HWY_INLINE Pairs dot(Pairs first, Pairs second) {
    return add_pair_products(Wide(), hn::BitCast(Narrow(), first), hn::BitCast(Narrow(), second),
                             hn::Zero(Wide()));
  }
#endif

  /// Each product is cut by itself, so that every turn of a board has the same sum.
  static HWY_INLINE Pairs product_of(Pairs first, Pairs second) {
    return hn::ShiftRight<AreasNetwork::kProductShift>(dot(first, second));
  }

  /// The last rows of the board, with row y at y % kSide.
  using Rows = Pairs[kSide][gomoku::kMaxSize];  // NOLINT(*-avoid-c-arrays)
  /// One pass down the board, for the pairs of one vector.
  struct Sweep {
    size_t size;
    size_t stride;
    int cap;
    const int16_t* sums;
    int32_t* areas;
    Pairs squares;
    Pairs products;
    Pairs peaks;
  };

  /// Reads row y if it is on the board, and writes the areas that end there if their centres are.
  /// A total is the sum of a column's signals, down to its row.
  template <bool kReads, bool kWrites>
  static HWY_INLINE void pool_row(size_t y, Rows& all_totals, Rows& all_active, Sweep& sweep) {
    const size_t size = sweep.size;
    Pairs* totals = all_totals[y % kSide];
    const Pairs* above = all_totals[((kReads ? y : size) + kSide - 1) % kSide];
    Pairs* active = all_active[y % kSide];
    const Pairs* centres = all_active[(y + kSide - kRadius) % kSide];
    Pairs columns[gomoku::kMaxSize];  // NOLINT(*-avoid-c-arrays)
    Pairs area = hn::Set(Wide(), 1 << (AreasNetwork::kAreaShift - 1));
#pragma GCC unroll 24
    for (size_t x = 0; x < size + kRadius; ++x) {
      if (x < size) {
        Pairs total = above[x];
        if constexpr (kReads) {
          active[x] = activations(sweep.sums + 2 * sweep.stride * (y * size + x), sweep.cap);
          const Pairs signals = hn::ShiftRight<16>(active[x]);
          sweep.squares = hn::Add(sweep.squares, product_of(signals, signals));
          total = hn::Add(total, signals);
        }
        columns[x] = hn::Sub(total, totals[x]);
        if constexpr (kReads) totals[x] = total;
        area = hn::Add(area, columns[x]);
      }
      if (x >= kSide) area = hn::Sub(area, columns[x - kSide]);
      if (!kWrites || x < kRadius) continue;
      const Pairs rounded = hn::ShiftRight<AreasNetwork::kAreaShift>(area);
      hn::Store(rounded, Wide(), sweep.areas + sweep.stride * ((y - kRadius) * size + x - kRadius));
      const Pairs product = product_of(centres[x - kRadius], rounded);
      sweep.products = hn::Add(sweep.products, product);
      sweep.peaks = hn::Max(sweep.peaks, product);
    }
  }

  /// kFixed is the side of the board, for which the loops unroll; or 0 for any.
  template <size_t kFixed>
  HWY_NOINLINE void pool(size_t pair) {
    const Wide tag;
    const size_t size = kFixed > 0 ? kFixed : size_;
    const Pairs zero = hn::Zero(tag);
    Sweep sweep{
        size, kFixed > 0 ? kUsualPairs : pairs_, cap_, sums_ + 2 * pair, &areas_[pair], zero, zero,
        zero};
    Rows all_totals;
    Rows all_active;
    for (auto& totals : all_totals) {
#pragma GCC unroll 20
      for (size_t x = 0; x < size; ++x) totals[x] = zero;
    }
    size_t y = 0;
    for (; y < kRadius; ++y) pool_row<true, false>(y, all_totals, all_active, sweep);
    for (; y < size; ++y) pool_row<true, true>(y, all_totals, all_active, sweep);
    for (; y < size + kRadius; ++y) pool_row<false, true>(y, all_totals, all_active, sweep);
    hn::Store(hn::ShiftRight<AreasNetwork::kPoolShift>(sweep.squares), tag, &pools_[pair]);
    hn::Store(hn::ShiftRight<AreasNetwork::kPoolShift>(sweep.products), tag,
              &pools_[pairs_ + pair]);
    hn::Store(sweep.peaks, tag, &pools_[2 * pairs_ + pair]);
  }

  const AreasNetwork& network_;
  size_t size_;
  int cap_;
  /// Of a signal and its gate, in each cell.
  size_t pairs_;
  const int16_t* sums_ = nullptr;
  AlignedVector<int32_t> areas_;
  AlignedVector<int32_t> pools_;
  AlignedVector<int16_t> cell_weights_;
  AlignedVector<int16_t> area_weights_;
  DenseRunner dense_;
};

}  // namespace flipstone::network::areas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
