#pragma once

#include <string>
#include <vector>

#include "arena/match.h"
#include "pipeline/settings.h"

namespace flipstone::pipeline {

/// A match that is loaded, checked and ready to play.
struct MatchPlan {
  std::string name;
  arena::Match match;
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
  /// What the opening files left out.
  std::vector<std::string> notes;
};

/// The keys at the top hold for every match, a match's own replace them, and `overrides` replace
/// both. Throws at the first setting that is wrong. `name` is for messages.
Suite make_suite(const std::vector<Setting>& settings, const std::vector<Setting>& overrides,
                 const std::string& name);

/// The table of keys in docs/config.md.
std::string suite_reference();

}  // namespace flipstone::pipeline
