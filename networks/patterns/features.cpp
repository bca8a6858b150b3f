#include "networks/patterns/features.h"

#include <numeric>

namespace flipstone::network::patterns {
namespace {

/// For each cell of a shape, the cell that it changes places with when the shape is mirrored onto
/// itself; each cell itself if it cannot be.
std::vector<size_t> mirror_of(std::string_view shape) {
  std::vector<int> squares(shape.size() / 2);
  for (size_t i = 0; i < squares.size(); ++i) squares[i] = shape_square(shape, i, 0);
  std::vector<size_t> places(squares.size());
  for (int symmetry = 1; symmetry < 8; ++symmetry) {
    for (size_t i = 0; i < places.size(); ++i)
      places[i] = std::ranges::find(squares, shape_square(shape, i, symmetry)) - squares.begin();
    if (std::ranges::max(places) < places.size() && !std::ranges::is_sorted(places)) return places;
  }
  std::iota(places.begin(), places.end(), size_t{0});
  return places;
}

void number_rows(PatternFeatures& features, const std::vector<size_t>& mirror) {
  const size_t first = features.row_of_slot.size();
  for (int index = 0; index < power_of_three(mirror.size()); ++index) {
    int image = 0;
    int rest = index;
    for (size_t cell = 0; cell < mirror.size(); ++cell, rest /= 3)
      image += rest % 3 * power_of_three(mirror[cell]);
    const int32_t row = image < index ? features.row_of_slot[first + image] : features.row_count++;
    features.row_of_slot.push_back(row);
  }
}

}  // namespace

PatternFeatures::PatternFeatures() {
  for (size_t i = 0; i < kPatternCount; ++i) {
    const std::string_view shape = kShapes[kLayout.shapes[i]];
    Pattern& pattern = patterns.emplace_back(Pattern{{}, kLayout.origins[i]});
    for (size_t cell = 0; cell < shape.size() / 2; ++cell)
      pattern.cells.push_back(static_cast<Move>(shape_square(shape, cell, kLayout.symmetries[i])));
    const int count = power_of_three(pattern.cells.size());
    ranges.push_back({pattern.origin - count / 2, count});
  }
  for (const std::string_view shape : kShapes) number_rows(*this, mirror_of(shape));
  for (size_t i = kPatternCount; i < kFeatureCount; ++i) {
    ranges.push_back({kLayout.origins[i], kCountSlots});
    for (int count = 0; count < kCountSlots; ++count) row_of_slot.push_back(row_count++);
  }
  for (int discs = 0; discs < kCountSlots; ++discs) head_of_stones.push_back(head_of(discs));
  head_count = kHeadCount;
}

int PatternFeatures::extract(std::span<const Cell> cells, std::span<int32_t> slots) const {
  Discs discs;
  for (int square = 0; square < 64; ++square) {
    discs.own |= Bits{cells[square] > 0} << square;
    discs.other |= Bits{cells[square] < 0} << square;
  }
  std::array<int16_t, PatternLayout::kWidth> indices{};
  for (size_t square = 0; square < 64; ++square) {
    for (size_t i = 0; i < indices.size(); ++i)
      indices[i] = static_cast<int16_t>(indices[i] + cells[square] * kLayout.powers[square][i]);
  }
  const int stones = std::popcount(~discs.empty());
  for (size_t i = 0; i < kPatternCount; ++i) slots[i] = indices[i];
  slots[kPatternCount] = std::popcount(scalar_moves(discs));
  slots[kPatternCount + 1] = std::popcount(scalar_moves(discs.after_pass()));
  slots[kPatternCount + 2] = stones;
  for (size_t i = 0; i < kFeatureCount; ++i) slots[i] += kLayout.origins[i];
  return head_of(stones);
}

Windows PatternFeatures::move_windows() const {
  Windows rays(8, {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}, 0, 7);
  for (size_t index = 0; index < rays.table.size(); ++index) {
    size_t rest = index / 4;
    if (index % 4 != Windows::kEmpty || rest % 4 != Windows::kOther) continue;
    while (rest % 4 == Windows::kOther) rest /= 4;
    rays.table[index] = rest % 4 == Windows::kOwn ? 1 : 0;
  }
  return rays;
}

const PatternFeatures& pattern_features() {
  static const PatternFeatures features;
  return features;
}

}  // namespace flipstone::network::patterns
