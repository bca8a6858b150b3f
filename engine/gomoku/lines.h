#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/gomoku/position.h"

namespace flipstone::gomoku {

/// Every row, column and diagonal of the board as one word of two bits a cell, so that the
/// surroundings of a cell are one shift away.
class Lines {
 public:
  /// What two bits say. Black and white are 1 + their Color.
  static constexpr unsigned kEmpty = 0;
  static constexpr unsigned kWall = 3;
  /// A window reaches this far to each side of its centre.
  static constexpr int kReach = 5;
  static constexpr size_t kCount = size_t{4} * 2 * kMaxSize;

  /// Where a cell lies along one direction.
  struct Place {
    uint8_t line;
    /// How many cells of the board lie before and after it. The window around the cell is the
    /// line's word shifted down by twice `before`.
    uint8_t before;
    uint8_t after;
  };

  explicit Lines(int size);

  void clear() { words_ = empty_words_; }

  /// Puts the stone on the cell, or takes it off again.
  void toggle(Move cell, Color color) {
    for (const Place& at : places_[cell]) {
      words_[at.line] ^= uint64_t{1U + static_cast<unsigned>(color)} << 2 * (at.before + kReach);
    }
  }

  const Place& place(int cell, size_t direction) const { return places_[cell][direction]; }
  /// From one cell to the next along a direction.
  int step(size_t direction) const { return steps_[direction]; }
  uint64_t word(size_t line) const { return words_[line]; }

 private:
  std::vector<std::array<Place, 4>> places_;
  std::array<int, 4> steps_{};
  std::array<uint64_t, kCount> empty_words_{};
  std::array<uint64_t, kCount> words_{};
};

/// The parts of a window: the cells before its centre, the centre, and those after it.
constexpr unsigned before_centre(uint64_t window) { return window & 1023; }
constexpr unsigned centre_of(uint64_t window) { return window >> 10 & 3; }
constexpr unsigned after_centre(uint64_t window) { return window >> 12 & 1023; }

/// The cell of such a half at `distance` 1 to 5 from the centre.
constexpr unsigned cell_of_half(unsigned half, bool after, int distance) {
  return half >> 2 * (after ? distance - 1 : Lines::kReach - distance) & 3;
}

/// The stones of a board by rows, for finding the cells that are worth a move.
class Neighbourhood {
 public:
  explicit Neighbourhood(Rules rules) : rules_(rules) {}

  void clear() { rows_.fill(0); }
  void toggle(Move cell) { rows_[cell / rules_.size + 2] ^= 1U << cell % rules_.size; }

  /// Whether list() would give this cell, on a board with a stone.
  bool contains(Move cell) const {
    return (near_in_row(cell / rules_.size) >> cell % rules_.size & 1) != 0;
  }

  /// Writes the empty cells within two of a stone in board order, or the centre of an empty
  /// board. Returns their number.
  int list(Move* cells) const;

 private:
  uint32_t near_in_row(int y) const {
    uint32_t near = rows_[y] | rows_[y + 1] | rows_[y + 2] | rows_[y + 3] | rows_[y + 4];
    near |= near << 1 | near >> 1;
    near |= near << 1 | near >> 1;
    return near & ~rows_[y + 2] & ((1U << rules_.size) - 1);
  }

  Rules rules_;
  std::array<uint32_t, kMaxSize + 4> rows_{};
};

}  // namespace flipstone::gomoku
