#include "engine/networks/areas/module_kernels.h"

#include "engine/networks/areas/network.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/networks/areas/module_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flipstone::network::areas::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using Floats = hn::Vec<Tag>;
constexpr size_t kLanes = hn::MaxLanes(Tag());
constexpr size_t kRadius = AreasNetwork::kRadius;

HWY_INLINE Floats load(const float* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE void store(Floats floats, float* to) { hn::StoreU(floats, Tag(), to); }
HWY_INLINE Floats all(float number) { return hn::Set(Tag(), number); }

/// The scratch memory. Each plane is [cell][half of the channels].
struct Planes {
  explicit Planes(const FloatNetwork& network)
      : half(network.channels / 2),
        cells(network.size * network.size),
        signals(network.scratch),
        gates(signals + cells * half),
        areas(gates + cells * half) {}

  size_t half;
  size_t cells;
  float* signals;
  float* gates;
  float* areas;
};

/// Sums five neighbours along each of `size` lines.
HWY_INLINE void slide(const float* from, float* to, size_t size, size_t along, size_t across,
                      float scale) {
  for (size_t line = 0; line < size; ++line, from += across, to += across) {
    Floats older = all(0);
    Floats old = all(0);
    Floats own = load(from);
    Floats next = load(from + along);
    for (size_t i = 0; i < size; ++i) {
      const Floats last = i + kRadius < size ? load(from + (i + kRadius) * along) : all(0);
      store(hn::Mul(hn::Add(hn::Add(hn::Add(older, old), hn::Add(own, next)), last), all(scale)),
            to + i * along);
      older = old;
      old = own;
      own = next;
      next = last;
    }
  }
}

/// From signals to areas, which is also the way back for their gradients. It may work in place.
HWY_INLINE void spread(const float* from, float* to, size_t size, size_t half) {
  for (size_t i = 0; i < half; i += kLanes) {
    slide(from + i, to + i, size, half, size * half, 1 / AreasNetwork::kAreaDivisor);
    slide(to + i, to + i, size, size * half, half, 1);
  }
}

HWY_INLINE void fill_planes(const FloatNetwork& network, const Planes& planes, Features features) {
  const size_t half = planes.half;
  std::fill(planes.signals, planes.areas, 0.0F);
  for (size_t i = 0; i < half; i += kLanes) {
    const float* rows = network.embeddings + i;
    float* signals = planes.signals + i;
    float* gates = planes.gates + i;
    for (const auto [cell, row] : features) {
      store(hn::Add(load(signals + cell * half), load(rows + 2 * half * row)),
            signals + cell * half);
      store(hn::Add(load(gates + cell * half), load(rows + 2 * half * row + half)),
            gates + cell * half);
    }
  }
  for (float* at = planes.signals; at < planes.areas; at += kLanes)
    store(hn::Min(hn::Max(load(at), all(0)), all(AreasNetwork::kMaxActivation)), at);
  spread(planes.signals, planes.areas, network.size, half);
}

/// to = start + from x matrix, where the matrix is [from][to].
HWY_INLINE void multiply(std::span<const float> from, const float* matrix, const float* start,
                         std::span<float> to) {
  for (size_t out = 0; out < to.size(); out += kLanes) {
    Floats sum = start != nullptr ? load(start + out) : all(0);
    for (size_t in = 0; in < from.size(); ++in)
      sum = hn::MulAdd(all(from[in]), load(matrix + in * to.size() + out), sum);
    store(sum, &to[out]);
  }
}

/// Zero past the end, which is what a head of one layer has for the peaks and the products.
HWY_INLINE Floats load_or_zero(std::span<const float> floats, size_t at) {
  return at < floats.size() ? load(&floats[at]) : all(0);
}

HWY_INLINE std::span<float> pools_of(const FloatNetwork& network, const Stages& stages) {
  return {stages.head[0], network.layers.front().inputs};
}

HWY_INLINE std::span<float> policy_weights_of(const FloatNetwork& network, const Stages& stages) {
  return {stages.head[network.layers.size()], network.layers.back().outputs};
}

HWY_INLINE void pool(const Planes& planes, size_t size, std::span<float> pools) {
  const auto [half, cells, signals, gates, areas] = planes;
  for (size_t i = 0; i < half; i += kLanes) {
    Floats squares = all(0);
    Floats products = all(0);
    Floats peaks = all(0);
    // Row by row, which rounds less.
    for (size_t y = 0, at = i; y < size; ++y) {
      Floats row_squares = all(0);
      Floats row_products = all(0);
      for (size_t x = 0; x < size; ++x, at += half) {
        row_squares = hn::MulAdd(load(signals + at), load(signals + at), row_squares);
        row_products = hn::MulAdd(load(gates + at), load(areas + at), row_products);
        peaks = hn::Max(peaks, hn::Mul(load(gates + at), load(areas + at)));
      }
      squares = hn::Add(squares, row_squares);
      products = hn::Add(products, row_products);
    }
    store(hn::Mul(squares, all(1 / AreasNetwork::kPoolDivisor)), &pools[i]);
    store(hn::Mul(products, all(1 / AreasNetwork::kPoolDivisor)), &pools[half + i]);
    if (2 * half < pools.size()) store(peaks, &pools[2 * half + i]);
  }
}

void forward(const FloatNetwork network, Features features, const Stages values) {
  const Planes planes(network);
  const auto [half, cells, signals, gates, areas] = planes;
  fill_planes(network, planes, features);
  pool(planes, network.size, pools_of(network, values));

  for (size_t i = 0; i < network.layers.size(); ++i) {
    const FloatLayer& layer = network.layers[i];
    const std::span outputs(values.head[i + 1], layer.outputs);
    multiply({values.head[i], layer.inputs}, layer.by_input, layer.biases, outputs);
    constexpr float kMost = AreasNetwork::kMaxPolicyWeight;
    const bool is_hidden = i + 1 < network.layers.size();
    for (float& output : outputs)
      output = is_hidden ? std::max(output, 0.0F) : std::clamp(output, -kMost, kMost);
  }

  const std::span weights = policy_weights_of(network, values);
  for (size_t cell = 0; cell < cells; ++cell) {
    Floats logit = all(0);
    for (size_t i = 0; i < half; i += kLanes) {
      const Floats gate = load(gates + cell * half + i);
      const Floats area_weight =
          hn::MulAdd(gate, load_or_zero(weights, 3 * half + i), load(&weights[2 * half + i]));
      logit = hn::MulAdd(load(signals + cell * half + i), load(&weights[i]), logit);
      logit = hn::MulAdd(gate, load(&weights[half + i]), logit);
      logit = hn::MulAdd(load(areas + cell * half + i), area_weight, logit);
    }
    values.logits[cell] = hn::GetLane(hn::SumOfLanes(Tag(), logit));
  }
}

/// From the logits' gradients back to those of the pools.
HWY_INLINE void through_head(const FloatNetwork& network, const Planes& planes,
                             const Stages& values, const Stages& gradients) {
  const auto [half, cells, signals, gates, areas] = planes;
  const std::span of_weights = policy_weights_of(network, gradients);
  for (size_t i = 0; i < half; i += kLanes) {
    Floats of_signals = all(0);
    Floats of_gates = all(0);
    Floats of_areas = all(0);
    Floats of_products = all(0);
    for (size_t cell = 0, at = i; cell < cells; ++cell, at += half) {
      const Floats logit = all(gradients.logits[cell]);
      of_signals = hn::MulAdd(load(signals + at), logit, of_signals);
      of_gates = hn::MulAdd(load(gates + at), logit, of_gates);
      of_areas = hn::MulAdd(load(areas + at), logit, of_areas);
      of_products = hn::MulAdd(hn::Mul(load(gates + at), load(areas + at)), logit, of_products);
    }
    store(of_signals, &of_weights[i]);
    store(of_gates, &of_weights[half + i]);
    store(of_areas, &of_weights[2 * half + i]);
    if (3 * half < of_weights.size()) store(of_products, &of_weights[3 * half + i]);
  }
  const std::span weights = policy_weights_of(network, values);
  for (size_t i = 0; i < weights.size(); ++i) {
    if (std::abs(weights[i]) >= AreasNetwork::kMaxPolicyWeight) of_weights[i] = 0;
  }
  for (size_t i = network.layers.size(); i-- > 0;) {
    const FloatLayer& layer = network.layers[i];
    const std::span below(gradients.head[i], layer.inputs);
    // The last hidden layer has the value's gradient already.
    multiply({gradients.head[i + 1], layer.outputs}, layer.by_output,
             i + 1 == network.layers.size() ? below.data() : nullptr, below);
    for (size_t k = 0; i > 0 && k < below.size(); ++k)
      below[k] = values.head[i][k] > 0 ? below[k] : 0;
  }
}

HWY_INLINE Floats unless_clipped(Floats activation, Floats gradient) {
  return hn::IfThenElseZero(
      hn::And(hn::Gt(activation, all(0)), hn::Lt(activation, all(AreasNetwork::kMaxActivation))),
      gradient);
}

void backward(const FloatNetwork network, Features features, const Stages values,
              const Stages gradients, float* embeddings) {
  // The planes are made again, which is quicker than to keep them, and then turn into gradients.
  const Planes planes(network);
  const auto [half, cells, signals, gates, areas] = planes;
  fill_planes(network, planes, features);
  through_head(network, planes, values, gradients);
  const std::span of_pools = pools_of(network, gradients);
  const std::span weights = policy_weights_of(network, values);
  for (size_t i = 0; i < half; i += kLanes) {
    const Floats of_sums = hn::Mul(load(&of_pools[half + i]), all(1 / AreasNetwork::kPoolDivisor));
    const Floats peaks = load_or_zero(pools_of(network, values), 2 * half + i);
    // It goes to the first cell that reaches the peak.
    Floats of_peaks = load_or_zero(of_pools, 2 * half + i);
    const Floats gate_weights = load(&weights[half + i]);
    const Floats area_weights = load(&weights[2 * half + i]);
    const Floats product_weights = load_or_zero(weights, 3 * half + i);
    for (size_t cell = 0, at = i; cell < cells; ++cell, at += half) {
      const Floats logit = all(gradients.logits[cell]);
      const Floats gate = load(gates + at);
      const Floats area = load(areas + at);
      const auto is_peak = hn::Ge(hn::Mul(gate, area), peaks);
      const Floats of_product = hn::MulAdd(logit, product_weights,
                                           hn::Add(of_sums, hn::IfThenElseZero(is_peak, of_peaks)));
      of_peaks = hn::IfThenZeroElse(is_peak, of_peaks);
      store(unless_clipped(gate, hn::MulAdd(of_product, area, hn::Mul(logit, gate_weights))),
            gates + at);
      store(hn::MulAdd(of_product, gate, hn::Mul(logit, area_weights)), areas + at);
    }
  }
  spread(areas, areas, network.size, half);
  for (size_t i = 0; i < half; i += kLanes) {
    const Floats of_squares = hn::Mul(load(&of_pools[i]), all(2 / AreasNetwork::kPoolDivisor));
    const Floats signal_weights = load(&weights[i]);
    for (size_t cell = 0, at = i; cell < cells; ++cell, at += half) {
      const Floats signal = load(signals + at);
      const Floats of_policy =
          hn::MulAdd(all(gradients.logits[cell]), signal_weights, load(areas + at));
      store(unless_clipped(signal, hn::MulAdd(of_squares, signal, of_policy)), signals + at);
    }
    for (const auto [cell, row] : features) {
      float* to = embeddings + 2 * half * row + i;
      store(hn::Add(load(to), load(signals + cell * half + i)), to);
      store(hn::Add(load(to + half), load(gates + cell * half + i)), to + half);
    }
  }
}

}  // namespace flipstone::network::areas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flipstone::network::areas {
namespace {

HWY_EXPORT(forward);
HWY_EXPORT(backward);

}  // namespace

void areas_forward(const FloatNetwork& network, Features features, const Stages& values) {
  HWY_DYNAMIC_DISPATCH(forward)(network, features, values);
}

void areas_backward(const FloatNetwork& network, Features features, const Stages& values,
                    const Stages& gradients, float* embeddings) {
  HWY_DYNAMIC_DISPATCH(backward)(network, features, values, gradients, embeddings);
}

}  // namespace flipstone::network::areas
#endif
