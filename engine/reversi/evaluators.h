#pragma once

#include <memory>

#include "engine/network/model.h"
#include "engine/search/walker.h"

namespace flipstone::reversi {

std::shared_ptr<const search::Evaluator> make_baseline();

/// Throws if the architecture is unknown or the tensors do not fit it.
std::shared_ptr<const search::Evaluator> make_network(const network::Model& model);

}  // namespace flipstone::reversi
