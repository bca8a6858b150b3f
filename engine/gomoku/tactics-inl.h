// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_GOMOKU_TACTICS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_GOMOKU_TACTICS_INL_H
#undef FLIPSTONE_GOMOKU_TACTICS_INL_H
#else
#define FLIPSTONE_GOMOKU_TACTICS_INL_H
#endif

#include <hwy/highway.h>

#include "engine/gomoku/threats.h"
#include "engine/gomoku/tree-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::gomoku::HWY_NAMESPACE {

/// Gomoku as a search::SelectiveTree: it knows what threats force, and prunes.
template <IncrementalEvaluator E>
class TacticalTree : public Tree<E> {
  using Base = Tree<E>;

 protected:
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
    if (fives == 0) return board_.can_open_four(side_) ? win_in(3) : search::kUnknown;
    return this->rules_.renju && board_.is_forbidden(side_, forced_move()) ? -win_in(2)
                                                                           : search::kUnknown;
  }

  Move forced_move() const {
    return board_.count(opposite(side_), kMakesFive) > 0 ? board_.find(opposite(side_), kMakesFive)
                                                         : kNoMove;
  }

  Base::Picker moves(Move hint, int /*depth*/, search::Budget& /*budget*/) {
    return {*this, hint, must_defend()};
  }

  int leaf(int beta, search::Budget& budget) { return try_fours(this->evaluate(), beta, budget); }

  /// Futility: a node far above the window is left at that, and one far below it only looks for
  /// fours.
  int prune(int depth, int beta, search::Budget& budget) {
    if (is_proven(beta)) return search::kUnknown;
    const int score = this->evaluate();
    if (score - depth * kMarginAbove >= beta && !is_threatened()) return score;
    if (score + depth * kMarginBelow < beta) return leaf(beta, budget);
    return search::kUnknown;
  }

  /// Moves that come late get less depth or none.
  static search::Step step(const Base::Picker& /*moves*/, search::Turn turn) {
    return reduced(turn);
  }

  /// The root keeps as many moves as a node two plies deeper would.
  static search::Step root_step(Move /*move*/, search::Turn turn) {
    turn.depth += 2;
    return reduced(turn);
  }

 protected:
  /// A win by fours, if the position's `score` needs one and there is one.
  int try_fours(int score, int beta, search::Budget& budget) {
    const int plies = score < beta ? win_by_fours(board_, side_, budget) : 0;
    return plies > 0 ? win_in(plies) : score;
  }

  bool is_threatened() const { return board_.can_open_four(opposite(side_)); }
  /// Under Renju a stone elsewhere may also defend, by changing what is forbidden.
  bool must_defend() const { return !this->rules_.renju && is_threatened(); }

 private:
  /// Per ply of depth.
  static constexpr int kMarginAbove = E::kUnit * 3 / 20;
  static constexpr int kMarginBelow = E::kUnit * 6 / 20;

  static search::Step reduced(search::Turn turn) {
    // Until a move is found that does not lose, every one gets its chance.
    if (turn.best <= -kLeastWin) return {};
    if (turn.rank >= 3 + 2 * turn.depth) return {1, search::Step::kSkip};
    return {1, (turn.rank > 2 ? 1 : 0) + (turn.rank > 7 ? 1 : 0)};
  }
};

}  // namespace flipstone::gomoku::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
