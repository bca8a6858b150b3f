#pragma once

#include <memory>

#include "engine/core/game.h"

namespace flipstone::reversi {

std::shared_ptr<const Game> make_game(const Variant& variant);

}  // namespace flipstone::reversi
