// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_NETWORK_HEAD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_NETWORK_HEAD_INL_H
#undef FLIPSTONE_NETWORK_HEAD_INL_H
#else
#define FLIPSTONE_NETWORK_HEAD_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "engine/network/head.h"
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
#endif

/// Runs a Head. One thread uses one.
class HeadRunner {
 public:
  explicit HeadRunner(const Head& head) : head_(head), sums_(kMaxWidth), activations_(kMaxWidth) {}

  /// The network's logit, from activations of 0 to Head::kMaxActivation.
  int run(const int32_t* inputs) {
    for (const Head::Layer& layer : head_.hidden) {
      multiply(layer, inputs, sums_.data());
      for (size_t i = 0; i < layer.outputs; ++i) {
        activations_[i] = static_cast<int32_t>(
            std::clamp<int64_t>(sums_[i] >> Head::kWeightBits, 0, Head::kMaxActivation));
      }
      inputs = activations_.data();
    }
    int64_t sum = head_.output.biases[0];
    for (size_t i = 0; i < head_.output.inputs; ++i) sum += head_.output.weights[i] * inputs[i];
    constexpr int kShift = Head::kActivationBits + Head::kWeightBits - search::kLogitBits;
    return static_cast<int>(
        std::clamp<int64_t>(sum >> kShift, -search::kMaxLogit, search::kMaxLogit));
  }

 private:
  static void multiply(const Head::Layer& layer, const int32_t* inputs, int64_t* sums) {
    const int64_t* weights = layer.weights.data();
#if FLIPSTONE_SCALAR
    for (size_t out = 0; out < layer.outputs; ++out) {
      int64_t sum = layer.biases[out];
      for (size_t in = 0; in < layer.inputs; ++in)
        sum += weights[in * layer.outputs + out] * inputs[in];
      sums[out] = sum;
    }
#else
    const hn::ScalableTag<int64_t> wide;
    const hn::ScalableTag<int32_t> narrow;
    for (size_t out = 0; out < layer.outputs; out += hn::Lanes(wide)) {
      auto sum = hn::Load(wide, layer.biases.data() + out);
      for (size_t in = 0; in < layer.inputs; ++in) {
        const auto weight = hn::BitCast(narrow, hn::Load(wide, weights + in * layer.outputs + out));
        sum = hn::Add(sum, hn::MulEven(weight, hn::Set(narrow, inputs[in])));
      }
      hn::Store(sum, wide, sums + out);
    }
#endif
  }

  const Head& head_;
  AlignedVector<int64_t> sums_;
  AlignedVector<int32_t> activations_;
};

}  // namespace flipstone::network::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
