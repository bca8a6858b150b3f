#pragma once

#include "engine/gomoku/position.h"
#include "engine/search/worker.h"

namespace flipstone::gomoku {

search::Evaluator make_baseline(Rules rules);

}  // namespace flipstone::gomoku
