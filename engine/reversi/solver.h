#pragma once

#include <memory>

#include "engine/search/worker.h"

namespace flipstone::reversi {

/// What one disc of the final margin is worth to an evaluator.
struct DiscWorth {
  /// Roughly, in raw scores.
  int score;
  /// In what users see; 0 where that is only the win or the loss.
  int points = 0;
};

/// Exact play in the last empty squares. Far from the end it orders its moves by searches of
/// `guides`, of which each thread has one.
std::unique_ptr<search::Solver> make_solver(search::Shared& shared,
                                            std::span<search::Worker* const> guides,
                                            DiscWorth disc);

}  // namespace flipstone::reversi
