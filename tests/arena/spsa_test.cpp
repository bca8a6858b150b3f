#include "arena/spsa.h"

#include <cmath>

#include "tests/support/helpers.h"

namespace flipstone::test {
namespace {

constexpr std::array kKnobs = {Parameter{"low", 20, 0, 100, ""}, Parameter{"high", 90, 0, 100, ""},
                               Parameter{"fixed", 5, 0, 100, ""}};

TEST(Spsa, FindsTheTopOfANoisyHillAndLeavesTheRestAlone) {
  const auto elo = [](const search::Overrides& values) {
    return -0.1 *
           (std::pow(values[0].value_or(0) - 70, 2) + std::pow(values[1].value_or(0) - 35, 2));
  };
  arena::Spsa spsa(kKnobs, {}, {.tuned = {0, 1}}, Random(1));
  Random games(2);
  while (spsa.pairs() < 4000) {
    const auto [first, second] = spsa.rivals(spsa.pairs());
    const double chance = 1 / (1 + std::pow(10, (elo(second) - elo(first)) / 400));
    const auto game = [&] { return games.unit() < chance ? 1 : -1; };
    const int lead = game();
    spsa.add(lead + game());
  }
  EXPECT_NEAR(spsa.estimate()[0].value_or(0), 70, 6);
  EXPECT_NEAR(spsa.estimate()[1].value_or(0), 35, 6);
  EXPECT_FALSE(spsa.estimate()[2]);
}

TEST(Spsa, ResultsChangeTheRivalsOnlyAfterTheirRound) {
  arena::Spsa spsa(kKnobs, {}, {.tuned = {0}, .round = 3, .rate = 0.4}, Random(1));
  const auto before = spsa.rivals(2);
  const auto for_the_higher = [&] { return spsa.rivals(spsa.pairs())[0][0] > 20 ? 2 : -2; };
  spsa.add(for_the_higher());
  spsa.add(for_the_higher());
  EXPECT_EQ(spsa.rivals(2), before);
  spsa.add(for_the_higher());
  EXPECT_GT(spsa.rivals(2)[0][0], before[0][0]);
}

}  // namespace
}  // namespace flipstone::test
