#pragma once

#include "engine/gomoku/position.h"

namespace flipstone::gomoku {

/// Whether a black stone on this empty cell would make no five, but an overline, two fours or two
/// open threes. A three is open only if a stone that is itself allowed makes it an open four.
bool is_forbidden(const Rules& rules, const Stones& stones, int cell);

}  // namespace flipstone::gomoku
