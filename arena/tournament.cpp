#include "arena/tournament.h"

#include <algorithm>

namespace flipstone::arena {

Tournament plan_tournament(const MatchPlan& pattern, const std::vector<players::Entrant>& entrants,
                           bool gauntlet) {
  Tournament tournament;
  for (size_t second = 1; second < entrants.size(); ++second) {
    for (size_t first = 0; first < (gauntlet ? 1 : second); ++first) {
      tournament.pairings.push_back({first, second});
      MatchPlan& plan = tournament.matches.emplace_back(pattern);
      plan.name = entrants[first].name + " against " + entrants[second].name;
      plan.match.candidate = entrants[first];
      plan.match.opponent = entrants[second];
      // The intervals take the matches to be independent, so each has openings of its own.
      plan.reseed(Random(plan.seed).child(first).child(second).next());
    }
  }
  return tournament;
}

std::vector<Standing> standings(const std::vector<players::Entrant>& entrants,
                                const std::vector<Pairing>& pairings, size_t anchor) {
  std::vector<Standing> table;
  for (const Rating& rating : rate(entrants.size(), pairings, anchor))
    table.push_back({entrants[table.size()].name, entrants[table.size()].description, rating});
  for (const auto& [first, second, pairs] : pairings) {
    for (size_t i = 0; i < pairs.size(); ++i) {
      table[first].pairs[i] += pairs[i];
      table[second].pairs[pairs.size() - 1 - i] += pairs[i];
    }
  }
  std::ranges::stable_sort(table, std::greater(),
                           [](const Standing& row) { return row.rating.elo; });
  return table;
}

}  // namespace flipstone::arena
