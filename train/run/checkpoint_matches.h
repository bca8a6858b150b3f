#pragma once

#include "arena/match.h"
#include "arena/solved_positions.h"
#include "train/job/job.h"
#include "train/run/run_state.h"

namespace flipstone::train {

struct Evaluation {
  /// One for each opponent.
  std::vector<arena::MatchResult> matches;
  /// The first pairs of the first match.
  std::vector<records::GameRecord> samples;
  /// The results against built-in players, whose names mean the same on every machine.
  std::string summary;
};

/// The matches of a training run.
class CheckpointMatches {
 public:
  CheckpointMatches(std::shared_ptr<const Game> game, const Job& config, io::RunPaths paths,
                    cluster::Executor& executor);

  players::Factory factory(const network::Model& model, const search::Limits& limits) const;

  /// Always on the same openings.
  Evaluation evaluate(const players::Factory& candidate) const {
    return meet_opponents(candidate, config_.arena.limits(), openings_);
  }
  /// On others, which took no part in choosing the model.
  Evaluation final_evaluation(const network::Model& model) const {
    return meet_opponents(factory(model, config_.arena.final_limits()),
                          config_.arena.final_limits(), final_openings_);
  }
  /// Rates the newest checkpoint of `state`, which `candidate` plays for, against earlier ones, and
  /// brings the ladder and the best up to it.
  RatedCheckpoint rate(const players::Factory& candidate, RunState& state) const;
  /// In discs, if the job asks for it.
  std::optional<double> exact_error(const players::Factory& candidate) const {
    return solved_ ? std::optional(solved_->static_error_of(candidate).discs) : std::nullopt;
  }

  /// On the openings of the final match.
  arena::MatchResult against_parent(const network::Model& model,
                                    const network::Model& parent) const;

  /// Each time on new ones, so that no network can pass by suiting the old ones.
  arena::MatchResult gate(const network::Model& model, const network::Model& forerunner,
                          int generation) const;

 private:
  arena::MatchResult play(const arena::Match& match, const records::OpeningSource& openings,
                          const arena::PairListener& on_pair = {}) const;
  Evaluation meet_opponents(const players::Factory& candidate, const search::Limits& limits,
                            const std::vector<records::Opening>& openings) const;

  std::shared_ptr<const Game> game_;
  const Job& config_;
  io::RunPaths paths_;
  cluster::Executor& executor_;
  std::vector<records::Opening> openings_;
  std::vector<records::Opening> final_openings_;
  std::vector<records::Opening> rating_openings_;
  std::optional<arena::SolvedPositions> solved_;
};

}  // namespace flipstone::train
