#include "pipeline/examiner.h"

#include "arena/summary.h"
#include "io/text.h"
#include "pipeline/learner.h"

namespace flipstone::pipeline {
namespace {

constexpr size_t kSampleGames = 4;

}  // namespace

Examiner::Examiner(std::shared_ptr<const Game> game, const Config& config)
    : game_(std::move(game)), config_(config) {
  records::OpeningGenerator generator(*game_, seed_of(config, Stream::kOpenings));
  openings_ = generator.take(config.arena.pairs);
  final_openings_ = generator.take(config.arena.final_pairs);
  if (final_openings_.empty()) throw Error("arena.pairs: the game has too few balanced openings");
}

arena::MatchResult Examiner::gate(const network::Model& model, const network::Model& forerunner,
                                  int generation) const {
  const Random random = seed_of(config_, Stream::kGate).child(generation);
  const ArenaConfig& rules = config_.arena;
  return arena::play_match({game_,
                            entrant(model, rules.depth),
                            entrant(forerunner, rules.depth),
                            rules.gate_pairs,
                            random,
                            {rules.gate_sprt}},
                           records::generated_openings(*game_, random));
}

/// Under MCTS, the depth of a match is the opponents' alone.
std::string Examiner::search_keys(int depth) const {
  const search::Mode mode = config_.arena.mode;
  return fmt::format("search={}{}", players::mode_names()[static_cast<size_t>(mode)],
                     mode == search::Mode::kMcts ? "" : fmt::format(",depth={}", depth));
}

players::Entrant Examiner::entrant(const network::Model& model, int depth) const {
  const std::string name =
      fmt::format("generation {},{}", model.origin.at("generation"), search_keys(depth));
  return players::network_entrant(*game_, model, players::parse_spec(name));
}

Exam Examiner::meet_opponents(const network::Model& model, int depth,
                              const std::vector<records::Opening>& openings) const {
  const players::Entrant candidate = entrant(model, depth);
  Exam exam;
  const auto keep_samples = [&](const arena::Pair& pair, const arena::MatchResult& /*so_far*/) {
    if (!exam.matches.empty() || exam.samples.size() == kSampleGames) return;
    for (const records::PlayedGame& played : pair) exam.samples.push_back(played.record);
  };
  for (const std::string& text : config_.arena.opponents) {
    const players::Spec spec = players::parse_spec(text);
    players::Entrant opponent = players::load_entrant(game_, text);
    if (opponent.searches && !spec.limits.any())
      opponent = players::load_entrant(game_, fmt::format("{},depth={}", text, depth));
    const arena::MatchResult result = arena::play_match(
        {game_, candidate, opponent, std::ssize(openings), seed_of(config_, Stream::kArena)},
        records::listed_openings(openings), keep_samples);
    exam.matches.push_back(result);
    if (!players::is_built_in(spec)) continue;
    exam.summary += exam.summary.empty()
                        ? fmt::format("at {}, over {} pairs: ", search_keys(depth), openings.size())
                        : "; ";
    exam.summary += fmt::format("{} against {}", arena::score_text(result.pentanomial),
                                io::printable(opponent.text));
  }
  return exam;
}

}  // namespace flipstone::pipeline
