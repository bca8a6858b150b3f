#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/core/board.h"
#include "engine/search/budget.h"
#include "engine/search/options.h"
#include "engine/search/policy.h"
#include "engine/search/score.h"
#include "engine/search/table.h"

namespace flipstone::search {

/// Solves the end of a game exactly. Its scores are final margins for the root's side to move.
class Solver {
 public:
  virtual ~Solver() = default;
  /// Forgets whatever earlier positions taught it.
  virtual void clear() = 0;
  /// Returns the number of empty cells.
  virtual int set_root(const Board& board) = 0;
  /// The most empty cells that cost about as much to solve as a search of this depth.
  virtual int reach(int depth) const = 0;
  /// The depth of a search that is worth its cost in ordering the root's moves.
  virtual int ordering_depth() const = 0;
  /// The margin, or a bound on it outside (alpha, beta). `expected` is the move's raw score.
  virtual int solve_move(Move move, int expected, int alpha, int beta) = 0;
  /// Perfect play to the end after `move`, whose exact score is `margin`.
  virtual std::vector<Move> line_after(Move move, int margin) = 0;
};

/// What MCTS learns of a new position.
struct Expansion {
  /// Proven if there are no moves, and of no meaning if the move is forced.
  Score score;
  /// With the logits of the policy head if there is one, else with their successors' values.
  std::vector<Preference> moves;
  bool forced = false;
};

/// The search below the root, compiled for one game, one evaluator and one instruction set.
/// Alpha-beta calls it once per root move, and nothing inside it is virtual.
class Walker {
 public:
  virtual ~Walker() = default;

  /// Forgets whatever earlier searches taught it.
  virtual void clear() = 0;
  virtual void set_root(const Board& board) = 0;
  /// The root's moves that are worth a search, the likely best first.
  virtual void root_moves(std::vector<Move>& moves) = 0;
  /// The raw score of a root move, or a bound on it outside (alpha, beta). `rank` is the move's
  /// place in the order; a later move is expected to fail low, and may be searched less deeply.
  virtual int search_move(Move move, int rank, int depth, int alpha, int beta) = 0;
  /// Adds the line that the last search_move expects after its move.
  virtual void append_line(std::vector<Move>& line) const = 0;
  /// Whether no search deeper than `depth` could change this score of the root.
  virtual bool is_final(int score, int depth) const = 0;

  /// These walk from the root and back, for MCTS and for sampling moves.
  virtual void make(Move move) = 0;
  virtual void unmake(Move move) = 0;
  virtual uint64_t key() const = 0;
  virtual void expand(Expansion& expansion) = 0;
  virtual bool has_policy() const = 0;
  /// Takes the value after the move if there is no policy head.
  virtual double logit(Move move, PolicySource source) = 0;

  /// The evaluator's raw score for the root, with no search.
  virtual int evaluate() = 0;
  /// The score of a root whose game is over.
  virtual Score final_score() = 0;
  virtual Score describe(int score) const = 0;
  virtual Score describe_margin(int margin) const = 0;
};

/// What the parts of one search share.
struct Shared {
  Options options;
  Table table{};
  Budget budget{};
};

/// A way to judge the positions of one game: a baseline or a network. Threads may share one.
class Evaluator {
 public:
  virtual ~Evaluator() = default;
  /// Picks the instruction set.
  virtual std::unique_ptr<Walker> make_walker(Shared& shared) const = 0;
  virtual bool can_blend() const { return false; }
  /// Null for a game that has no solver. The solver may move the walker to other positions.
  virtual std::unique_ptr<Solver> make_solver(Shared& /*shared*/, Walker& /*walker*/) const {
    return nullptr;
  }
};

}  // namespace flipstone::search
