// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_PATTERNS_LOGIT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_PATTERNS_LOGIT_INL_H
#undef FLIPSTONE_PATTERNS_LOGIT_INL_H
#else
#define FLIPSTONE_PATTERNS_LOGIT_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstring>

#include "networks/dense-inl.h"
#include "networks/patterns/network.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::network::patterns::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using namespace network::HWY_NAMESPACE;

/// Makes the compiler read the array from memory, where picking an element costs no shuffle.
HWY_INLINE void keep_in_memory(auto& array) { asm("" : "+m"(array)); }

/// The logit of a pattern network, where feature i picks the slot kLayout.origins[i] + offsets[i].
///
/// kChannels and kNeurons promise the widths, which unrolls every loop; 0 is any. It is too long to
/// repeat at each place where the search evaluates.
template <size_t kChannels, size_t kNeurons>
HWY_NOINLINE int pattern_logit(const PatternNetwork& network, const int16_t* offsets,
                               int head_index) {
  const size_t channels = kChannels > 0 ? kChannels : network.channels;
  const size_t neurons = kNeurons > 0 ? kNeurons : network.neurons;
  const PatternNetwork::Head& head = network.heads[head_index];
  const auto row = [&, table = network.embeddings.data()](size_t feature) {
    return table + kLayout.origins[feature] * channels +
           offsets[feature] * static_cast<ptrdiff_t>(channels);
  };
  alignas(64) std::array<int16_t, PatternNetwork::kMaxWidth> active;
  int32_t logit = head.output_bias;

#if FLIPSTONE_SCALAR
  std::fill_n(active.begin(), channels, int16_t{0});
  for (size_t feature = 0; feature < kFeatureCount; ++feature) {
    for (size_t i = 0; i < channels; ++i)
      active[i] = static_cast<int16_t>(active[i] + row(feature)[i]);
  }
  for (size_t neuron = 0; neuron < neurons; ++neuron) {
    int32_t sum = head.biases[neuron];
    for (size_t i = 0; i < channels; ++i)
      sum += std::max<int>(active[i], 0) * head.weights[(i / 2 * neurons + neuron) * 2 + i % 2];
    logit += head.signs[neuron] * (std::max(sum, 0) >> PatternNetwork::kActivationShift);
  }
#else
  constexpr size_t kGroup = kChannels > 0 ? kChannels : PatternNetwork::kBlock;
  using Tag = hn::CappedTag<int16_t, kGroup>;
  constexpr size_t kLanes = hn::MaxLanes(Tag());
  for (size_t at = 0; at < channels; at += kGroup) {
    hn::Vec<Tag> sums[kGroup / kLanes];  // NOLINT(*-avoid-c-arrays)
    for (auto& sum : sums) sum = hn::Zero(Tag());
#pragma GCC unroll 64
    for (size_t feature = 0; feature < kFeatureCount; ++feature) {
      for (size_t k = 0; k < kGroup / kLanes; ++k)
        sums[k] = hn::Add(sums[k], hn::Load(Tag(), row(feature) + at + k * kLanes));
    }
    for (size_t k = 0; k < kGroup / kLanes; ++k)
      hn::Store(hn::Max(sums[k], hn::Zero(Tag())), Tag(), &active[at + k * kLanes]);
  }

  keep_in_memory(active);

  // One instruction multiplies a pair of channels by each neuron's pair of weights.
  const hn::CappedTag<int32_t, PatternNetwork::kBlock> wide;
  const hn::Repartition<int16_t, decltype(wide)> narrow;
  auto total = hn::Zero(wide);
  for (size_t neuron = 0; neuron < neurons; neuron += hn::Lanes(wide)) {
    auto sum = hn::Load(wide, &head.biases[neuron]);
    auto unused = hn::Zero(wide);
    for (size_t i = 0; i < channels; i += 2) {
      int32_t pair = 0;
      std::memcpy(&pair, &active[i], sizeof(pair));
      sum = hn::ReorderWidenMulAccumulate(wide, hn::BitCast(narrow, hn::Set(wide, pair)),
                                          hn::Load(narrow, &head.weights[i * neurons + 2 * neuron]),
                                          sum, unused);
    }
    const auto activation =
        hn::ShiftRight<PatternNetwork::kActivationShift>(hn::Max(sum, hn::Zero(wide)));
    total = hn::Add(total, hn::Mul(activation, hn::Load(wide, &head.signs[neuron])));
  }
  logit += sum_of_lanes(wide, total);
#endif
  return std::clamp(logit >> head.output_shift, -search::kMaxLogit, search::kMaxLogit);
}

}  // namespace flipstone::network::patterns::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
