#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "engine/networks/safetensors.h"

namespace flipstone::network {

// IEEE's floats of 16 bits. Multiplying by 2^112 moves an exponent from their bias to that of 32
// bits, subnormal numbers included.

inline float from_half(uint16_t half) {
  const float size = (half & 0x7C00) == 0x7C00
                         ? INFINITY
                         : std::bit_cast<float>(uint32_t{half & 0x7FFFU} << 13) * 0x1p112F;
  return (half & 0x8000) != 0 ? -size : size;
}

/// The nearest finite one.
inline uint16_t to_half(float number) {
  const auto bits = std::bit_cast<uint32_t>(std::min(std::abs(number), 65504.0F) * 0x1p-112F);
  return static_cast<uint16_t>((bits + 0xFFF + (bits >> 13 & 1)) >> 13 |
                               (std::signbit(number) ? 0x8000 : 0));
}

/// A smaller tensor would save little, and each of its numbers matters more.
inline constexpr size_t kLeastHalved = 1 << 19;

/// Whether a file holds the tensor in 16 bits, which it does only if that loses nothing.
inline bool is_halved(std::span<const float> values) {
  return values.size() >= kLeastHalved && std::ranges::all_of(values, [](float value) {
           return from_half(to_half(value)) == value;
         });
}

/// Rounds the large tensors, so that they take half the bytes. Returns whether there is any.
inline bool halve(Tensors& tensors) {
  bool has_any = false;
  for (auto& [name, tensor] : tensors) {
    if (tensor.values.size() < kLeastHalved) continue;
    for (float& value : tensor.values) value = from_half(to_half(value));
    has_any = true;
  }
  return has_any;
}

}  // namespace flipstone::network
