#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "engine/core/random.h"
#include "engine/core/variant.h"
#include "engine/networks/safetensors.h"

namespace flipstone::network {

/// A network's float weights, and what they are for.
struct Model {
  GameVariant variant;
  std::string architecture;
  /// Notes such as the seed and the generation. Never a time, a host or a path.
  std::map<std::string, std::string> origin{};
  Tensors tensors{};

  /// Throws unless the tensor exists with this shape, in which kAnyLength matches any length.
  const Tensor& tensor(const std::string& name, const std::vector<int64_t>& shape) const;
  /// Throws unless the model has exactly this many tensors.
  void expect_tensor_count(size_t count) const;

  bool operator==(const Model&) const = default;
};

inline constexpr int64_t kAnyLength = -1;
inline constexpr int kModelVersion = 1;

/// The most that a 16-bit sum of embeddings is scaled to: below 32767 by more than the rounding of
/// its terms can add.
inline constexpr double kMaxFixedSum = 32000;

/// Random numbers from -bound to bound.
Tensor uniform_tensor(int64_t rows, int64_t columns, double bound, Random& random);

void write_model(const Model& model, const ByteSink& write);
std::string encode_model(const Model& model);
/// A file without metadata comes back with no game and no architecture; see identify().
Model decode_model(std::string_view bytes);
Model load_model(const std::filesystem::path& path);

/// The same contents as one JSON object, with each tensor as nested lists.
std::string model_json(const Model& model);

}  // namespace flipstone::network
