#include "arena/summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

namespace flipstone::arena {
namespace {

nlohmann::ordered_json or_null(std::optional<double> number) {
  return number ? nlohmann::ordered_json(*number) : nlohmann::ordered_json();
}

std::string elo_text(double score) {
  const std::optional<double> elo = elo_of(score);
  if (!elo) return score > 0 ? "+inf" : "-inf";
  return fmt::format("{:+.0f}", *elo);
}

std::optional<double> black_share(const MatchResult& result) {
  if (result.wins + result.losses == 0) return std::nullopt;
  return static_cast<double>(result.black_wins) / static_cast<double>(result.wins + result.losses);
}

}  // namespace

nlohmann::ordered_json match_json(const MatchResult& result) {
  const Estimate estimate = estimate_score(result.pentanomial);
  return {
      {"candidate", result.candidate},
      {"opponent", result.opponent},
      {"pairs", pair_count(result.pentanomial)},
      {"wins", result.wins},
      {"draws", result.draws},
      {"losses", result.losses},
      {"pentanomial", result.pentanomial},
      {"score", estimate.score},
      {"score_low", estimate.low},
      {"score_high", estimate.high},
      {"elo", or_null(elo_of(estimate.score))},
      {"elo_low", or_null(elo_of(estimate.low))},
      {"elo_high", or_null(elo_of(estimate.high))},
      {"black_win_share", or_null(black_share(result))},
      {"distinct_games", result.distinct_games},
      {"forfeits", result.forfeits},
  };
}

std::string match_text(const MatchResult& result) {
  const Estimate estimate = estimate_score(result.pentanomial);
  std::string text = fmt::format(
      "{} against {}\n"
      "  score  {}, Elo {} [{}, {}] (95% intervals)\n"
      "  games  {} won, {} drawn, {} lost; {} distinct\n"
      "  pairs  {}, from two losses to two wins: {}\n",
      result.candidate, result.opponent, score_text(result.pentanomial), elo_text(estimate.score),
      elo_text(estimate.low), elo_text(estimate.high), result.wins, result.draws, result.losses,
      result.distinct_games, pair_count(result.pentanomial), fmt::join(result.pentanomial, " "));
  if (const auto share = black_share(result))
    text += fmt::format("  black  {:.1f}% of the wins\n", 100 * *share);
  return text;
}

std::string score_text(const Pentanomial& pairs) {
  const Estimate estimate = estimate_score(pairs);
  return fmt::format("{:.1f}% [{:.1f}, {:.1f}]", 100 * estimate.score, 100 * estimate.low,
                     100 * estimate.high);
}

}  // namespace flipstone::arena
