#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/core/windows.h"

namespace flipstone {

/// Turns a board into a fixed number of features, each of which picks one slot of a table, and into
/// one of several heads. Slots that are images of each other share a row of the model's embedding.
/// The LibTorch module, the ONNX graph and the integer evaluator all follow this description.
struct PatternFeatures {
  /// Its slot is `origin` plus the sum of the cells times the powers of 3, the first cell's
  /// being 1.
  struct Pattern {
    std::vector<Move> cells;
    int32_t origin;
  };
  /// The slots that one feature can pick.
  struct Range {
    int32_t first;
    int32_t count;
  };

  virtual ~PatternFeatures() = default;

  /// Writes the slot of each feature of a board that is seen from the side to move, and returns
  /// its head.
  virtual int extract(std::span<const Cell> cells, std::span<int32_t> slots) const = 0;

  /// For export: a cell is a legal move if the table has 1 for any of its windows.
  virtual Windows move_windows() const = 0;

  /// The first features. The last three count the moves of the side to move, those of the other
  /// side, and the stones, each from its range's first slot.
  std::vector<Pattern> patterns;
  std::vector<Range> ranges;
  std::vector<int32_t> row_of_slot;
  int32_t row_count = 0;
  std::vector<int32_t> head_of_stones;
  int32_t head_count = 0;
};

}  // namespace flipstone
