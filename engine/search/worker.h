#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "engine/search/budget.h"
#include "engine/search/options.h"
#include "engine/search/policy.h"
#include "engine/search/score.h"
#include "engine/search/solver.h"
#include "engine/search/table.h"
#include "engine/search/threads.h"

namespace flipstone::search {

/// What MCTS learns of a new position.
struct Expansion {
  /// Proven if there are no moves, and of no meaning if the move is forced.
  Score score;
  /// With the logits of the policy head if there is one, else with their successors' values.
  std::vector<Preference> moves;
  bool forced = false;
};

/// Steps through a worker's tree, from its root and back: for MCTS, and for sampling moves.
class Cursor {
 public:
  virtual ~Cursor() = default;

  virtual void make(Move move) = 0;
  virtual void unmake(Move move) = 0;
  virtual uint64_t key() const = 0;
  virtual void expand(Expansion& expansion) = 0;
  virtual bool has_policy() const = 0;
  /// Takes the value after the move if there is no policy head.
  virtual double logit(Move move, PolicySource source) = 0;
};

/// One search of the root.
struct Iteration {
  int depth;
  /// The steps by which the margins for pruning are widened, if there are any.
  int widening = 0;
};

/// What an engine shares with its workers.
struct Shared {
  Options options;
  /// As Evaluator::margin_scale.
  double margin_scale = 0;
  Table table{};
  StopSignal stop{};
  SearchThreads threads{};
  /// Null with one thread.
  std::unique_ptr<BusyMoves> busy = options.threads > 1 ? std::make_unique<BusyMoves>() : nullptr;
};

/// One thread's search below the root, with its own stack, killers and counters. It is compiled
/// for one game, one evaluator and one instruction set, and nothing inside it is virtual.
class Worker {
 public:
  explicit Worker(const Shared& shared) : budget(shared.stop) {}
  virtual ~Worker() = default;

  /// Whether it is the search that the game's parameters steer: a network's under Mode::kFull. Only
  /// that one gains strength from release to release. The others play the same moves in each.
  virtual bool is_tuned() const = 0;
  /// Forgets whatever earlier searches taught it.
  virtual void clear() = 0;
  virtual void set_root(const Board& board) = 0;
  /// The root's moves that are worth a search, the likely best first.
  virtual void root_moves(std::vector<Move>& moves) = 0;
  /// The raw score of a root move, or a bound on it outside (alpha, beta). `rank` is the move's
  /// place in the order; a later move is expected to fail low, and may be searched less deeply.
  virtual int search_move(Move move, int rank, Iteration iteration, int alpha, int beta) = 0;
  /// Whether another thread is in search_move() with these.
  virtual bool is_busy(Move move, int depth) const = 0;

  /// Adds the line that the last search_move expects after its move.
  virtual void append_line(std::vector<Move>& line) const = 0;
  /// Whether no search deeper than `depth` could change this score of the root.
  virtual bool is_final(int score, int depth) const = 0;
  /// The evaluator's raw score for the root, with no search.
  virtual int evaluate() = 0;
  virtual Score describe(int score) const = 0;
  virtual Cursor& cursor() = 0;

  Budget budget;
};

/// A baseline or a network, ready to be searched with. Threads may share one.
struct Evaluator {
  /// Picks the instruction set.
  std::function<std::unique_ptr<Worker>(Shared&)> make_worker;
  /// Unset for a game that has no solver. The solver has a thread for each of the workers,
  /// and may move them to other positions.
  std::function<std::unique_ptr<Solver>(Shared&, std::span<Worker* const>)> make_solver{};
  /// A network's value is tanh(final margin / this); 0 if it says nothing of the margin.
  double margin_scale = 0;
};

}  // namespace flipstone::search
