#pragma once

#include <vector>

#include "engine/core/board.h"
#include "engine/search/score.h"

namespace flipstone::search {

/// Solves the end of a game exactly. Its scores are final margins for the root's side to move.
class Solver {
 public:
  /// A selective pass skips the lines that its guide finds unlikely to matter, and so proves
  /// nothing. Those of levels 0 and up are ever more careful, and this one skips none.
  static constexpr int kExact = 2;

  virtual ~Solver() = default;
  /// Forgets whatever earlier positions taught it.
  virtual void clear() = 0;
  /// Returns the number of empty cells.
  virtual int set_root(const Board& board) = 0;
  virtual int widest_margin() const = 0;
  /// Holds its table to this size, and with `now` takes the memory at once.
  virtual void limit_table(size_t bytes, bool now) = 0;
  /// The most empty cells that cost about as much to solve as a search of this depth.
  virtual int reach(int depth) const = 0;
  /// The depth of a search that is worth its cost in ordering the root's moves.
  virtual int ordering_depth() const = 0;
  /// Whether selective passes pay at the root: as sounder guesses, and to order the exact one.
  virtual bool is_selective() const = 0;
  /// The iteration of a search that costs about as much as the first selective pass.
  virtual int selective_iteration() const = 0;
  /// The margin that a raw score leads one to expect, and the reverse.
  virtual int margin_of(int score) const = 0;
  virtual int score_of(int margin) const = 0;
  /// The margin, or a bound on it outside (alpha, beta). `expected` is a guess at it.
  virtual int solve_move(Move move, int level, int expected, int alpha, int beta) = 0;
  /// Perfect play to the end after `move`, whose exact score is `margin`.
  virtual std::vector<Move> line_after(Move move, int margin) = 0;
  virtual Score describe(int margin) const = 0;
};

}  // namespace flipstone::search
