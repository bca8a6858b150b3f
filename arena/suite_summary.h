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
};

/// A failure outranks an undecided test, and no test at all is a pass.
Verdict suite_verdict(std::span<const SuiteEntry> entries);

std::string suite_table(std::span<const SuiteEntry> entries);

/// An undecided test is a failure here, so that CI does not pass on it.
std::string junit_xml(std::string_view suite, std::span<const SuiteEntry> entries);

}  // namespace flipstone::arena
