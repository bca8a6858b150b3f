#pragma once

#include "engine/core/game.h"
#include "engine/network/model.h"
#include "train/settings.h"

namespace flipstone::train {

/// Small random weights, the same on every machine.
network::Model initial_model(const Game& game, const NetworkShape& shape, Random random);

}  // namespace flipstone::train
