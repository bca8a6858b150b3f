#pragma once

#include <array>
#include <span>

#include "engine/gomoku/lines.h"
#include "engine/networks/windows.h"

#include "engine/networks/model.h"

namespace flipstone::network::areas {

using gomoku::after_centre;
using gomoku::before_centre;
using gomoku::cell_of_half;
using gomoku::centre_of;
using gomoku::Lines;

inline constexpr const char* kTable = "embedding.weight";

/// For each cell and direction, the nine cells around it pick a row that is added to its vector.
/// A pattern and its mirror image share a row, which makes the network fully symmetric.
class LineFeatures {
 public:
  struct Feature {
    uint16_t cell;
    uint16_t row;
  };

  static constexpr int kUnusedRow = -1;
  static constexpr int kReach = 4;
  /// A row's own embedding counts this much beside its classes', and so learns more slowly.
  static constexpr float kCorrectionScale = 0.25F;
  /// The most features that one cell may have.
  static constexpr int kFeaturesPerCell = 4;
  /// Up to four cells before the edge, each empty, own or other: 1 + 3 + 9 + 27 + 81.
  static constexpr size_t kHalves = 121;
  /// The same with the stones of one side only: 1 + 2 + 4 + 8 + 16.
  static constexpr size_t kOpenHalves = 31;

  explicit LineFeatures(int size) : size_(size), empty_(size) {}

  static size_t row_count() { return kHalves * (kHalves + 1) / 2 * 3; }
  /// A row has a class of each kind, and a network knows the first kind or all. That kind is the
  /// centre, and the freestyle shape that each side would make there. The others are the pattern as
  /// far as it matters to one side: up to the other's stones.
  static constexpr size_t kKinds = 3;
  static constexpr size_t class_count(size_t kinds) {
    return size_t{3} * (size_t{8} * 8 + (kinds - 1) * kOpenHalves * (kOpenHalves + 1) / 2);
  }
  static size_t kinds_of(size_t classes) { return classes == class_count(1) ? 1 : kKinds; }

  /// For each row, the row of the same pattern with the sides swapped; kUnusedRow for a pattern
  /// without stones, which extract() leaves out.
  static std::vector<int> opposite_rows();
  /// For each row, its classes. A row's embedding is the sum of theirs plus a correction of its
  /// own, so that a rare pattern learns from the common ones that are like it.
  static const std::vector<std::array<uint32_t, kKinds>>& row_classes();
  /// The row of each of a cell's features, for export.
  Windows windows() const;
  /// Appends the features of a board that is seen from the side to move.
  void extract(std::span<const Cell> cells, std::vector<Feature>& features) const;

  /// The row of every pattern of nine cells, with black as the own side.
  static std::span<const uint16_t> pattern_rows();
  /// The nine cells in the middle of a window.
  static size_t pattern_of(uint64_t window) { return window >> 2 & (kPatterns - 1); }
  static constexpr size_t kPatterns = size_t{1} << 2 * (2 * kReach + 1);

 private:
  int size_;
  Lines empty_;
};

/// The first weights of the classes and of the rows' corrections.
Tensors initial_embeddings(int channels, size_t kinds, Random& random);

/// Each row's classes and correction together.
Tensor whole_embeddings(const Model& model);

/// The embeddings' channels, and then the head's layers.
std::vector<int> widths_of(const Model& model);

}  // namespace flipstone::network::areas
