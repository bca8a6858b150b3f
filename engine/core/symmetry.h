#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/core/move.h"

namespace flipstone {

/// For each cell, the cell that it maps to.
using Symmetry = std::vector<Move>;

/// The eight turns and mirrorings of a square board, the identity first.
std::vector<Symmetry> square_symmetries(int size);

/// What a position has in common with its turned and mirrored twins.
struct CanonicalForm {
  uint64_t key;
  /// The symmetry that takes this position to the one that stands for them all.
  size_t symmetry;
};

CanonicalForm canonical_form(std::span<const Symmetry> symmetries, std::span<const Cell> cells);

}  // namespace flipstone
