#pragma once

#include "arena/ratings.h"
#include "arena/suite.h"

namespace flipstone::arena {

struct Tournament {
  std::vector<MatchPlan> matches;
  /// Who meets in each. Their results are the caller's to fill in.
  std::vector<Pairing> pairings;
};

/// All meet all, or in a gauntlet the first meets each other one, on the terms of `pattern`.
Tournament plan_tournament(const MatchPlan& pattern, const std::vector<players::Entrant>& entrants,
                           bool gauntlet);

struct Standing {
  std::string name;
  std::string spec;
  Rating rating;
  Pentanomial pairs{};
};

/// The strongest first.
std::vector<Standing> standings(const std::vector<players::Entrant>& entrants,
                                const std::vector<Pairing>& pairings, size_t anchor);

}  // namespace flipstone::arena
