
#include "engine/players/loader.h"
#include "tests/support/helpers.h"

namespace flipstone::test {
namespace {

std::string load_error(const std::string& text) {
  return error_of([&] { load_player(reversi(), text); });
}

TEST(PlayerSpec, KeysComeOffTheRightSoThatAPathMayHoldCommas) {
  const players::Spec spec =
      players::parse_spec("a,b=1/c.safetensors, Depth=3,search=PLAIN,ms=20,name=new");
  EXPECT_EQ(spec.source, "a,b=1/c.safetensors");
  EXPECT_EQ(spec.limits, (search::Limits{.depth = 3, .ms = 20}));
  EXPECT_EQ(spec.mode, search::Mode::kPlain);
  EXPECT_EQ(spec.name, "new");
}

TEST(PlayerSpec, AKeyInsideACommandIsThatProgramsOwn) {
  const std::string command = "gtp:flipstone engine --player m,depth=2 --protocol gtp";
  const players::Spec spec = players::parse_spec(command + ",ms=5");
  EXPECT_EQ(spec.source, command);
  EXPECT_EQ(spec.limits, (search::Limits{.ms = 5}));
}

TEST(PlayerSpec, AMistakeIsNamed) {
  EXPECT_THAT(load_error("baseline,dept=3"),
              HasSubstr("unknown key \"dept\"; did you mean \"depth\"?"));
  EXPECT_THAT(load_error("baseline,threads=2"), testing::Not(HasSubstr("did you mean")));
  EXPECT_THAT(load_error("baseline,depth=0"),
              HasSubstr("depth: expected a whole number from 1 to 60"));
  EXPECT_THAT(load_error("baseline,depth=1,depth=2"), HasSubstr("twice"));
  EXPECT_THAT(load_error("basline"), HasSubstr("did you mean \"baseline\"?"));
  EXPECT_THAT(load_error("none.safetensors"), HasSubstr("none.safetensors: cannot read"));
}

TEST(PlayerSpec, AnyLimitReplacesTheDefaultDepth) {
  const auto depth = [](const char* text) {
    return load_player(reversi(), text).make_player()->engine()->search(*reversi()->start()).depth;
  };
  EXPECT_EQ(depth("baseline"), 5);
  EXPECT_GT(depth("baseline,nodes=100000"), 5);
}

TEST(PlayerSpec, OnlyATunedSearchTiesKeptWorkToItsVersion) {
  const auto version = [](const std::string& text) {
    return load_player(reversi(), text).search_version();
  };
  const std::string network = source_path("models/reversi.safetensors");
  EXPECT_NE(version(network + ",nodes=1000"), 0U);
  EXPECT_EQ(version(network + ",search=plain,depth=6"), 0U);
  EXPECT_EQ(version(network + ",search=mcts"), 0U);
  EXPECT_EQ(version("random"), 0U);
}

TEST(RandomPlayer, PicksEachLegalMoveAlike) {
  const auto player = load_player(reversi(), "random").make_player();
  const records::LiveGame live(*reversi());
  std::map<Move, int> counts;
  for (int i = 0; i < 4000; ++i) ++counts[player->choose(live, {}).move];
  for (const Move move : live.board().legal_moves()) EXPECT_NEAR(counts[move], 1000, 110);
}

}  // namespace
}  // namespace flipstone::test
