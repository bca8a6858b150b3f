#include "engine/reversi/solver.h"

#include "engine/reversi/parameters.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/reversi/solver.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engine/reversi/prober-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::reversi::HWY_NAMESPACE {

/// Finds a margin by null-window probes.
class EndgameSolver final : public search::Solver {
 public:
  EndgameSolver(search::Shared& shared, std::span<search::Worker* const> guides, DiscWorth disc)
      : threads_(shared.threads),
        guides_(guides.begin(), guides.end()),
        budget_(guides.front()->budget),
        tuning_(shared.options.parameters),
        max_bytes_(shared.options.max_bytes),
        state_{.disc = disc, .is_shared = guides.size() > 1} {
    for (search::Worker* guide : guides)
      probers_.push_back(std::make_unique<Prober>(state_, *guide));
  }

  void clear() override {
    state_.table.clear();
    for (const auto& prober : probers_) prober->clear();
  }

  int set_root(const Board& board) override {
    root_ = position_of<Position>(board).discs();
    return empty();
  }

  int widest_margin() const override { return 64; }

  void limit_table(size_t bytes, bool now) override {
    max_bytes_ = bytes;
    if (now) state_.table.fit(empty(), bytes);
  }

  int reach(int depth) const override { return std::min(2 * depth, depth + 6); }
  int ordering_depth() const override { return std::clamp(4 * (empty() - 11) / 3, 1, 18); }
  bool is_selective() const override {
    return guides_.front()->is_tuned() && empty() >= kLeastSelective;
  }
  /// The search goes to the end first, since an earlier pass often cannot finish. At 6 ms a move,
  /// that gains 0.5 discs a game [0.3, 0.7] over a pass with a margin of 4, ten plies sooner.
  int selective_iteration() const override {
    const int widenings = std::clamp(empty() - kMostUnwidened, 0, kMostWidenings);
    return std::max(2, empty() + widenings - tuning_["selective_lead"]);
  }
  int margin_of(int score) const override { return score / state_.disc.score; }
  int score_of(int margin) const override { return margin * state_.disc.score; }

  int solve_move(Move move, int level, int expected, int alpha, int beta) override {
    state_.table.fit(empty(), max_bytes_);
    state_.level = level;
    state_.allowance = tuning_["selective_margin"] + level * kAllowancePerLevel;
    const Discs next = after(root_, move);
    // Each probe moves one of the bounds. With a score to beat, the first probe usually refutes.
    int low = -64;
    int high = 64;
    int guess = alpha >= low ? alpha + 1 : expected;
    while (low < high && high > alpha && low < beta && !budget_.spent()) {
      guess = std::clamp(guess, std::max(low, alpha) + 1, std::min(high, beta));
      const int score = -probe(next, -guess);
      (score >= guess ? low : high) = score;
      guess = score;
    }
    return low >= beta ? low : high;
  }

  std::vector<Move> line_after(Move move, int margin) override {
    std::vector<Move> line;
    Position position(after(root_, move), Color::kBlack);
    for (; !position.over(); margin = -margin) {
      std::vector<Move> moves = position.legal_moves();
      const Move hint = state_.table.find(SolverTable::key_of(position.discs()), kExact).move;
      std::ranges::stable_partition(moves, [&](Move reply) { return reply == hint; });
      const auto keeps_score = std::ranges::find_if(moves, [&](Move reply) {
        return probe(after(position.discs(), reply), margin) <= margin;
      });
      if (budget_.spent()) break;
      line.push_back(*keeps_score);
      position.play(*keeps_score);
    }
    return line;
  }

  search::Score describe(int margin) const override {
    search::Score score = search::proven_score(margin);
    if (state_.disc.points > 0) score.shown = state_.disc.points * margin;
    return score;
  }

 private:
  /// In empty squares. With fewer, an exact pass is about as quick.
  static constexpr int kLeastSelective = 16;
  /// Each empty square beyond these makes the first pass dearer by about what one widening costs.
  /// Both numbers are estimates from a few positions, and not tuned.
  static constexpr int kMostUnwidened = 24;
  static constexpr int kMostWidenings = 14;
  static constexpr int kAllowancePerLevel = 5;

  static Discs after(Discs discs, Move move) {
    return move == kPass ? discs.after_pass() : discs.after(move, flips_of(discs, move));
  }

  int empty() const { return std::popcount(root_.empty()); }

  int probe(Discs discs, int alpha) {
    int score = 0;
    threads_.run(
        std::popcount(discs.empty()) > Prober::kShared ? probers_.size() : 1,
        [&] { score = probers_.front()->probe(discs, alpha); },
        [&](size_t helper) {
          guides_[helper]->budget.enforce(0);
          probers_[helper]->probe(discs, alpha);
        });
    return score;
  }

  search::SearchThreads& threads_;
  std::vector<search::Worker*> guides_;
  const search::Budget& budget_;
  Tuning tuning_;
  size_t max_bytes_;
  SolverState state_;
  std::vector<std::unique_ptr<Prober>> probers_;
  Discs root_;
};

std::unique_ptr<search::Solver> new_solver(search::Shared& shared,
                                           std::span<search::Worker* const> guides,
                                           DiscWorth disc) {
  return std::make_unique<EndgameSolver>(shared, guides, disc);
}

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flipstone::reversi {
namespace {

HWY_EXPORT(new_solver);

}  // namespace

std::unique_ptr<search::Solver> make_solver(search::Shared& shared,
                                            std::span<search::Worker* const> guides,
                                            DiscWorth disc) {
  return HWY_DYNAMIC_DISPATCH(new_solver)(shared, guides, disc);
}

}  // namespace flipstone::reversi
#endif
