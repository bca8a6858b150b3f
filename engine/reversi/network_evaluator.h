#pragma once

#include "engine/reversi/calibration.h"

namespace flipstone::reversi {

/// The final margin whose value is tanh(1) when a network learns.
inline constexpr int kMarginScale = 24;

/// What an architecture passes on to network_worker().
struct WorkerSetup {
  search::Shared& shared;
  /// Null for a search that prunes nothing.
  const Deviations* deviations;
  double blend;
};

/// Gives an architecture's workers the solver, and margins for pruning. `blend` is the baseline's
/// share in the value. Without `prunes` it is never asked for the games that measure those margins.
search::Evaluator network_evaluator(
    const std::function<std::unique_ptr<search::Worker>(const WorkerSetup&)>& make_worker,
    double blend, bool prunes = true);

}  // namespace flipstone::reversi
