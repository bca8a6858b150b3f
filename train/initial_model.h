#pragma once

#include "engine/core/game.h"
#include "engine/network/model.h"
#include "train/settings.h"

namespace flipstone::train {

NetworkShape usual_shape(const std::string& architecture);

bool has_policy_head(const NetworkShape& shape);

/// Throws if the architecture cannot have these widths.
void check_shape(const NetworkShape& shape);

/// Small random weights, the same on every machine.
network::Model initial_model(const Game& game, const NetworkShape& shape, Random random);

}  // namespace flipstone::train
