#pragma once

#include <vector>

#include "arena/match.h"
#include "train/trainer.h"

namespace flipstone::pipeline {

/// How far a run has come. All that resuming needs besides the files of its generations.
struct RunState {
  int generation = 0;
  int64_t games = 0;
  double seconds = 0;
  int best_generation = 0;
  /// The highest score that any checkpoint has had against the first opponent.
  double top_score = 0;
  /// How many of the last generations have games in the replay window.
  int window_generations = 0;
  /// The checkpoint that plays the next generation's games, and the one that plays those after.
  int playing_generation = 0;
  int accepted_generation = 0;
};

struct GenerationReport {
  /// After the generation.
  RunState state;
  int64_t games = 0;
  double seconds = 0;
  train::Losses losses;
  /// One for each opponent.
  std::vector<arena::MatchResult> matches;
  /// Against the last accepted checkpoint, if there is a gate.
  std::optional<arena::MatchResult> gate;
};

/// Hears what a run does. No stage prints.
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void on_start(const RunState& /*state*/) {}
  /// From any thread.
  virtual void on_game() {}
  /// Once the generation is safely stored.
  virtual void on_generation(const GenerationReport& /*report*/) {}
  virtual void on_final_match() {}
};

}  // namespace flipstone::pipeline
