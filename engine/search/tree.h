#pragma once

#include <concepts>
#include <cstdint>

#include "engine/core/board.h"
#include "engine/search/budget.h"
#include "engine/search/score.h"
#include "engine/search/table.h"

namespace flipstone::search {

/// A position and an evaluator that moves with it: all that alpha-beta needs of a game.
/// Every score is raw, and from the view of the side to move.
template <class T>
concept Tree =
    requires(T tree, const T fixed, const Board& board, Move move, int number, Budget& budget) {
      /// The least depth at which a node is worth an entry in the table.
      { T::kTableDepth } -> std::convertible_to<int>;

      tree.set_root(board);
      tree.make(move);
      tree.unmake(move);
      { fixed.hash() } -> std::same_as<uint64_t>;

      /// The score if it is known without a search, as at the end of the game; else kUnknown.
      { fixed.verdict() } -> std::same_as<int>;
      /// The one move that the side has, which costs no depth; else kNoMove.
      { fixed.forced_move() } -> std::same_as<Move>;
      /// A quick way to know that there is neither a verdict nor a forced move.
      { fixed.is_quiet() } -> std::same_as<bool>;
      { tree.evaluate() } -> std::same_as<int>;
      /// What evaluate() would give after the move; kUnknown if that position is not quiet.
      { tree.evaluate_after(move) } -> std::same_as<int>;
      /// Both give each move once, the hint first if it is legal, and then kNoMove. The second may
      /// spend nodes on a better order for a search of that depth.
      { tree.quick_moves(move).next() } -> std::same_as<Move>;
      { tree.moves(move, number, budget).next() } -> std::same_as<Move>;

      /// As describe(), for a verdict: it has a margin even if it is a draw.
      { fixed.describe_verdict(number) } -> std::same_as<Score>;
      /// Worker describes these two.
      { fixed.is_final(number, number) } -> std::same_as<bool>;
      { fixed.describe(number) } -> std::same_as<Score>;
    };

/// A tree whose evaluator has a policy head: policy(move) is a logit in kLogitUnit.
template <class T>
concept PolicyTree = Tree<T> && requires(T tree, Move move) {
  { tree.policy(move) } -> std::same_as<int>;
};

/// A shallow search that stands in for a deep one, if it ends on the far side of `bound`.
struct Probe {
  /// 0 for no such search.
  int depth = 0;
  int bound = 0;
};

/// A tree that knows how wrong its evaluator tends to be, and prunes null-window nodes by ProbCut.
template <class T>
concept ProbCutTree = Tree<T> && requires(T tree, int number) {
  /// Hears the depth of each search of a root move.
  tree.begin_iteration(number);
  /// cut_by_evaluation(depth, beta) is a bound that needs no search, or kUnknown.
  { tree.cut_by_evaluation(number, number) } -> std::same_as<int>;
  { tree.probe(number, number) } -> std::same_as<Probe>;
};

/// A tree with so few moves that it pays to fetch every child's entry before it is needed.
template <class T>
concept PrefetchingTree =
    Tree<T> && requires(const T fixed, const Table& table) { fixed.prefetch_children(table); };

/// In place of a reduction: do not search this move, nor any later one.
inline constexpr int kSkip = -1;

/// A tree that trades exactness for depth.
template <class T>
concept SelectiveTree = Tree<T> && requires(T tree, Move move, int number, Budget& budget) {
  /// leaf(beta, budget) takes the place of evaluate() at the depth limit.
  { tree.leaf(number, budget) } -> std::same_as<int>;
  /// prune(depth, beta, budget) is the score of a null-window node that needs no search, or
  /// kUnknown.
  { tree.prune(number, number, budget) } -> std::same_as<int>;
  /// reduction(rank, policy gap, depth, best score so far) is the depth that a later move loses.
  { tree.reduction(number, number, number, number) } -> std::same_as<int>;
  { tree.moves(move, number, budget).policy_gap() } -> std::same_as<int>;
};

}  // namespace flipstone::search
