#pragma once

#include <memory>

#include "engine/gomoku/position.h"
#include "engine/network/model.h"
#include "engine/search/walker.h"

namespace flipstone::gomoku {

std::shared_ptr<const search::Evaluator> make_baseline(Rules rules);

/// Throws if the architecture is unknown or the tensors do not fit it.
std::shared_ptr<const search::Evaluator> make_network(Rules rules, const network::Model& model);

}  // namespace flipstone::gomoku
