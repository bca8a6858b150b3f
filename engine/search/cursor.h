#pragma once

#include <cstdint>
#include <vector>

#include "engine/search/policy.h"
#include "engine/search/score.h"

namespace flipstone::search {

/// What MCTS learns of a new position.
struct Expansion {
  /// Proven if there are no moves, and of no meaning if the move is forced.
  Score score;
  /// With the logits of the policy head if there is one, else with their successors' values.
  std::vector<Preference> moves;
  bool forced = false;
};

/// Steps through a worker's tree, from its root and back: for MCTS, and for sampling moves.
class Cursor {
 public:
  virtual ~Cursor() = default;

  virtual void make(Move move) = 0;
  virtual void unmake(Move move) = 0;
  virtual uint64_t key() const = 0;
  virtual void expand(Expansion& expansion) = 0;
  virtual bool has_policy() const = 0;
  /// Takes the value after the move if there is no policy head.
  virtual double logit(Move move, PolicySource source) = 0;
};

}  // namespace flipstone::search
