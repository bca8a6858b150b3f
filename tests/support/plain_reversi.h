#pragma once

#include <vector>

#include "engine/core/move.h"

namespace flipstone::test {

/// Reversi on an array, written straight from the rules, to check the bitboards against.
struct PlainReversi {
  std::vector<Cell> cells;

  std::vector<int> flips(int square) const;
  std::vector<Move> moves() const;
  PlainReversi after(Move move) const;
  int disc_lead() const;

  /// The baseline's minimax score at `depth`.
  int baseline_score(int depth) const;
  /// The final margin under perfect play.
  int solve() const;
};

}  // namespace flipstone::test
