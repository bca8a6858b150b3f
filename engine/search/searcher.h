#pragma once

#include <memory>
#include <vector>

#include "engine/search/walker.h"

namespace flipstone::search {

struct ScoredMove {
  Move move = kNoMove;
  Score score{};
};

struct Result {
  /// kNoMove once the game is over.
  Move best = kNoMove;
  Score score{};
  /// The last depth that was completed.
  int depth = 0;
  /// The moves that the search made, leaves included.
  uint64_t nodes = 0;
  /// From analyze() only: the expected line, and every searched move's value, the best first.
  std::vector<Move> pv{};
  std::vector<ScoredMove> moves{};
};

/// Iterative deepening at the root. One thread uses one.
class Searcher {
 public:
  Searcher(std::shared_ptr<const Evaluator> evaluator, const Options& options);
  Searcher(const Searcher&) = delete;
  Searcher& operator=(const Searcher&) = delete;

  /// After this, results do not depend on any earlier search.
  void clear();
  Result search(const Board& board) { return search(board, shared_.options.limits); }
  Result search(const Board& board, const Limits& limits) { return run(board, limits, false); }
  /// A search that finds a value, not a bound, for every move.
  Result analyze(const Board& board) { return run(board, shared_.options.limits, true); }
  /// The evaluator's own opinion, with no search.
  Score evaluate(const Board& board);

 private:
  struct RootMove {
    Move move;
    int score;
  };
  /// The depth of an iteration that goes to the end of the game.
  static constexpr int kSolve = -1;

  Result run(const Board& board, const Limits& limits, bool analysis);
  void deepen(int last_depth, const Limits& limits, bool analysis, Result& result);
  void solve(uint64_t max_nodes, bool analysis, Result& result);
  /// Scores the root's moves and sorts them. Returns false if the budget ran out first.
  bool iterate(int depth, bool analysis, Result& result);
  Score describe(int score, int depth) const;

  std::shared_ptr<const Evaluator> evaluator_;
  Shared shared_;
  std::unique_ptr<Walker> walker_;
  std::unique_ptr<Solver> solver_;
  std::vector<Move> order_;
  std::vector<RootMove> root_;
};

}  // namespace flipstone::search
