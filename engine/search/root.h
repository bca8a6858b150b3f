#pragma once

#include <vector>

#include "engine/search/result.h"
#include "engine/search/worker.h"

namespace flipstone::search {

/// The moves whose values and lines an analysis finds.
struct Wanted {
  /// That many of the best. With 0 it is no analysis, and looks only for the best move.
  size_t lines = SIZE_MAX;
  /// A legal move that is wanted however bad it is.
  Move also = kNoMove;
  /// Above 0, only those of them whose raw scores are less than this below the best.
  int within = 0;
};

/// The root's moves as one thread sees them. Each pass scores them, and sorts them for the next.
class Root {
 public:
  /// `solver` may be null.
  Root(Worker& worker, Solver* solver, const Options& options, const Board& board, Wanted wanted);

  /// Both return false if the budget ran out first. The result is then that of the last pass, or a
  /// better one.
  bool search(Iteration iteration, Result& result);
  bool solve(int level, Result& result);

  /// Whether no search deeper than `depth` could change what was asked for.
  bool is_final(int depth) const;
  size_t move_count() const { return moves_.size(); }

 private:
  struct Candidate {
    Move move;
    int score = 0;
    std::vector<Move> line{};
  };

  bool is_wanted(size_t place) const { return place < lines_ || moves_[place].move == also_; }
  /// The score that a move must beat to be near the best.
  int near(int best) const {
    return within_ == 0 ? -kInfinity
                        : best - (has_margins_ ? solver_->margin_of(within_) + 1 : within_);
  }
  /// Puts that move first, and the others in the order of their scores.
  void sort_after(Move best);
  void list_wanted(const auto& describe, Result& result) const;
  /// The score that a move must beat to be listed in an analysis. `leaders` are in falling order.
  [[nodiscard]] int listing_bound(const std::vector<int>& leaders, bool is_open, int ties) const;
  /// `score_of(candidate, rank, alpha)` gives each move's score. None can be better than `most`.
  bool pass(const auto& is_busy, const auto& score_of, const auto& describe, int most,
            Result& result);

  Worker& worker_;
  Solver* solver_;
  const Options& options_;
  size_t lines_;
  Move also_;
  int within_;
  std::vector<Candidate> moves_;
  /// Whether the scores are the solver's, and so no longer raw.
  bool has_margins_ = false;
};

}  // namespace flipstone::search
