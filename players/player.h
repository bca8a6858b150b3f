#pragma once

#include <optional>

#include "engine/search/searcher.h"
#include "records/game_record.h"

namespace flipstone::players {

/// Whatever chooses moves. One thread uses one.
class Player {
 public:
  virtual ~Player() = default;

  /// After this, its moves depend only on `random` and on the game.
  virtual void new_game(Random random) = 0;
  /// A legal move for a game that is not over, within its own limits and those `imposed`.
  virtual records::Ply choose(const records::LiveGame& live, const search::Limits& imposed) = 0;
  /// Where MCTS spent its simulations for the last move.
  virtual std::span<const records::Visit> visits() const { return {}; }
  /// Null for a player that does not search.
  virtual search::Searcher* searcher() { return nullptr; }
};

}  // namespace flipstone::players
