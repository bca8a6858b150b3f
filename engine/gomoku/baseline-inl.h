// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_GOMOKU_BASELINE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_GOMOKU_BASELINE_INL_H
#undef FLIPSTONE_GOMOKU_BASELINE_INL_H
#else
#define FLIPSTONE_GOMOKU_BASELINE_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <vector>

#include "engine/gomoku/worker-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::gomoku::HWY_NAMESPACE {

/// The baseline: each side's lines, scored by their length and their open ends.
class BaselineEvaluator {
 public:
  static constexpr bool kHasPolicy = false;
  static constexpr int kUnit = 1000;

  explicit BaselineEvaluator(Rules rules) : lines_(rules.size) {}

  void reset(const Position& position) {
    lines_.clear();
    points_ = {};
    total_ = 0;
    for_each_stone(position, [&](Move cell, Color color) { push(cell, color); });
    saved_.clear();
  }

  HWY_INLINE void push(Move cell, Color color) {
    lines_.toggle(cell, color);
    for (size_t direction = 0; direction < 4; ++direction) {
      const size_t line = lines_.place(cell, direction).line;
      saved_.push_back(points_[line]);
      set_points(line, line_points(lines_.word(line)));
    }
  }

  HWY_INLINE void pop(Move cell, Color color) {
    lines_.toggle(cell, color);
    for (size_t direction = 4; direction-- > 0; saved_.pop_back()) {
      set_points(lines_.place(cell, direction).line, saved_.back());
    }
  }

  int evaluate(Color side) const {
    return std::clamp(side == Color::kBlack ? total_ : -total_, -kMaxPoints, kMaxPoints);
  }

  static search::Score describe(int points) {
    return {portable_tanh(static_cast<double>(points) / kUnit), static_cast<double>(points)};
  }

 private:
  /// Runs of two, three and four: with one open end, and with two. Five ends the game.
  static constexpr std::array<std::array<int, 2>, 3> kPoints = {
      {{10, 100}, {100, 500}, {400, 5000}}};
  /// An open three, and any four, with one gap.
  static constexpr int kSplitThree = 300;
  static constexpr int kSplitFour = 250;
  static constexpr int kMaxPoints = 90'000;

  static HWY_INLINE int side_points(uint64_t own, uint64_t empty) {
    int points = 0;
    uint64_t starts = own & ~(own << 2);
    for (size_t length = 2; length <= 4; ++length) {
      starts &= own >> 2 * (length - 1);
      const uint64_t runs = starts & ~(own >> 2 * length);
      const uint64_t open_before = runs & empty << 2;
      const uint64_t open_after = runs & empty >> 2 * length;
      points += kPoints[length - 2][0] * std::popcount(open_before ^ open_after) +
                kPoints[length - 2][1] * std::popcount(open_before & open_after);
    }
    // Lines with one gap. Their pieces have been counted as runs too.
    const auto stone = [own](int offset) { return own >> 2 * offset; };
    const auto gap = [empty](int offset) { return empty >> 2 * offset; };
    const uint64_t splits = (gap(2) & stone(3)) | (stone(2) & gap(3));
    const uint64_t threes = gap(0) & stone(1) & splits & stone(4) & gap(5);
    const uint64_t fours =
        stone(0) & ((stone(1) & splits) | (gap(1) & stone(2) & stone(3))) & stone(4);
    points += kSplitThree * std::popcount(threes) + kSplitFour * std::popcount(fours);
    return points;
  }

  /// Black's points less white's.
  static HWY_INLINE int line_points(uint64_t word) {
    constexpr uint64_t kLowBits = 0x5555555555555555;
    const uint64_t empty = ~(word | word >> 1) & kLowBits;
    return side_points(word & ~(word >> 1) & kLowBits, empty) -
           side_points(~word & word >> 1 & kLowBits, empty);
  }

  void set_points(size_t line, int points) {
    total_ += points - std::exchange(points_[line], points);
  }

  Lines lines_;
  std::array<int, Lines::kCount> points_{};
  std::vector<int> saved_;
  int total_ = 0;
};

}  // namespace flipstone::gomoku::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
