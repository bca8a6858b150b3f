#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace flipstone::arena {

/// How many pairs scored 0, 0.5, 1, 1.5 and 2 points.
using Pentanomial = std::array<int64_t, 5>;

int64_t pair_count(const Pentanomial& pairs);

/// A mean score from 0 to 1, and its 95 % interval.
struct Estimate {
  double score = 0.5;
  double low = 0;
  double high = 1;
};

/// The interval holds every score that a likelihood-ratio test would not reject. Unlike a normal
/// interval, it stays inside [0, 1] and keeps its width on a sweep or on all draws.
Estimate estimate_score(const Pentanomial& pairs);

/// The log-likelihood of the counts under the likeliest distribution whose mean is `score`.
double profile_log_likelihood(const Pentanomial& pairs, double score);

/// Logistic Elo; unbounded, and so unset, at a score of 0 or 1.
std::optional<double> elo_of(double score);

}  // namespace flipstone::arena
