#include "networks/lines/search.h"

#include "engine/gomoku/game.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "networks/lines/search.cpp"
#include <hwy/foreach_target.h>

#include "engine/gomoku/tactics-inl.h"
#include "networks/lines/accumulator-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::network::lines::HWY_NAMESPACE {

class LinesEvaluator {
 public:
  static constexpr bool kHasPolicy = true;
  static constexpr int kUnit = search::kLogitUnit;

  LinesEvaluator(gomoku::Rules rules, const LinesNetwork& network)
      : lines_(rules.size), sums_(network, rules.cell_count()), journal_(rules.cell_count()) {}

  void reset(const gomoku::Position& position) {
    lines_.clear();
    sums_.reset();
    gomoku::HWY_NAMESPACE::for_each_stone(position, [&](Move cell, Color color) {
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
  using Accumulator = LinesAccumulator;

  struct Entry {
    std::array<Accumulator::Change, size_t{4} * (2 * LineFeatures::kReach + 1)> changes;
    size_t count;
  };

  Lines lines_;
  Accumulator sums_;
  std::vector<Entry> journal_;
  size_t depth_ = 0;
};

std::unique_ptr<search::Worker> worker(search::Shared& shared, gomoku::Rules rules,
                                       const LinesNetwork& network) {
  return gomoku::HWY_NAMESPACE::make_worker<LinesEvaluator>(shared, rules, network);
}

}  // namespace flipstone::network::lines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flipstone::network::lines {

HWY_EXPORT(worker);

search::Evaluator make_evaluator(const Game& game, const Model& model, double /*blend*/) {
  return {[network = std::make_shared<LinesNetwork>(model),
           rules = gomoku::rules_of(game)](search::Shared& shared) {
    return HWY_DYNAMIC_DISPATCH(worker)(shared, rules, *network);
  }};
}

}  // namespace flipstone::network::lines
#endif
