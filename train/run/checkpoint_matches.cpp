#include "train/run/checkpoint_matches.h"

#include "arena/summary.h"
#include "train/run/learner.h"

namespace flipstone::train {
namespace {

constexpr size_t kSampleGames = 4;

}  // namespace

CheckpointMatches::CheckpointMatches(std::shared_ptr<const Game> game, const Job& config,
                                     io::RunPaths paths, cluster::Executor& executor)
    : game_(std::move(game)),
      config_(config),
      paths_(std::move(paths)),
      executor_(executor_of(config, executor)) {
  records::OpeningGenerator generator(*game_, seed_of(config, Stream::kOpenings));
  openings_ = generator.take(config.arena.pairs);
  final_openings_ = generator.take(config.arena.final_pairs);
  rating_openings_ = records::OpeningGenerator(*game_, seed_of(config, Stream::kRating))
                         .take(config.arena.rating_pairs);
  if (config.arena.solved_positions > 0) solved_.emplace(*game_, config.arena.solved_positions);
  if (final_openings_.empty()) throw Error("arena.pairs: the game has too few balanced openings");
}

RatedCheckpoint CheckpointMatches::rate(const players::Factory& candidate, RunState& state) const {
  std::map<int, arena::Pentanomial> played;
  const auto against = [&](int generation) {
    if (!played.contains(generation)) {
      const players::Factory earlier =
          factory(network::load_model(paths_.checkpoint(generation)), config_.arena.limits());
      played[generation] = play({candidate, earlier, std::ssize(rating_openings_)},
                                records::listed_openings(rating_openings_))
                               .pentanomial;
    }
    return played[generation];
  };
  std::vector<arena::Pentanomial> results;
  for (const RatedCheckpoint& each : state.ladder.opponents())
    results.push_back(against(each.generation));
  const RatedCheckpoint rated = state.ladder.add(state.generation, results);

  // Training usually helps, and a narrow loss may be luck, so the newer one has the benefit of the
  // doubt. It has none against a parent, which the user already owns.
  const bool has_parent = !config_.from.empty();
  const arena::Estimate lead = arena::estimate_score(against(state.best.generation));
  const bool is_behind =
      lead.high < 0.5 || (lead.score < 0.5 && rated.rating().high < state.best.elo);
  const bool holds_up = has_parent ? arena::estimate_score(against(0)).score > 0.5 : true;
  if ((!is_behind && holds_up) || (!has_parent && state.best.generation == 0)) state.best = rated;
  return rated;
}

arena::MatchResult CheckpointMatches::against_parent(const network::Model& model,
                                                     const network::Model& parent) const {
  const search::Limits limits = config_.arena.final_limits();
  return play({factory(model, limits), factory(parent, limits), std::ssize(final_openings_)},
              records::listed_openings(final_openings_));
}

arena::MatchResult CheckpointMatches::gate(const network::Model& model,
                                           const network::Model& forerunner, int generation) const {
  const Random random = seed_of(config_, Stream::kGate).child(generation);
  const ArenaConfig& rules = config_.arena;
  return play({factory(model, rules.limits()),
               factory(forerunner, rules.limits()),
               rules.gate_pairs,
               random,
               {rules.gate_sprt}},
              records::generated_openings(*game_, random));
}

players::Factory CheckpointMatches::factory(const network::Model& model,
                                            const search::Limits& limits) const {
  const std::string source = "generation " + model.origin.at("generation");
  players::Loader loader;
  provide(loader, config_, source, model);
  return loader.load(*game_, players::parse_keys(source, config_.arena.search_keys(limits)));
}

arena::MatchResult CheckpointMatches::play(const arena::Match& match,
                                           const records::OpeningSource& openings,
                                           const arena::PairListener& on_pair) const {
  return arena::play_match(match, openings, on_pair, nullptr, executor_);
}

Evaluation CheckpointMatches::meet_opponents(const players::Factory& candidate,
                                             const search::Limits& limits,
                                             const std::vector<records::Opening>& openings) const {
  Evaluation evaluation;
  const auto keep_samples = [&](const arena::Pair& pair, const arena::MatchResult& /*so_far*/) {
    if (!evaluation.matches.empty() || evaluation.samples.size() == kSampleGames) return;
    for (const records::PlayedGame& played : pair) evaluation.samples.push_back(played.record);
  };
  players::Loader loader;
  for (const std::string& text : config_.arena.opponents) {
    const players::Spec spec = players::parse_spec(text);
    players::Factory opponent = loader.load(*game_, spec);
    if (opponent.searches && !spec.limits.any())
      opponent = loader.load(*game_, players::with_depth(spec, limits.depth));
    const arena::MatchResult result =
        play({candidate, opponent, std::ssize(openings), seed_of(config_, Stream::kArena)},
             records::listed_openings(openings), keep_samples);
    evaluation.matches.push_back(result);
    if (!players::is_built_in(spec)) continue;
    evaluation.summary +=
        evaluation.summary.empty()
            ? fmt::format("at {}, over {} pairs: ", config_.arena.search_keys(limits),
                          openings.size())
            : "; ";
    evaluation.summary += fmt::format("{} against {}", arena::score_text(result.pentanomial),
                                      io::printable(opponent.spec.text));
  }
  return evaluation;
}

}  // namespace flipstone::train
