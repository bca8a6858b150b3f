// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_GOMOKU_TACTICS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_GOMOKU_TACTICS_INL_H
#undef FLIPSTONE_GOMOKU_TACTICS_INL_H
#else
#define FLIPSTONE_GOMOKU_TACTICS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "engine/gomoku/fours.h"
#include "engine/gomoku/tree-inl.h"
#include "engine/search/alpha_beta-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::gomoku::HWY_NAMESPACE {

/// Gomoku as a search::SelectiveTree: it knows what threats force, and prunes.
template <IncrementalEvaluator E>
class TacticalTree : public Tree<E> {
  using Base = Tree<E>;
  using Base::board_;
  using Base::side_;
  using Base::win_in;

 public:
  using Base::Base;
  static constexpr int kTableDepth = 1;

  int verdict() const {
    if (!this->is_quiet()) return Base::verdict();
    if (board_.count(side_, kMakesFive) > 0) return win_in(1);
    const int fives = board_.count(opposite(side_), kMakesFive);
    if (fives > 1) return -win_in(2);
    return fives == 0 && board_.count(side_, kMakesOpenFour) > 0 ? win_in(3) : search::kUnknown;
  }

  Move forced_move() const {
    return board_.count(opposite(side_), kMakesFive) > 0 ? board_.find(opposite(side_), kMakesFive)
                                                         : kNoMove;
  }

  Base::Picker moves(Move hint, int /*depth*/, search::Budget& /*budget*/) {
    return {*this, hint, is_threatened()};
  }

  int leaf(int beta, search::Budget& budget) {
    const int score = this->evaluate();
    if (score >= beta) return score;
    const int plies = win_by_fours(board_, side_, budget);
    return plies > 0 ? win_in(plies) : score;
  }

  /// Futility: a node far above the window is left at that, and one far below it only looks for
  /// fours.
  int prune(int depth, int beta, search::Budget& budget) {
    if (std::abs(beta) >= kLeastWin) return search::kUnknown;
    const int score = this->evaluate();
    if (score - depth * kMarginAbove >= beta && !is_threatened()) return score;
    if (score + depth * kMarginBelow < beta) return leaf(beta, budget);
    return search::kUnknown;
  }

  /// Moves that come late, or that the policy finds unlikely, get less depth or none.
  int reduction(int rank, int policy_gap, int depth, int best) const {
    // Until a move is found that does not lose, every one gets its chance.
    if (best <= -kLeastWin) return 0;
    const int doubt = policy_gap / search::kLogitUnit;
    if (rank >= 3 + 2 * depth || doubt > depth + 1) return search::kSkip;
    return std::max(doubt * 3 / 4, (rank > 2 ? 1 : 0) + (rank > 7 ? 1 : 0));
  }

 private:
  /// Per ply of depth.
  static constexpr int kMarginAbove = E::kUnit * 3 / 20;
  static constexpr int kMarginBelow = E::kUnit * 6 / 20;

  bool is_threatened() const { return board_.count(opposite(side_), kMakesOpenFour) > 0; }
};

/// The search with an evaluator that is made from the rules and from `args`, which must outlive it.
template <IncrementalEvaluator E>
std::unique_ptr<search::Worker> make_worker(search::Shared& shared, Rules rules,
                                            const auto&... args) {
  using search::HWY_NAMESPACE::AlphaBeta;
  if (shared.options.mode == search::Mode::kPlain)
    return std::make_unique<AlphaBeta<Tree<E>>>(shared, rules, args...);
  return std::make_unique<AlphaBeta<TacticalTree<E>>>(shared, rules, args...);
}

}  // namespace flipstone::gomoku::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
