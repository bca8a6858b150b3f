#pragma once

#include <array>

#include "engine/search/walker.h"

namespace flipstone::reversi {

/// For each number of empty squares, the typical distance from an evaluator's raw score to that of
/// its own search of depth 4.
using Spreads = std::array<int, 65>;

/// Measures them over a few games of the evaluator, the same on every machine.
Spreads measure_spreads(const search::Evaluator& evaluator);

}  // namespace flipstone::reversi
