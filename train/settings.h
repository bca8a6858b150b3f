#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

namespace flipstone::train {

struct NetworkShape {
  std::string architecture;
  /// The width of each hidden layer.
  std::vector<int> hidden = {128};
};

/// How the scores and the outcome of a game become a value to learn.
struct Targets {
  /// TD(lambda): 0 takes each position's own search score, 1 the outcome.
  double lambda = 0.7;
  /// The share of the outcome that is mixed in after that.
  double outcome_weight = 0;
  /// An outcome is worth tanh(margin / margin_scale), or its sign if this is 0.
  double margin_scale = 0;
};

/// A cosine from `first` down to `last`, which then holds.
struct Schedule {
  double first = 3e-3;
  double last = 1e-4;
  int generations = 40;

  /// `elapsed` is in generations.
  double at(double elapsed) const {
    const double angle = std::numbers::pi * std::min(1.0, elapsed / generations);
    return last + (first - last) * (1 + std::cos(angle)) / 2;
  }
};

struct Settings {
  int steps = 500;
  int batch = 1024;
  Schedule learning_rate;
  double weight_decay = 0;
  Targets targets;
  /// Of the policy head's cross-entropy, beside the value's squared error.
  double policy_weight = 0.3;
  bool symmetries = true;
};

}  // namespace flipstone::train
