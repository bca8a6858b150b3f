#pragma once

#include <functional>
#include <span>
#include <string>

#include "arena/statistics.h"
#include "players/entrant.h"

namespace flipstone::arena {

/// From the candidate's side.
struct MatchResult {
  std::string candidate;
  std::string opponent;
  int64_t wins = 0;
  int64_t draws = 0;
  int64_t losses = 0;
  Pentanomial pentanomial{};
  /// The games that black won, whoever played it.
  int64_t black_wins = 0;
  int64_t distinct_games = 0;
  int64_t forfeits = 0;
};

/// One opening, played with the candidate as black and then as white.
using Pair = std::array<records::GameRecord, 2>;

/// Called after each pair, in the order of the openings, with the result so far.
using PairListener = std::function<void(const Pair&, const MatchResult&)>;

/// Plays a pair from each opening, in parallel. The thread count does not change the result.
MatchResult play_match(const Game& game, const players::Entrant& candidate,
                       const players::Entrant& opponent, std::span<const records::Opening> openings,
                       Random seed, const PairListener& on_pair = {});

}  // namespace flipstone::arena
