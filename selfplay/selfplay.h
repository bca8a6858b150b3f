#pragma once

#include <functional>
#include <vector>

#include "players/entrant.h"

namespace flipstone::selfplay {

/// What keeps the games of a deterministic player varied.
struct Exploration {
  /// Each game starts with this many random moves.
  int min_opening_plies = 2;
  int max_opening_plies = 11;
  /// An opening whose value is further from 0 than this is drawn again, a few times at most.
  double opening_balance = 1;
  /// The chance that a later move is random.
  double random_moves = 0.04;
};

/// A player that draws each move from the policy of `entrant`, which must search, and records
/// the move's probability. These are the only moves that policy gradient can learn from.
players::Entrant sampling_entrant(const players::Entrant& entrant, search::PolicySource source,
                                  double temperature);

/// How games begin and vary.
struct Variety {
  Exploration exploration{};
  /// Each game takes one at random, before its random moves. Empty for the usual start.
  std::span<const records::Opening> openings{};
};

records::GameRecord play_game(const Game& game, players::Player& player, const Variety& variety,
                              Random random);

/// Plays `count` games in parallel, and gives each to `take` with its index, on any thread. Game i
/// depends only on the arguments and on seed.child(i).
void for_each_game(const Game& game, const players::Entrant& entrant, size_t count,
                   const Variety& variety, Random seed,
                   const std::function<void(size_t, records::GameRecord)>& take);

/// The same games in order. Any thread may call `on_game`.
std::vector<records::GameRecord> play_games(const Game& game, const players::Entrant& entrant,
                                            size_t count, const Variety& variety, Random seed,
                                            const std::function<void()>& on_game = {});

}  // namespace flipstone::selfplay
