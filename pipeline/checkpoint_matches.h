#pragma once

#include "arena/match.h"
#include "config/job.h"

namespace flipstone::pipeline {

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
  CheckpointMatches(std::shared_ptr<const Game> game, const config::Job& config);

  /// Always on the same openings.
  Evaluation evaluate(const network::Model& model) const {
    return meet_opponents(model, config_.arena.depth, openings_);
  }
  /// On others, which took no part in choosing the model.
  Evaluation final_evaluation(const network::Model& model) const {
    return meet_opponents(model, config_.arena.final_depth, final_openings_);
  }
  /// Each time on new ones, so that no network can pass by suiting the old ones.
  arena::MatchResult gate(const network::Model& model, const network::Model& forerunner,
                          int generation) const;

 private:
  std::string search_keys(int depth) const;
  players::Entrant entrant(const network::Model& model, int depth) const;
  Evaluation meet_opponents(const network::Model& model, int depth,
                            const std::vector<records::Opening>& openings) const;

  std::shared_ptr<const Game> game_;
  const config::Job& config_;
  std::vector<records::Opening> openings_;
  std::vector<records::Opening> final_openings_;
};

}  // namespace flipstone::pipeline
