#pragma once

#include <memory>

#include "players/player.h"

namespace flipstone::players {

/// A move's share of the clock, with a reserve. It is at least 1.
int allotted_ms(const Clock& clock, const records::LiveGame& live);

/// `player` on a game clock: it is told the time, and forfeits if it oversteps it.
std::unique_ptr<Player> with_clock(std::unique_ptr<Player> player, const Clock& clock);

}  // namespace flipstone::players
