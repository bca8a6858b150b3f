#pragma once

#include <memory>

#include "engine/network/model.h"
#include "engine/search/walker.h"

namespace flipstone::reversi {

std::shared_ptr<const search::Evaluator> make_baseline();

/// Both throw if the tensors do not fit.
std::shared_ptr<const search::Evaluator> make_flat_network(const network::Model& model);
std::shared_ptr<const search::Evaluator> make_pattern_network(const network::Model& model);

}  // namespace flipstone::reversi
