#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/core/windows.h"

namespace flipstone {

/// Turns a board into rows of an embedding table, each of which is added to one cell's vector.
/// The LibTorch module and the integer evaluator both take their indices from here.
class CellFeatures {
 public:
  struct Feature {
    uint16_t cell;
    uint16_t row;
  };
  static constexpr int kUnusedRow = -1;

  virtual ~CellFeatures() = default;
  virtual size_t row_count() const = 0;
  virtual size_t class_count() const = 0;
  /// For each row, the row of the same pattern with the sides swapped; kUnusedRow for a pattern
  /// that extract() leaves out, as it must all those of an empty board.
  virtual std::vector<int> opposite_rows() const = 0;
  /// For each row, its class, counted from 0. A row's embedding is its class's plus a correction
  /// of its own, so that a rare pattern learns from the common ones that are like it.
  virtual std::vector<int64_t> row_classes() const = 0;
  /// The row of each of a cell's features, for export.
  virtual Windows windows() const = 0;
  /// Appends the features of a board that is seen from the side to move.
  virtual void extract(std::span<const Cell> cells, std::vector<Feature>& features) const = 0;
};

}  // namespace flipstone
