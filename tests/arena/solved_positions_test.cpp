#include "arena/solved_positions.h"

#include "tests/support/helpers.h"

namespace flipstone::test {
namespace {

TEST(SolvedPositions, OrderNetworksAsMatchesDoAndFindNoErrorInPerfectPlay) {
  const arena::SolvedPositions solved(*reversi(), 60, 10);
  const auto player = [](const std::string& name, int depth) {
    return load_player(reversi(), fmt::format("{},search=plain,depth={}",
                                              source_path("models/" + name).string(), depth));
  };
  const auto corners = player("reversi-pattern.safetensors", 3);
  const auto flat = player("reversi.safetensors", 10);
  EXPECT_LT(solved.static_error_of(corners).discs, solved.static_error_of(flat).discs);
  EXPECT_LT(solved.error_of(corners).discs, solved.static_error_of(corners).discs);
  EXPECT_EQ(solved.error_of(flat).discs, 0);
  EXPECT_EQ(solved.error_of(flat).slope, 1);
  EXPECT_THAT(error_of([&] { solved.error_of(load_player(reversi(), "random")); }),
              HasSubstr("random gave no score"));
}

TEST(SolvedPositions, TheShippedNetworkShowsLeadsAtTheirTrueSize) {
  const auto network =
      load_player(reversi(), source_path("models/reversi-pattern.safetensors").string());
  EXPECT_NEAR(arena::SolvedPositions(*reversi(), 400).static_error_of(network).slope, 1, 0.06);
}

}  // namespace
}  // namespace flipstone::test
