#pragma once

#include "engine/networks/areas/features.h"
#include "engine/networks/module.h"

namespace flipstone::network::areas {

/// The features of a batch of boards. Their rows count among those that the batch uses.
struct BatchFeatures {
  std::vector<LineFeatures::Feature> all;
  /// Where each board's features start, and where the last one's end.
  std::vector<size_t> starts;
  /// The rows that it uses, and their classes as [row][kind].
  std::vector<int64_t> rows;
  std::vector<int64_t> classes;

  void set(const LineFeatures& features, size_t kinds, const Inputs& inputs);
  size_t size() const { return starts.size() - 1; }
  std::span<const LineFeatures::Feature> operator[](size_t board) const {
    return std::span(all).subspan(starts[board], starts[board + 1] - starts[board]);
  }
};

/// A network whose first layer sums, for each cell, the embeddings of its four lines.
class EmbeddingModule : public DenseModule {
 protected:
  EmbeddingModule(const Model& model, size_t first_layer, int size);

  /// [board][cell][channel].
  torch::Tensor cell_sums(const Inputs& inputs) const;
  size_t class_kinds() const { return LineFeatures::kinds_of(classes_.size(0)); }

  LineFeatures features;

 private:
  torch::Tensor classes_;
  torch::Tensor embeddings_;
};

}  // namespace flipstone::network::areas
