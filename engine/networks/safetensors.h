#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace flipstone::network {

struct Tensor {
  std::vector<int64_t> shape;
  /// In row-major order.
  std::vector<float> values;

  bool operator==(const Tensor&) const = default;
};

using Tensors = std::map<std::string, Tensor>;

/// What a safetensors file holds.
struct TensorFile {
  std::map<std::string, std::string> metadata;
  Tensors tensors;
};

inline constexpr size_t kMaxTensorFileBytes = size_t{256} << 20;

/// A tensor whose numbers lie elsewhere.
struct TensorView {
  std::span<const int64_t> shape;
  std::span<const float> values;
};

using TensorViews = std::map<std::string, TensorView>;
/// Takes a file's bytes, piece by piece.
using ByteSink = std::function<void(std::string_view)>;

TensorViews views_of(const Tensors& tensors);

/// Equal contents give equal bytes. Adds a checksum to the metadata. It makes no copy of the
/// numbers, as new memory for one takes longer than writing them.
void write_safetensors(const std::map<std::string, std::string>& metadata,
                       const TensorViews& tensors, const ByteSink& write);

/// Throws if the bytes are damaged, or hold anything but finite 32-bit floats.
TensorFile decode_safetensors(std::string_view bytes);

}  // namespace flipstone::network
