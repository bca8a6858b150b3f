#include "engine/search/score.h"

#include <fmt/core.h>

namespace flipstone::search {

std::string proof_text(const Score& score) {
  const char* verb = score.value > 0 ? "wins" : "loses";
  if (score.plies) return fmt::format("({} in {} plies)", verb, *score.plies);
  if (score.bound) return fmt::format("({} by at least {})", verb, std::abs(*score.bound));
  return score.margin ? fmt::format("(final margin {:+})", *score.margin) : "";
}

}  // namespace flipstone::search
