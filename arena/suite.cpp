#include "arena/suite.h"

#include <fmt/ranges.h>

#include "engine/search/signature.h"
#include "io/bytes.h"

namespace flipstone::arena {

void MatchPlan::reseed(uint64_t new_seed) {
  seed = new_seed;
  match.seed = Random(seed).child(1);
}

records::OpeningSource MatchPlan::opening_source() const {
  Random random = Random(seed).child(0);
  if (!openings) return records::generated_openings(*match.game, random);
  std::vector<records::Opening> shuffled = *openings;
  random.shuffle(shuffled);
  return records::listed_openings(std::move(shuffled));
}

std::string MatchPlan::identity() const {
  uint32_t crc = 0;
  for (const records::Opening& opening : openings ? *openings : std::vector<records::Opening>())
    crc = io::checksum(fmt::format("{} {}\n", opening.board, fmt::join(opening.moves, " ")), crc);
  // The other searches play the same moves in every release.
  const std::string version = match.candidate.is_tuned || match.opponent.is_tuned
                                  ? fmt::format(" {}", search::kSignature)
                                  : "";
  return fmt::format("{}\n{}\n{}\n{} {}{}", match.game->variant().describe(),
                     match.candidate.identity, match.opponent.identity, seed, crc, version);
}

}  // namespace flipstone::arena
