#pragma once

#include <algorithm>
#include <array>

#include "engine/core/cell_features.h"
#include "engine/gomoku/lines.h"

namespace flipstone::gomoku {

/// The features of the "lines" network: for each cell and direction, the nine cells around it.
/// A pattern and its mirror image share a row, which makes the network fully symmetric.
class LineFeatures final : public CellFeatures {
 public:
  static constexpr int kReach = 4;
  /// Up to four cells before the edge, each empty, own or other: 1 + 3 + 9 + 27 + 81.
  static constexpr size_t kHalves = 121;

  explicit LineFeatures(int size) : size_(size), empty_(size) {}

  size_t row_count() const override { return kHalves * (kHalves + 1) / 2 * 3; }
  /// The centre, and the freestyle shape that each side would make there.
  size_t class_count() const override { return size_t{3} * 8 * 8; }
  std::vector<int> opposite_rows() const override;
  std::vector<int64_t> row_classes() const override;
  Windows windows() const override;
  void extract(std::span<const Cell> cells, std::vector<Feature>& features) const override;

  /// The row of a window, with black as the own side.
  static uint32_t row(uint64_t window) {
    const auto [low, high] = std::minmax(kHalfNumbers[0][before_centre(window) >> 2],
                                         kHalfNumbers[1][after_centre(window) & 255]);
    return (high * (high + 1U) / 2 + low) * 3 + centre_of(window);
  }

 private:
  /// [before or after][the four nearest cells].
  static constexpr auto kHalfNumbers = [] {
    std::array<std::array<uint8_t, 256>, 2> numbers{};
    for (unsigned side = 0; side < 2; ++side) {
      for (unsigned cells = 0; cells < 256; ++cells) {
        unsigned number = 0;
        for (int distance = 1; distance <= kReach; ++distance) {
          const unsigned cell = cell_of_half(side == 0 ? cells << 2 : cells, side == 1, distance);
          if (cell == Lines::kWall) break;
          number = 3 * number + cell + 1;
        }
        numbers[side][cells] = static_cast<uint8_t>(number);
      }
    }
    return numbers;
  }();

  int size_;
  Lines empty_;
};

}  // namespace flipstone::gomoku
