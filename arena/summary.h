#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "arena/match.h"
#include "arena/ratings.h"

namespace flipstone::arena {

/// Null for kVoid.
nlohmann::ordered_json verdict_json(Verdict verdict);
nlohmann::ordered_json match_json(const MatchResult& result);

nlohmann::ordered_json rating_json(const Rating& rating);
/// Such as "+348 [+315, +382]".
std::string rating_text(const Rating& rating);

/// A few lines for a reader, each ended by a newline.
std::string match_text(const MatchResult& result);

/// Such as "88.1% [86.0, 90.0]".
std::string score_text(const Pentanomial& pairs);

/// Such as "+348 [+315, +382]".
std::string elo_text(const Pentanomial& pairs);
/// Black's share of the wins.
std::string black_share_text(const MatchResult& result);
/// The test and where it stands; empty without one.
std::string test_text(const MatchResult& result);
/// A name, and its whole spec where the name does not show it.
std::string player_text(const std::string& name, const std::string& spec);
/// Why forfeits leave a test without a verdict.
std::string void_text(const MatchResult& result);
std::string fault_text(const Fault& fault);

}  // namespace flipstone::arena
