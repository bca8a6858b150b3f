#include "arena/statistics.h"
#include <iostream>

#include <cmath>

#include "tests/support/helpers.h"

namespace flipstone::test {
namespace {

TEST(Statistics, EloIsLogisticAndUnboundedAtASweep) {
  EXPECT_EQ(arena::elo_of(0.5), 0);
  EXPECT_NEAR(arena::elo_of(10.0 / 11).value_or(0), 400, 1e-9);
  EXPECT_EQ(arena::elo_of(1), std::nullopt);
  EXPECT_EQ(arena::elo_of(0), std::nullopt);
}

TEST(Statistics, ALargeSampleGetsTheNormalInterval) {
  // The mean is 1/2 and the variance 1/16.
  const arena::Estimate estimate = arena::estimate_score({1000, 4000, 6000, 4000, 1000});
  const double radius = 1.96 * 0.25 / std::sqrt(16000);
  EXPECT_EQ(estimate.score, 0.5);
  EXPECT_NEAR(estimate.low, 0.5 - radius, 1e-5);
  EXPECT_NEAR(estimate.high, 0.5 + radius, 1e-5);
}

TEST(Statistics, ASweepAndAllDrawsKeepAnInterval) {
  // A sweep of n pairs has the likelihood score^n at best.
  const arena::Estimate sweep = arena::estimate_score({0, 0, 0, 0, 20});
  EXPECT_NEAR(sweep.low, std::exp(-1.92 / 20), 1e-3);
  EXPECT_EQ(sweep.high, 1);
  const arena::Estimate draws = arena::estimate_score({0, 0, 20, 0, 0});
  EXPECT_NEAR(draws.low, std::exp(-1.92 / 20) / 2, 1e-3);
  EXPECT_NEAR(draws.high, 1 - draws.low, 1e-9);
}

TEST(Statistics, TheIntervalCoversTheTrueScore) {
  Random random(1);
  for (const double score : {0.5, 0.9, 0.99}) {
    int covered = 0;
    for (int match = 0; match < 2000; ++match) {
      arena::Pentanomial pairs{};
      const auto half_points = [&] { return random.unit() < score ? 2 : 0; };
      for (int pair = 0; pair < 200; ++pair) ++pairs[half_points() + half_points()];
      const arena::Estimate estimate = arena::estimate_score(pairs);
      covered += estimate.low <= score && score <= estimate.high ? 1 : 0;
    }
    EXPECT_GE(covered, 0.93 * 2000) << score;
    EXPECT_LE(covered, 0.99 * 2000) << score;
    std::cout << covered << " of 2000 intervals cover " << score << "\n";
  }
}

}  // namespace
}  // namespace flipstone::test
