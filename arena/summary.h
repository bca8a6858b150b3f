#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "arena/match.h"

namespace flipstone::arena {

nlohmann::ordered_json match_json(const MatchResult& result);

/// A few lines for a reader, each ended by a newline.
std::string match_text(const MatchResult& result);

/// Such as "88.1% [86.0, 90.0]".
std::string score_text(const Pentanomial& pairs);

}  // namespace flipstone::arena
