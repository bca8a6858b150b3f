#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/core/aligned.h"
#include "engine/networks/model.h"

namespace flipstone::network {

inline constexpr size_t kMaxWidth = 1024;
inline constexpr size_t kMaxHiddenLayers = 4;

/// The name of a hidden layer, counted from 0: "hidden", "hidden2", "hidden3", ...
std::string hidden_layer_name(size_t index);

/// Adds first weights for the hidden layers from `first` on, and for "output".
void add_dense_tensors(Tensors& tensors, int64_t inputs, const std::vector<int>& widths,
                       size_t first, Random& random);
/// The widths of a model's hidden layers from `first` on.
std::vector<int> dense_widths(const Model& model, size_t first);

/// The dense layers that follow a network's incremental first layer, in fixed point. Sums are
/// 64 bits wide, so no position can overflow them.
struct DenseLayers {
  static constexpr int kActivationBits = 14;
  static constexpr int kWeightBits = 18;
  static constexpr int64_t kMaxActivation = int64_t{1} << 24;
  /// Outputs are padded to a multiple of this.
  static constexpr size_t kBlock = 16;

  struct Layer {
    size_t inputs = 0;
    size_t outputs = 0;
    /// [input][output].
    AlignedVector<int32_t> weights;
    AlignedVector<int64_t> biases;
  };

  DenseLayers() = default;
  /// Reads the hidden layers after the first, and "output". Input i arrives as its real value
  /// times input_scales[i].
  DenseLayers(const Model& model, std::vector<double> input_scales);

  /// One more layer of that name, which reads the last hidden one.
  Layer branch(const Model& model, const std::string& name, int64_t outputs) const;

  size_t tensor_count() const { return 2 * (hidden.size() + 1); }

  std::vector<Layer> hidden;
  Layer output;
};

}  // namespace flipstone::network
