#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/core/random.h"
#include "engine/search/tuning.h"

namespace flipstone::arena {

/// Simultaneous perturbation stochastic approximation. Each pair of games is played between two
/// players whose parameters lie on opposite sides of the estimate, in a random direction, and the
/// estimate moves towards the winner.
///
/// It moves only after a whole round, so the pairs of a round can be played anywhere and in any
/// order. Its steps shrink with the pairs played, not with those to come, so a run can be extended.
class Spsa {
 public:
  struct Options {
    /// The places in the list of those to tune.
    std::vector<size_t> tuned;
    int64_t round = 32;
    /// The share of a perturbation by which one more game won than lost moves the estimate.
    double rate = 0.02;
  };

  Spsa(std::span<const Parameter> parameters, const search::Overrides& start, Options options,
       Random seed);

  int64_t pairs() const { return pairs_; }
  int64_t left_in_round() const { return options_.round - pairs_ % options_.round; }
  /// The two players of a pair of the present round.
  std::array<search::Overrides, 2> rivals(int64_t pair) const;
  /// Takes the next pair's result: the games that the first rival won, less those that it lost.
  void add(int lead);
  /// With all the pairs so far.
  search::Overrides estimate() const;

 private:
  /// The signed distance from the estimate to the first rival.
  double perturbation(int64_t pair, size_t index) const;
  int nearest_allowed(size_t index, double value) const;

  std::span<const Parameter> parameters_;
  search::Overrides start_;
  Options options_;
  Random seed_;
  int64_t pairs_ = 0;
  /// At the start of the round, and now.
  std::vector<double> centre_;
  std::vector<double> estimate_;
};

}  // namespace flipstone::arena
