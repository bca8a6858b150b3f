#pragma once

#include <cstdint>

#include "engine/core/game.h"

namespace flipstone::search {

/// The nodes that `flipstone bench` counts. A test holds it to that, so no change to the search
/// passes unseen.
inline constexpr uint64_t kSignature = 305247951;

/// Kept work names this, and so cannot go on under a search that plays other moves. A new list of
/// parameters changes it for that game alone; raise the constant after any other change of moves.
inline uint64_t version_of(int parameters_version) {
  return 276520249 + static_cast<uint64_t>(parameters_version);
}
inline uint64_t version_of(const Game& game) {
  return version_of(game.defaults().parameters_version);
}

}  // namespace flipstone::search
