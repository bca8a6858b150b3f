// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_NETWORKS_DENSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_NETWORKS_DENSE_INL_H
#undef FLIPSTONE_NETWORKS_DENSE_INL_H
#else
#define FLIPSTONE_NETWORKS_DENSE_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "engine/networks/dense.h"
#include "engine/search/score.h"

/// Whether this pass compiles the scalar path, which is plain C++.
#define FLIPSTONE_SCALAR (HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128)

HWY_BEFORE_NAMESPACE();
namespace flipstone::network::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#if !FLIPSTONE_SCALAR
/// Halves the vector first, as narrow shuffles are the quicker ones.
template <class Tag>
HWY_INLINE int32_t sum_of_lanes(Tag tag, hn::Vec<Tag> vector) {
  if constexpr (hn::MaxLanes(Tag()) > 4) {
    const hn::Half<Tag> half;
    return sum_of_lanes(half, hn::Add(hn::LowerHalf(half, vector), hn::UpperHalf(half, vector)));
  } else {
    return hn::GetLane(hn::SumOfLanes(tag, vector));
  }
}

/// Adds to each lane of `sum` the products of its own two halves of `first` and `second`. Without
/// the last step, NEON would leave some of them in other lanes.
template <class Wide>
HWY_INLINE hn::Vec<Wide> add_pair_products(Wide wide, hn::Vec<hn::Repartition<int16_t, Wide>> first,
                                           hn::Vec<hn::Repartition<int16_t, Wide>> second,
                                           hn::Vec<Wide> sum) {
  auto rest = hn::Zero(wide);
  const auto some = hn::ReorderWidenMulAccumulate(wide, first, second, hn::Zero(wide), rest);
  return hn::Add(sum, hn::RearrangeToOddPlusEven(some, rest));
}
#endif

/// Runs a DenseLayers. One thread uses one.
class DenseRunner {
 public:
  explicit DenseRunner(const DenseLayers& head)
      : head_(head), activations_(kMaxHiddenLayers * kMaxWidth) {}

  /// The network's logit, from activations of 0 to DenseLayers::kMaxActivation.
  int run(const int32_t* inputs) {
    int32_t* outputs = activations_.data();
    for (const DenseLayers::Layer& layer : head_.hidden) {
      multiply<DenseLayers::kWeightBits>(layer, inputs, 0, DenseLayers::kMaxActivation, outputs);
      inputs = std::exchange(outputs, outputs + layer.outputs);
    }
    last_ = inputs;
    int64_t sum = head_.output.biases[0];
    for (size_t i = 0; i < head_.output.inputs; ++i)
      sum += int64_t{head_.output.weights[i]} * inputs[i];
    return static_cast<int>(std::clamp<int64_t>(sum >> (kSumBits - search::kLogitBits),
                                                -search::kMaxLogit, search::kMaxLogit));
  }

  /// After run(): the outputs of a DenseLayers::branch() with kBits after the point, clipped to a
  /// size of `most`.
  template <int kBits>
  const int32_t* run_branch(const DenseLayers::Layer& layer, int64_t most) {
    int32_t* outputs = &activations_[(kMaxHiddenLayers - 1) * kMaxWidth];
    multiply<kSumBits - kBits>(layer, last_, -most, most, outputs);
    return outputs;
  }

 private:
  static constexpr int kSumBits = DenseLayers::kActivationBits + DenseLayers::kWeightBits;

#if !FLIPSTONE_SCALAR
  using Narrow = hn::CappedTag<int32_t, DenseLayers::kBlock>;
  using Wide = hn::Repartition<int64_t, Narrow>;
  static constexpr size_t kLanes = hn::MaxLanes(Narrow());

  /// The vectors of outputs from `out` on share each input's broadcast. The even outputs and the
  /// odd ones have sums of their own, which are twice as wide.
  template <int kShift, size_t kVectors>
  static HWY_INLINE void multiply_part(const DenseLayers::Layer& layer, const int32_t* inputs,
                                       std::span<const uint16_t> nonzero, size_t out, int64_t least,
                                       int64_t most, int32_t* outputs) {
    hn::Vec<Wide> even[kVectors];  // NOLINT(*-avoid-c-arrays)
    hn::Vec<Wide> odd[kVectors];   // NOLINT(*-avoid-c-arrays)
    for (size_t k = 0; k < kVectors; ++k)
      hn::LoadInterleaved2(Wide(), &layer.biases[out + k * kLanes], even[k], odd[k]);
    for (const size_t in : nonzero) {
      const auto input = hn::Set(Narrow(), inputs[in]);
      const int32_t* row = &layer.weights[in * layer.outputs + out];
      for (size_t k = 0; k < kVectors; ++k) {
        const auto weights = hn::Load(Narrow(), row + k * kLanes);
        even[k] = hn::Add(even[k], hn::MulEven(weights, input));
        odd[k] = hn::Add(odd[k], hn::MulEven(hn::DupOdd(weights), input));
      }
    }
    const auto finish = [&](hn::Vec<Wide> sums) HWY_ATTR {
      return hn::BitCast(Narrow(), hn::Clamp(hn::ShiftRight<kShift>(sums), hn::Set(Wide(), least),
                                             hn::Set(Wide(), most)));
    };
    for (size_t k = 0; k < kVectors; ++k)
      hn::Store(hn::OddEven(hn::DupEven(finish(odd[k])), finish(even[k])), Narrow(),
                outputs + out + k * kLanes);
  }
#endif

  template <int kShift>
  static void multiply(const DenseLayers::Layer& layer, const int32_t* inputs, int64_t least,
                       int64_t most, int32_t* outputs) {
    size_t out = 0;
#if FLIPSTONE_SCALAR
    for (; out < layer.outputs; ++out) {
      int64_t sum = layer.biases[out];
      for (size_t in = 0; in < layer.inputs; ++in)
        sum += int64_t{layer.weights[in * layer.outputs + out]} * inputs[in];
      outputs[out] = static_cast<int32_t>(std::clamp(sum >> kShift, least, most));
    }
#else
    // Many activations are 0.
    std::array<uint16_t, kMaxWidth> places;
    size_t count = 0;
    for (size_t in = 0; in < layer.inputs; ++in) {
      places[count] = static_cast<uint16_t>(in);
      count += inputs[in] != 0 ? 1 : 0;
    }
    const std::span nonzero(places.data(), count);
    for (; out + 4 * kLanes <= layer.outputs; out += 4 * kLanes)
      multiply_part<kShift, 4>(layer, inputs, nonzero, out, least, most, outputs);
    for (; out + 2 * kLanes <= layer.outputs; out += 2 * kLanes)
      multiply_part<kShift, 2>(layer, inputs, nonzero, out, least, most, outputs);
    if (out < layer.outputs)
      multiply_part<kShift, 1>(layer, inputs, nonzero, out, least, most, outputs);
#endif
  }

  const DenseLayers& head_;
  /// Those of each hidden layer in turn, and at the end a branch's.
  AlignedVector<int32_t> activations_;
  const int32_t* last_ = nullptr;
};

}  // namespace flipstone::network::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
