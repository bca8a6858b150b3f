#include "engine/networks/corners/network.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/networks/corners/search.cpp"
#include <hwy/foreach_target.h>

#include "engine/networks/tuples/accumulator-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::network::corners::HWY_NAMESPACE {

using namespace tuples::HWY_NAMESPACE;
using reversi::HWY_NAMESPACE::moves_of;

inline constexpr size_t kUsualNeurons = 32;

/// The features in the order of their placements, so that each symmetry is applied once, to a sum.
inline constexpr std::array<uint8_t, kAllFeatures> kByPlacement = [] {
  std::array<uint8_t, kAllFeatures> order{};
  size_t count = 0;
  for (size_t symmetry = 0; symmetry < 8; ++symmetry) {
    for (size_t feature = 0; feature < kAllFeatures; ++feature) {
      if (placement(feature) == symmetry) order[count++] = static_cast<uint8_t>(feature);
    }
  }
  return order;
}();

/// [symmetry][channel]: the two bytes, of a block of 16, that go there.
alignas(64) inline constexpr std::array<std::array<int16_t, kWidestLayer>, 8> kShuffles = [] {
  std::array<std::array<int16_t, kWidestLayer>, 8> shuffles{};
  for (size_t symmetry = 0; symmetry < 8; ++symmetry) {
    for (size_t i = 0; i < kWidestLayer; ++i)
      shuffles[symmetry][turned(i, symmetry)] = static_cast<int16_t>(i % 8 * 0x202 + 0x100);
  }
  return shuffles;
}();

/// kWidth promises the channels, and a head of kUsualNeurons, which unrolls every loop; 0 is any.
template <size_t kWidth>
HWY_INLINE int corner_logit(const CornerNetwork& network, const int16_t* offsets,
                            const int32_t* moves, int head) {
  const size_t channels = kWidth > 0 ? kWidth : network.channels;
  const auto row = [&, table = network.embeddings.data()](size_t feature) {
    if (feature >= kFeatureCount) return table + moves[feature - kFeatureCount] * channels;
    return table + kLayout.origins[feature] * channels +
           offsets[feature] * static_cast<ptrdiff_t>(channels);
  };
  alignas(64) Activations active;
#if FLIPSTONE_SCALAR
  std::array<int32_t, kWidestLayer> sums{};
  for (size_t feature = 0; feature < kAllFeatures; ++feature) {
    for (size_t i = 0; i < channels; ++i) sums[turned(i, placement(feature))] += row(feature)[i];
  }
  for (size_t i = 0; i < channels; ++i) {
    const int32_t raised = std::clamp<int32_t>(sums[i], 0, network.clips[i]) * network.gains[i];
    active[i] = static_cast<int16_t>(raised * raised >> 16);
  }
#else
  // A row is read whole, so that all its cache lines are on their way at once.
  constexpr size_t kGroup = kWidth > 0 ? kWidth : kBlock;
  const hn::CappedTag<int16_t, std::min(kGroup, 2 * kBlock)> tag;
  constexpr size_t kLanes = hn::MaxLanes(tag);
  constexpr size_t kTurned = (kCornerChannels + kLanes - 1) / kLanes;
  for (size_t at = 0; at < channels; at += kGroup) {
    hn::Vec<decltype(tag)> sums[kGroup / kLanes];  // NOLINT(*-avoid-c-arrays)
    hn::Vec<decltype(tag)> parts[kTurned];         // NOLINT(*-avoid-c-arrays)
    for (auto& sum : sums) sum = hn::Zero(tag);
    for (auto& part : parts) part = hn::Zero(tag);
#pragma GCC unroll 64
    for (size_t i = 0; i < kAllFeatures; ++i) {
      const int16_t* picked = row(kByPlacement[i]) + at;
      for (size_t k = 0; k < kGroup / kLanes; ++k) {
        auto& sum = k < kTurned ? parts[k] : sums[k];
        sum = hn::Add(sum, hn::Load(tag, picked + k * kLanes));
      }
      const size_t symmetry = placement(kByPlacement[i]);
      if (i + 1 < kAllFeatures && placement(kByPlacement[i + 1]) == symmetry) continue;
      for (size_t k = 0; k < kTurned; ++k) {
        const auto shuffle = hn::Load(tag, &kShuffles[symmetry][at + k * kLanes]);
        sums[k] = hn::Add(sums[k], hn::TableLookupBytes(parts[k], shuffle));
        parts[k] = hn::Zero(tag);
      }
    }
    for (size_t k = 0, i = at; k < kGroup / kLanes; ++k, i += kLanes) {
      const auto clipped = hn::Clamp(sums[k], hn::Zero(tag), hn::Load(tag, &network.clips[i]));
      const auto raised = hn::Mul(clipped, hn::Load(tag, &network.gains[i]));
      hn::Store(hn::MulHigh(raised, raised), tag, &active[i]);
    }
  }
#endif
  return run_head<(kWidth > 0 ? kUsualNeurons : 0)>(network.heads[head], active, channels);
}

class Accumulator : public PatternAccumulator {
 public:
  explicit Accumulator(const CornerNetwork& network) : network_(network) {}

  HWY_NOINLINE int logit(Discs discs) {
    const int stones = std::popcount(~discs.empty());
    const Bits own = moves_of(discs);
    const Bits other = moves_of(discs.after_pass());
    const int16_t* picked = offsets(own, other, stones);
    std::array<int32_t, kMoveFeatures> moves;
    move_slots(own, other, moves.data());
    const size_t width = network_.neurons == kUsualNeurons ? network_.channels : 0;
    if (width == 32) return corner_logit<32>(network_, picked, moves.data(), head_of(stones));
    if (width == 64) return corner_logit<64>(network_, picked, moves.data(), head_of(stones));
    return corner_logit<0>(network_, picked, moves.data(), head_of(stones));
  }

 private:
  const CornerNetwork& network_;
};

std::unique_ptr<search::Worker> worker(const reversi::WorkerSetup& setup,
                                       const CornerNetwork& network) {
  return reversi::HWY_NAMESPACE::network_worker<Accumulator>(setup, network);
}

}  // namespace flipstone::network::corners::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flipstone::network::corners {

HWY_EXPORT(worker);

search::Evaluator make_evaluator(const Game& /*game*/, const Model& model, double blend) {
  return reversi::network_evaluator(
      [network = std::make_shared<CornerNetwork>(model)](const reversi::WorkerSetup& setup) {
        return HWY_DYNAMIC_DISPATCH(worker)(setup, *network);
      },
      blend);
}

}  // namespace flipstone::network::corners
#endif
