#pragma once

#include "players/entrant.h"

namespace flipstone::players {

/// Whether the source is PROTOCOL:COMMAND.
bool is_external(const Spec& spec);

/// Another program as a player. It starts with its first game, and again after each fault. Throws
/// if there is no such program, or if its protocol cannot carry the game or the keys.
Entrant external_entrant(const std::shared_ptr<const Game>& game, const Spec& spec);

}  // namespace flipstone::players
