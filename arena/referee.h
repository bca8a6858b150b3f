#pragma once

#include <array>
#include <functional>

#include "players/player.h"
#include "records/export.h"

namespace flipstone::arena {

/// One opening, played with the candidate as black and then as white.
using Pair = std::array<records::PlayedGame, 2>;

/// Plays a pair. It gives up, with a result of no meaning, as soon as `abandoned` says so.
/// Throws if a player cannot start.
Pair play_pair(const Game& game, const records::Opening& opening, players::Player& candidate,
               players::Player& opponent, Random seed, const std::function<bool()>& abandoned);

/// The first game of that pair if `half` is 0, and else the second.
records::PlayedGame play_half(const Game& game, const records::Opening& opening,
                              players::Player& candidate, players::Player& opponent, Random seed,
                              size_t half, const std::function<bool()>& abandoned);

std::string encode_pair(const Pair& pair);
/// Throws if the bytes are damaged.
Pair decode_pair(const Game& game, std::string_view bytes);

}  // namespace flipstone::arena
