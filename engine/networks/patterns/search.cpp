#include "engine/networks/patterns/network.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/networks/patterns/search.cpp"
#include <hwy/foreach_target.h>

#include "engine/networks/tuples/accumulator-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::network::patterns::HWY_NAMESPACE {

using namespace tuples::HWY_NAMESPACE;
using reversi::HWY_NAMESPACE::moves_of;

/// kChannels and kNeurons promise the widths, which unrolls every loop; 0 is any. It is too long to
/// repeat at each place where the search evaluates.
template <size_t kChannels, size_t kNeurons>
HWY_NOINLINE int pattern_logit(const PatternNetwork& network, const int16_t* offsets, int head) {
  const size_t channels = kChannels > 0 ? kChannels : network.channels;
  const int16_t* table = network.embeddings.data();
  alignas(64) Activations active;
  constexpr size_t kGroup = kChannels > 0 ? kChannels : kBlock;
  using Tag = hn::CappedTag<int16_t, kGroup>;
  constexpr size_t kLanes = hn::MaxLanes(Tag());
  for (size_t at = 0; at < channels; at += kGroup) {
    hn::Vec<Tag> sums[kGroup / kLanes];  // NOLINT(*-avoid-c-arrays)
    for (auto& sum : sums) sum = hn::Zero(Tag());
#pragma GCC unroll 64
    for (size_t feature = 0; feature < kFeatureCount; ++feature) {
      const int16_t* row = table + kLayout.origins[feature] * channels +
                           offsets[feature] * static_cast<ptrdiff_t>(channels);
      for (size_t k = 0; k < kGroup / kLanes; ++k)
        sums[k] = hn::Add(sums[k], hn::Load(Tag(), row + at + k * kLanes));
    }
    for (size_t k = 0; k < kGroup / kLanes; ++k)
      hn::Store(hn::Max(sums[k], hn::Zero(Tag())), Tag(), &active[at + k * kLanes]);
  }
  return run_head<kNeurons>(network.heads[head], active, channels);
}

class Accumulator : public PatternAccumulator {
 public:
  explicit Accumulator(const PatternNetwork& network) : network_(network) {}

  HWY_INLINE int logit(Discs discs) {
    const int stones = std::popcount(~discs.empty());
    const int16_t* picked = offsets(moves_of(discs), moves_of(discs.after_pass()), stones);
    if (network_.neurons == 16 && network_.channels == 16)
      return pattern_logit<16, 16>(network_, picked, head_of(stones));
    if (network_.neurons == 16 && network_.channels == 32)
      return pattern_logit<32, 16>(network_, picked, head_of(stones));
    return pattern_logit<0, 0>(network_, picked, head_of(stones));
  }

 private:
  const PatternNetwork& network_;
};

std::unique_ptr<search::Worker> worker(const reversi::WorkerSetup& setup,
                                       const PatternNetwork& network) {
  return reversi::HWY_NAMESPACE::network_worker<Accumulator>(setup, network);
}

}  // namespace flipstone::network::patterns::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flipstone::network::patterns {

HWY_EXPORT(worker);

search::Evaluator make_evaluator(const Game& /*game*/, const Model& model, double blend) {
  return reversi::network_evaluator(
      [network = std::make_shared<PatternNetwork>(model)](const reversi::WorkerSetup& setup) {
        return HWY_DYNAMIC_DISPATCH(worker)(setup, *network);
      },
      blend);
}

}  // namespace flipstone::network::patterns
#endif
