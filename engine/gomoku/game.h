#pragma once

#include <memory>

#include "engine/core/game.h"
#include "engine/gomoku/position.h"

namespace flipstone::gomoku {

std::shared_ptr<const Game> make_game(const Variant& variant);

/// `game` must come from make_game().
Rules rules_of(const Game& game);

}  // namespace flipstone::gomoku
