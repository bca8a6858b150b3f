#pragma once

#include <array>

#include "engine/search/worker.h"

namespace flipstone::reversi {

/// A search that is less deep has too little to gain from pruning.
inline constexpr int kLeastPrunedDepth = 5;

/// For each number of empty squares, the standard deviation of an evaluator's raw score from that
/// of its own search of depth 4.
using Deviations = std::array<int, 65>;

/// Measures them over a few games of a worker that prunes nothing, the same on every machine.
Deviations measure_deviations(search::Worker& worker);

}  // namespace flipstone::reversi
