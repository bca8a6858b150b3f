#pragma once

#include <memory>

#include "engine/core/game.h"

namespace flipstone::gomoku {

std::shared_ptr<const Game> make_game(const Variant& variant);

}  // namespace flipstone::gomoku
