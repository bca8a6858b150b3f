// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_GOMOKU_JUDGES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_GOMOKU_JUDGES_INL_H
#undef FLIPSTONE_GOMOKU_JUDGES_INL_H
#else
#define FLIPSTONE_GOMOKU_JUDGES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <vector>

#include "engine/gomoku/line_features.h"
#include "engine/network/flat-inl.h"
#include "engine/network/pooled-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::gomoku::HWY_NAMESPACE {

/// An evaluator that follows the moves of a search. Each side's stones are pushed in its turn.
template <class J>
concept Judge = requires(J judge, const Position& position, Move cell, Color color, int score) {
  /// Whether it has policy(color, cell), the logit of a move.
  { J::kHasPolicy } -> std::convertible_to<bool>;
  /// A raw score that is about as good as a value of tanh(1).
  { J::kUnit } -> std::convertible_to<int>;
  judge.reset(position);
  judge.push(cell, color);
  judge.pop(cell, color);
  { judge.evaluate(color) } -> std::same_as<int>;
  { J::describe(score) } -> std::same_as<search::Score>;
};

template <class Place>
void for_each_stone(const Position& position, const Place& place) {
  for (int cell = 0; cell < position.rules().cell_count(); ++cell) {
    if (position.stone(cell) == 0) continue;
    place(static_cast<Move>(cell), position.stone(cell) > 0 ? Color::kBlack : Color::kWhite);
  }
}

/// The baseline: each side's lines, scored by their length and their open ends.
class RunJudge {
 public:
  static constexpr bool kHasPolicy = false;
  static constexpr int kUnit = 1000;

  explicit RunJudge(Rules rules) : lines_(rules.size) {}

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

class FlatJudge {
 public:
  static constexpr bool kHasPolicy = false;
  static constexpr int kUnit = search::kLogitUnit;

  FlatJudge(Rules rules, const network::FlatNetwork& network)
      : sums_(network, rules.cell_count()) {}

  void reset(const Position& position) {
    sums_.reset();
    for_each_stone(position, [&](Move cell, Color color) {
      sums_.add_stones(cell, 1, color == position.to_move() ? 1 : -1);
    });
  }

  HWY_INLINE void push(Move cell, Color /*color*/) { sums_.push(cell, 0); }
  void pop(Move /*cell*/, Color /*color*/) { sums_.pop(); }
  HWY_INLINE int evaluate(Color /*side*/) { return sums_.evaluate(); }
  static search::Score describe(int logit) { return search::logit_score(logit); }

 private:
  network::HWY_NAMESPACE::FlatAccumulator<false> sums_;
};

class LineJudge {
 public:
  static constexpr bool kHasPolicy = true;
  static constexpr int kUnit = search::kLogitUnit;

  LineJudge(Rules rules, const network::PooledNetwork& network)
      : lines_(rules.size), sums_(network, rules.cell_count()), journal_(rules.cell_count()) {}

  void reset(const Position& position) {
    lines_.clear();
    sums_.reset();
    for_each_stone(position, [&](Move cell, Color color) {
      depth_ = 0;
      push(cell, color);
    });
    depth_ = 0;
  }

  void push(Move cell, Color color) {
    constexpr int kReach = LineFeatures::kReach;
    Entry& entry = journal_[depth_++];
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
                                  LineFeatures::row(old_word >> shift),
                                  LineFeatures::row(new_word >> shift)};
      }
    }
    entry.count = count;
    lines_.toggle(cell, color);
    sums_.apply<false>({entry.changes.data(), count});
  }

  void pop(Move cell, Color color) {
    const Entry& entry = journal_[--depth_];
    lines_.toggle(cell, color);
    sums_.apply<true>({entry.changes.data(), entry.count});
  }

  int evaluate(Color side) { return sums_.evaluate(side); }
  HWY_INLINE int policy(Color side, Move cell) const { return sums_.policy(side, cell); }
  static search::Score describe(int logit) { return search::logit_score(logit); }

 private:
  using Accumulator = network::HWY_NAMESPACE::PooledAccumulator;

  struct Entry {
    std::array<Accumulator::Change, size_t{4} * (2 * LineFeatures::kReach + 1)> changes;
    size_t count;
  };

  Lines lines_;
  Accumulator sums_;
  std::vector<Entry> journal_;
  size_t depth_ = 0;
};

}  // namespace flipstone::gomoku::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
