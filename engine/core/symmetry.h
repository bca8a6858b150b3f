#pragma once

#include <vector>

#include "engine/core/move.h"

namespace flipstone {

/// For each cell, the cell that it maps to.
using Symmetry = std::vector<Move>;

/// The eight turns and mirrorings of a square board, the identity first.
std::vector<Symmetry> square_symmetries(int size);

}  // namespace flipstone
