#pragma once

#include <memory>
#include <vector>

#include "engine/search/mcts.h"
#include "engine/search/result.h"
#include "engine/search/worker.h"

namespace flipstone::search {

/// The root of every kind of search: iterative deepening, the solver or MCTS. It owns the table and
/// the stop signal, and keeps what it learns from move to move. One thread at a time may use it.
class Engine {
 public:
  Engine(std::shared_ptr<const Evaluator> evaluator, const Options& options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Starts a new game: after this, results do not depend on any earlier search.
  void clear();
  Result search(const Board& board) { return search(board, shared_.options.limits); }
  Result search(const Board& board, const Limits& limits) { return run(board, limits, false); }
  /// A search that finds a value, not a bound, for every move.
  Result analyze(const Board& board) { return run(board, shared_.options.limits, true); }
  /// The same, which also reports each depth as it ends, and the result.
  Result analyze(const Board& board, const Limits& limits,
                 const std::function<void(const Result&)>& report);

  /// Makes every search end early once `stopped` says so. It is asked every few hundred nodes.
  void stop_when(std::function<bool()> stopped) { shared_.stop.raise_when(std::move(stopped)); }
  /// Of the search that is running, or else of the last.
  uint64_t nodes() const { return worker_->budget.nodes(); }
  /// The evaluator's own opinion, with no search.
  Score evaluate(const Board& board);
  /// Every legal move with its logit. The side to move must have a move other than a pass.
  /// Throws if the policy head is asked for and there is none.
  std::vector<Preference> preferences(const Board& board, PolicySource source);

 private:
  struct RootMove {
    Move move;
    int score;
  };
  /// The depth of an iteration that goes to the end of the game.
  static constexpr int kSolve = -1;

  Result run(const Board& board, const Limits& limits, bool analysis);
  Result simulate(const Limits& limits);
  void deepen(int last_depth, const Limits& limits, bool analysis, Result& result);
  void solve(uint64_t max_nodes, bool analysis, Result& result);
  /// Scores the root's moves and sorts them. Returns false if the budget ran out first.
  bool iterate(int depth, bool analysis, Result& result);
  Score describe(int score, int depth) const;

  std::shared_ptr<const Evaluator> evaluator_;
  Shared shared_;
  std::unique_ptr<Worker> worker_;
  std::unique_ptr<Solver> solver_;
  int widest_margin_;
  Mcts mcts_;
  std::vector<Move> order_;
  std::vector<RootMove> root_;
  std::function<void(const Result&)> report_;
};

}  // namespace flipstone::search
