#pragma once

#include <memory>
#include <vector>

#include "engine/search/mcts.h"
#include "engine/search/root.h"
#include "engine/search/time_manager.h"

namespace flipstone::search {

/// Runs every kind of search: iterative deepening, the solver or MCTS. It owns the table and
/// the threads, and keeps what it learns from move to move. One thread at a time may use it.
class Engine {
 public:
  using Report = std::function<void(const Result&)>;

  Engine(std::shared_ptr<const Evaluator> evaluator, const Options& options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Starts a new game: after this, results do not depend on any earlier search.
  void clear();
  Result search(const Board& board) { return search(board, shared_.options.limits); }
  Result search(const Board& board, const Limits& limits) { return run(board, {limits}); }
  /// A search that finds a value, not a bound, for every move.
  Result analyze(const Board& board) { return analyze(board, shared_.options.limits, {}); }
  /// The same for the moves that are wanted. It reports each depth as it ends, and the result.
  Result analyze(const Board& board, const Limits& limits, const Report& report,
                 Wanted wanted = {});
  /// Fills the tables that these limits would have, until it is stopped or has nothing to find.
  void ponder(const Board& board, const Limits& limits);

  /// For the next search, if that is by MCTS.
  void add_noise(const RootNoise& noise) { mcts_.add_noise(noise); }
  /// Makes every search end early once `stopped` says so. It is asked every few hundred nodes.
  void stop_when(std::function<bool()> stopped) { shared_.stop.raise_when(std::move(stopped)); }
  /// Of the search that is running, or else of the last.
  uint64_t nodes() const;
  const Options& options() const { return shared_.options; }
  double margin_scale() const { return evaluator_->margin_scale; }
  /// As Worker::is_tuned().
  bool is_tuned() const { return lead().is_tuned(); }
  /// The evaluator's own opinion, with no search.
  Score evaluate(const Board& board);
  /// Every legal move with its logit. The side to move must have a move other than a pass.
  /// Throws if the policy head is asked for and there is none.
  std::vector<Preference> preferences(const Board& board, PolicySource source);

 private:
  struct Request {
    Limits limits;
    Wanted wanted{0};
    Report report{};
    /// If set, these size the tables in place of `limits`.
    std::optional<Limits> sizing{};
  };

  /// Iterations count from 1. Each is a ply deeper than the one before, up to `deepest`. A pruned
  /// search sees the end of the game long before the solver can, so the rest prune ever less.
  struct Plan {
    int last;
    int deepest;

    Iteration iteration(int number) const {
      return {std::min(number, deepest), std::max(0, number - deepest)};
    }
  };

  Worker& lead() const { return *workers_.front(); }
  Result run(const Board& board, const Request& request);
  /// The first iteration that the solver takes the place of, if there is one.
  std::optional<int> solving_iteration(int empty, const Limits& limits) const;
  Result simulate(const Board& board, const Limits& limits);
  /// Returns whether the limits leave room for more.
  bool deepen(const Board& board, Root& root, Plan plan, const Request& request, TimeManager& timer,
              Result& result);
  void solve(Root& root, int empty, const Request& request, TimeManager& timer, Result& result);
  void count_discs(Result& result) const;
  void tell(const Request& request, Result& result) const;

  std::shared_ptr<const Evaluator> evaluator_;
  Shared shared_;
  /// One for each thread.
  std::vector<std::unique_ptr<Worker>> workers_;
  std::unique_ptr<Solver> solver_;
  Mcts mcts_;
};

}  // namespace flipstone::search
