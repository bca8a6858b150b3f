#pragma once

#include <span>
#include <string>

#include "arena/match.h"

namespace flipstone::arena {

/// One match of several.
struct SuiteEntry {
  std::string name;
  MatchResult result;
  double seconds = 0;
  /// For a report: the first pair, and under an SPRT the LLR after some numbers of pairs.
  std::shared_ptr<const Game> game{};
  std::vector<records::PlayedGame> samples{};
  std::vector<std::pair<int64_t, double>> llr_path{};
};

/// A failure outranks an undecided test, and no test at all is a pass.
Verdict suite_verdict(std::span<const SuiteEntry> entries);

/// A heading, and a row for each match.
std::vector<std::vector<std::string>> suite_rows(std::span<const SuiteEntry> entries);

/// An undecided test is a failure here, so that CI does not pass on it.
std::string junit_xml(std::string_view suite, std::span<const SuiteEntry> entries);

}  // namespace flipstone::arena
