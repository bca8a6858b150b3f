#pragma once

#include <cstdint>
#include <vector>

#include "engine/core/move.h"
#include "engine/search/score.h"

namespace flipstone::search {

struct ScoredMove {
  Move move = kNoMove;
  Score score{};
  /// Under MCTS.
  int visits = 0;
  /// From an analysis: the move, and what is expected to follow it.
  std::vector<Move> line{};
};

struct Result {
  /// kNoMove once the game is over.
  Move best = kNoMove;
  Score score{};
  /// The last depth that was completed, or the deepest simulation.
  int depth = 0;
  /// The moves that the search made, leaves included; or the simulations.
  uint64_t nodes = 0;
  /// From an analysis or MCTS: the expected line, and each searched move's value, the best first.
  std::vector<Move> pv{};
  std::vector<ScoredMove> moves{};
  /// Whether the endgame solver gave the scores.
  bool solved = false;
};

}  // namespace flipstone::search
