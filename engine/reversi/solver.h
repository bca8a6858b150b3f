#pragma once

#include <memory>

#include "engine/search/walker.h"

namespace flipstone::reversi {

/// Exact play in the last empty squares. Far from the end it orders its moves by searches of
/// `guide`, in whose raw scores a disc is worth about `disc_score`.
std::unique_ptr<search::Solver> make_solver(search::Shared& shared, search::Walker& guide,
                                            int disc_score);

}  // namespace flipstone::reversi
