#pragma once

#include "engine/gomoku/threats.h"
#include "engine/search/budget.h"

namespace flipstone::gomoku {

/// Looks for a win by continuous fours, each of which leaves the defender one move. It follows
/// only fours that build on the last one, so it may miss a win, but never claims a false one.
/// The attacker is to move, and neither side can make five yet.
/// Returns the plies up to and including the five, or 0. The board ends as it began.
int win_by_fours(ThreatBoard& board, Color attacker, search::Budget& budget);

}  // namespace flipstone::gomoku
