#pragma once

#include <array>
#include <vector>

#include "engine/gomoku/position.h"

namespace flipstone::gomoku {

/// Every five cells in a row.
std::vector<std::array<Move, 5>> five_windows(int size);

/// The move of `greedy`, which scores each empty cell by the windows through it.
Move greedy_move(const Position& position, const std::vector<std::array<Move, 5>>& windows);

}  // namespace flipstone::gomoku
