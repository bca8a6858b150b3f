#pragma once

#include <span>
#include <vector>

#include "engine/networks/areas/features.h"

namespace flipstone::network::areas {

/// One of a cell's features turns from one row into another.
struct Change {
  uint32_t cell;
  uint32_t from;
  uint32_t to;
};

/// Follows the stones of a search, and tells which features each one changes. Black is the own
/// side.
class LineChanges {
 public:
  explicit LineChanges(gomoku::Rules rules) : lines_(rules.size), journal_(rules.cell_count()) {}

  /// The number of stones.
  size_t size() const { return size_; }

  void clear() {
    lines_.clear();
    size_ = 0;
  }

  std::span<const Change> push(Move cell, Color color) {
    constexpr int kReach = LineFeatures::kReach;
    Entry& entry = journal_[size_++];
    size_t count = 0;
    for (size_t direction = 0; direction < 4; ++direction) {
      const Lines::Place at = lines_.place(cell, direction);
      const uint64_t old_word = lines_.word(at.line);
      const uint64_t new_word = old_word | uint64_t{1U + static_cast<unsigned>(color)}
                                               << 2 * (at.before + Lines::kReach);
      const int step = lines_.step(direction);
      const int last = std::min<int>(at.after, kReach);
      for (int distance = -std::min<int>(at.before, kReach); distance <= last; ++distance) {
        const int shift = 2 * (at.before + distance);
        entry.changes[count++] = {static_cast<uint32_t>(cell + distance * step),
                                  rows_[LineFeatures::pattern_of(old_word >> shift)],
                                  rows_[LineFeatures::pattern_of(new_word >> shift)]};
      }
    }
    entry.count = count;
    lines_.toggle(cell, color);
    return {entry.changes.data(), count};
  }

  /// Takes the last stone back, and returns what it had changed.
  std::span<const Change> pop(Move cell, Color color) {
    const Entry& entry = journal_[--size_];
    lines_.toggle(cell, color);
    return {entry.changes.data(), entry.count};
  }

 private:
  struct Entry {
    std::array<Change, size_t{4} * (2 * LineFeatures::kReach + 1)> changes;
    size_t count;
  };

  std::span<const uint16_t> rows_ = LineFeatures::pattern_rows();
  Lines lines_;
  std::vector<Entry> journal_;
  size_t size_ = 0;
};

}  // namespace flipstone::network::areas
