#pragma once

#include <algorithm>
#include <bit>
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
      /// Its depths count in this part of a ply.
      { T::kPly } -> std::convertible_to<int>;
      /// The least depth at which a node is worth an entry in the table.
      { T::kTableDepth } -> std::convertible_to<int>;

      /// Worker describes this one.
      { fixed.is_tuned() } -> std::same_as<bool>;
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

/// The score of a pruned node, which is likely to lie `excess` or more from `beta`: below it if
/// that is negative. It tells the parent's entry more than the window would, but never claims a
/// proof.
inline int likely_bound(int beta, int excess) {
  const int nearest = excess < 0 ? beta - 1 : beta;
  return std::abs(nearest) > kMaxLogit ? nearest : std::clamp(beta + excess, -kMaxLogit, kMaxLogit);
}

/// A tree that knows how wrong its evaluator tends to be, and prunes null-window nodes by ProbCut.
template <class T>
concept ProbCutTree = Tree<T> && requires(T tree, int number) {
  /// Hears the depth of each search of a root move, and the steps by which to widen its margins.
  tree.begin_iteration(number, number);
  { tree.widening() } -> std::same_as<int>;
  /// Whether a killer should come before the tree's own order, at that depth.
  { tree.takes_killer(number) } -> std::same_as<bool>;
  /// cut_by_evaluation(depth, beta) is a bound that needs no search, or kUnknown.
  { tree.cut_by_evaluation(number, number) } -> std::same_as<int>;
  { tree.probe(number, number) } -> std::same_as<Probe>;
};

/// A tree with so few moves that it pays to fetch every child's entry before it is needed.
template <class T>
concept PrefetchingTree =
    Tree<T> && requires(const T fixed, const Table& table) { fixed.prefetch_children(table); };

/// A tree whose moves take so long to make that a child's entries can be fetched meanwhile.
template <class T>
concept OverlappingTree = Tree<T> && requires(const T fixed, const Table& table, Move move) {
  fixed.prefetch_child(table, move);
};

/// What a move takes from the depth, in the units of its tree.
struct Step {
  /// In place of a reduction: do not search this move, nor any later one.
  static constexpr int kSkip = -1;

  int cost = 1;
  /// What it loses besides, unless it then turns out to be the best so far.
  int reduction = 0;
  /// It counts as that already if it comes this near to the best.
  int slack = 0;
};

/// What is known when a move's turn comes.
struct Turn {
  /// Its place in the order, from 0.
  int rank;
  int depth;
  /// The best score of the moves before it.
  int best;
  /// Whether the node's window is open, as on the expected line.
  bool is_principal;
};

/// The logarithm of a number above 0, drawn straight between the powers of two.
constexpr int log2_sixteenths(unsigned number) {
  const int whole = std::bit_width(number) - 1;
  return 16 * (whole - 1) + static_cast<int>(16 * number >> whole);
}

/// A tree that gives its moves unequal depths.
template <class T>
concept ReducingTree = Tree<T> && requires(T tree, Move move, Turn turn, Budget& budget) {
  /// For the move that the list gave last.
  { tree.step(tree.moves(move, 1, budget), turn) } -> std::same_as<Step>;
  { tree.root_step(move, turn) } -> std::same_as<Step>;
};

/// A tree that knows tactics, and trades exactness for depth.
template <class T>
concept SelectiveTree = ReducingTree<T> && requires(T tree, int number, Budget& budget) {
  /// leaf(beta, budget) takes the place of evaluate() at the depth limit.
  { tree.leaf(number, budget) } -> std::same_as<int>;
  /// prune(depth, beta, budget) is the score of a null-window node that needs no search, or
  /// kUnknown.
  { tree.prune(number, number, budget) } -> std::same_as<int>;
};

/// A selective tree whose evaluation is dear and good, and in which many lines end in a proof.
template <class T>
concept ProvingTree = SelectiveTree<T> && requires(T tree, int number) {
  /// Whether a score is a win or a loss, which no deeper search could undo.
  { T::is_proof(number) } -> std::same_as<bool>;
  /// trim(depth, beta) is the depth that a null-window node needs, if prune() has left it.
  { tree.trim(number, number) } -> std::same_as<int>;
};

}  // namespace flipstone::search
