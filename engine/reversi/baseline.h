#pragma once

#include "engine/search/worker.h"

namespace flipstone::reversi {

search::Evaluator make_baseline();

}  // namespace flipstone::reversi
