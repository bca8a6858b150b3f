#pragma once

#include "arena/match.h"

namespace flipstone::arena {

/// A match that is loaded, checked and ready to play.
struct MatchPlan {
  std::string name;
  Match match;
  /// Chooses the openings.
  uint64_t seed = 1;
  /// Those of a file, or null to generate them.
  std::shared_ptr<const std::vector<records::Opening>> openings{};

  /// Sets `seed`, and the match's own from it.
  void reseed(uint64_t new_seed);
  records::OpeningSource opening_source() const;
  /// Equal for matches that would play the same games, however long they go on.
  std::string identity() const;
};

struct Suite {
  std::vector<MatchPlan> matches;
  /// Whether the settings had a list of matches, even one of one.
  bool is_list = false;
};

}  // namespace flipstone::arena
