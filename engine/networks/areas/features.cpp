#include "engine/networks/areas/features.h"

#include <algorithm>
#include <bit>

#include "engine/gomoku/threats.h"
#include "engine/networks/dense.h"

#include "base/io/error.h"

namespace flipstone::network::areas {
namespace {

/// The low bit of each cell that holds a stone.
constexpr uint64_t stones_of(uint64_t word) { return (word ^ word >> 1) & 0x5555555555555555; }

/// Numbers the cells on one side of a window's centre, up to the edge.
unsigned half_number(unsigned half, bool is_after) {
  unsigned number = 0;
  for (int distance = 1; distance <= LineFeatures::kReach; ++distance) {
    const unsigned cell = cell_of_half(half, is_after, distance);
    if (cell == Lines::kWall) break;
    number = 3 * number + cell + 1;
  }
  return number;
}

uint16_t row(uint64_t window) {
  return LineFeatures::pattern_rows()[LineFeatures::pattern_of(window)];
}

/// Numbers a window by the cells that the side with these stones could fill, mirror images alike.
uint32_t open_pattern(uint64_t window, unsigned stone) {
  std::array<uint32_t, 2> halves{};
  for (const bool is_after : {false, true}) {
    for (int distance = 1; distance <= LineFeatures::kReach; ++distance) {
      const unsigned cell =
          cell_of_half(is_after ? after_centre(window) : before_centre(window), is_after, distance);
      if (cell != Lines::kEmpty && cell != stone) break;
      halves[is_after ? 1 : 0] = 2 * halves[is_after ? 1 : 0] + (cell == stone ? 2 : 1);
    }
  }
  const auto [low, high] = std::ranges::minmax(halves);
  return (high * (high + 1) / 2 + low) * 3 + centre_of(window);
}

}  // namespace

std::span<const uint16_t> LineFeatures::pattern_rows() {
  static const auto all = [] {
    std::array<std::array<unsigned, 2>, 1U << 2 * Lines::kReach> numbers{};
    for (unsigned half = 0; half < numbers.size(); ++half)
      numbers[half] = {half_number(half, false), half_number(half, true)};
    std::vector<uint16_t> rows(kPatterns);
    for (uint64_t nine = 0; nine < kPatterns; ++nine) {
      const uint64_t window = nine << 2;
      if (centre_of(window) == Lines::kWall) continue;
      const auto [low, high] =
          std::minmax(numbers[before_centre(window)][0], numbers[after_centre(window)][1]);
      rows[nine] = static_cast<uint16_t>((high * (high + 1) / 2 + low) * 3 + centre_of(window));
    }
    return rows;
  }();
  return all;
}

std::vector<int> LineFeatures::opposite_rows() {
  std::vector<int> rows(row_count(), kUnusedRow);
  for (uint64_t nine = 0; nine < kPatterns; ++nine) {
    const uint64_t window = nine << 2;
    if (centre_of(window) == Lines::kWall) continue;
    const uint32_t own = row(window);
    const uint32_t other = row(window ^ stones_of(window) * 3);
    // A stone beyond an edge does not count, so compare rows rather than bits.
    const bool has_stone =
        centre_of(window) != Lines::kEmpty || own != row(window & ~(stones_of(window) * 3));
    if (has_stone) rows[own] = static_cast<int>(other);
  }
  return rows;
}

const std::vector<std::array<uint32_t, LineFeatures::kKinds>>& LineFeatures::row_classes() {
  static const auto all = [] {
    const gomoku::ThreatTables& tables = gomoku::ThreatTables::of(false);
    std::vector<std::array<uint32_t, kKinds>> classes(row_count());
    for (uint64_t nine = 0; nine < kPatterns; ++nine) {
      const uint64_t window = nine << 2;
      if (centre_of(window) == Lines::kWall) continue;
      const auto shape = [&](size_t side) {
        return tables.shapes[tables.halves[0][before_centre(window)][side]]
                            [tables.halves[1][after_centre(window)][side]];
      };
      std::array<uint32_t, kKinds>& own = classes[row(window)];
      own[0] = (centre_of(window) * 8 + shape(0)) * 8 + shape(1);
      for (const unsigned stone : {1, 2})
        own[stone] = class_count(stone) + open_pattern(window, stone);
    }
    return classes;
  }();
  return all;
}

Tensors initial_embeddings(int channels, size_t kinds, Random& random) {
  Tensors tensors;
  const auto add = [&](const char* name, size_t rows) {
    tensors[name] = uniform_tensor(static_cast<int64_t>(rows), channels, 0.05, random);
  };
  add(kTable, LineFeatures::row_count());
  add("classes.weight", LineFeatures::class_count(1));
  // The other kinds start at zero.
  Tensor& classes = tensors["classes.weight"];
  classes.shape[0] = static_cast<int64_t>(LineFeatures::class_count(kinds));
  classes.values.resize(classes.shape[0] * channels);
  return tensors;
}

Tensor whole_embeddings(const Model& model) {
  Tensor table =
      model.tensor(kTable, {static_cast<int64_t>(LineFeatures::row_count()), kAnyLength});
  const int64_t channels = table.shape[1];
  const size_t kinds =
      LineFeatures::kinds_of(model.tensor("classes.weight", {kAnyLength, channels}).shape[0]);
  const Tensor& shared = model.tensor(
      "classes.weight", {static_cast<int64_t>(LineFeatures::class_count(kinds)), channels});
  float* value = table.values.data();
  for (const auto& classes : LineFeatures::row_classes()) {
    for (int64_t i = 0; i < channels; ++i, ++value) {
      *value *= LineFeatures::kCorrectionScale;
      for (const uint32_t each : std::span(classes).first(kinds))
        *value += shared.values[each * channels + i];
      if (!std::isfinite(*value)) throw Error("has weights too large for integer inference");
    }
  }
  return table;
}

std::vector<int> widths_of(const Model& model) {
  std::vector<int> widths = dense_widths(model, 1);
  widths.insert(widths.begin(), static_cast<int>(model.tensors.at("classes.weight").shape[1]));
  return widths;
}

Windows LineFeatures::windows() const {
  Windows windows(size_, {{1, 0}, {0, 1}, {1, 1}, {1, -1}}, -kReach, kReach);
  std::ranges::copy(pattern_rows(), windows.table.begin());
  return windows;
}

void LineFeatures::extract(std::span<const Cell> cells, std::vector<Feature>& features) const {
  // For each line with a stone, its word and its first cell.
  std::array<uint64_t, Lines::kCount> words{};
  std::array<int16_t, Lines::kCount> first_cells{};
  for (int cell = 0; cell < std::ssize(cells); ++cell) {
    if (cells[cell] == 0) continue;
    for (size_t direction = 0; direction < 4; ++direction) {
      const Lines::Place at = empty_.place(cell, direction);
      words[at.line] |= empty_.word(at.line) | uint64_t{cells[cell] > 0 ? 1U : 2U}
                                                   << 2 * (at.before + Lines::kReach);
      first_cells[at.line] = static_cast<int16_t>(cell - at.before * empty_.step(direction));
    }
  }

  const std::span rows = pattern_rows();
  for (size_t line = 0; line < Lines::kCount; ++line) {
    const uint64_t word = words[line];
    uint64_t in_reach = stones_of(word);
    for (const int shift : {2, 2, 4}) in_reach |= in_reach << shift | in_reach >> shift;
    const int step = empty_.step(line / (Lines::kCount / 4));
    for (uint64_t rest = in_reach & ~empty_.word(line); rest != 0; rest &= rest - 1) {
      const int before = std::countr_zero(rest) / 2 - Lines::kReach;
      features.push_back({static_cast<uint16_t>(first_cells[line] + before * step),
                          rows[pattern_of(word >> 2 * before)]});
    }
  }
}

}  // namespace flipstone::network::areas
