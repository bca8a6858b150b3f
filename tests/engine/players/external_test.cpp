#include <fmt/core.h>

#include "arena/match.h"
#include "base/io/process.h"
#include "base/io/text.h"
#include "engine/games.h"
#include "tests/support/helpers.h"

namespace flipstone::test {
namespace {

class Mock : public testing::Test {
 protected:
  /// Two pairs against `random`.
  arena::MatchResult play(const std::string& protocol, const std::string& fault,
                          const std::string& keys = "") {
    return play_text(
        protocol, fmt::format("'{}' {} '{}'{}", source_path("tests/mocks/engine").string(), fault,
                              folder_ / "log", keys));
  }

  static arena::MatchResult play_text(const std::string& protocol, const std::string& command) {
    const auto game = make_game({protocol == "gomocup" ? "gomoku" : "reversi", 0, ""});
    return arena::play_match(
        {load_player(game, protocol + ":" + command), load_player(game, "random"), 2},
        records::generated_openings(*game, Random(1)));
  }

  std::string log() const { return read(folder_ / "log"); }

  TemporaryFolder folder_;
};

class EachProtocol : public Mock, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(Protocols, EachProtocol, testing::Values("gtp", "nboard", "gomocup"));

TEST_P(EachProtocol, EveryFaultForfeitsItsGameWithTheReasonAndARestart) {
  const std::vector<std::array<std::string, 3>> faults = {
      {"hang", ",timeout=1", "gave no answer within 1 s"},
      {"hang", ",tc=0.1", "gave no answer within 0.2 s"},
      {"die", "", "exited with code 7"},
      {"orphan", "", "exited with code 7"},
      {"crash", "", "died of signal 11"},
      {"flood", "", "flooded"},
      {"endless-line", "", "flooded"},
      {"stderr-flood", "", "flooded"},
      {"illegal", "", "played an illegal move"},
      {"garbage", "", "\"banana\""}};
  for (const auto& [fault, keys, reason] : faults) {
    SCOPED_TRACE(fault);
    folder_.write("log", "");
    const arena::MatchResult result = play(GetParam(), fault, keys);
    EXPECT_EQ(result.losses, 4);
    EXPECT_EQ(result.forfeits, 4);
    ASSERT_EQ(result.faults.size(), 4U);
    EXPECT_EQ(result.faults[3].game, 4);
    EXPECT_EQ(result.faults[3].player, result.candidate);
    EXPECT_THAT(result.faults[3].reason, HasSubstr(reason));
    EXPECT_EQ(std::ssize(logged_processes(log())), fault == "hang" || fault == "orphan" ? 8 : 4);
    EXPECT_TRUE(all_end(logged_processes(log())));
  }
}

TEST_P(EachProtocol, AForfeitShowsTheLastLinesOfBothSides) {
  EXPECT_THAT(play(GetParam(), "die").faults.at(0).reason,
              AllOf(HasSubstr("\n    > "), HasSubstr("\n    ! out of luck")));
}

TEST_P(EachProtocol, AProgramThatCannotStartIsAnErrorAndNoWin) {
  const std::string flood = "yes " + std::string(4000, 'y');
  for (const char* command : {"no-such-program", "false", "sleep 60,timeout=0.1", flood.c_str()})
    EXPECT_THAT(error_of([&] { play_text(GetParam(), command); }), HasSubstr("cannot start"))
        << command;
}

TEST_F(Mock, AResignationIsALossButNoFault) {
  const arena::MatchResult result = play("gtp", "resign");
  EXPECT_EQ(result.losses, 4);
  EXPECT_EQ(result.forfeits, 0);
}

TEST_F(Mock, LimitsAndClocksReachTheProgram) {
  play("gtp", "die", ",ms=1500");
  play("gtp", "die", ",tc=30+1");
  play("nboard", "die", ",depth=7,tc=90");
  play("gomocup", "die", ",nodes=500,depth=3,ms=40,tc=2+0.5");
  for (const char* line : {"time_settings 0 2 1\n", "time_settings 30 0 0\n",
                           "time_left black 30 0\n", "set depth 7\n", "TI[1:30]",
                           "INFO max_node 500\n", "INFO max_depth 3\n", "INFO timeout_turn 40\n",
                           "INFO timeout_match 2000\n", "INFO time_left 2000\n", "INFO rule 0\n"})
    EXPECT_THAT(log(), HasSubstr(line));
}

TEST_F(Mock, AFractionOfASecondIsNeverSentAsNoClock) {
  play("gtp", "die", ",tc=0.5");
  play("nboard", "die", ",tc=0.5");
  EXPECT_THAT(log(), AllOf(HasSubstr("time_settings 1 0 0\n"), HasSubstr("TI[0:01]")));
}

TEST_F(Mock, ABrainIsPromisedNoMoreTimeThanItGets) {
  play("gomocup", "die", ",nodes=500");
  EXPECT_THAT(log(), HasSubstr("INFO timeout_turn 28500\n"));
}

TEST_F(Mock, ABrainMayEndItsLinesWithCrAlone) {
  EXPECT_THAT(play("gomocup", "bare-cr").faults.at(0).reason, HasSubstr("\"banana\""));
}

TEST_F(Mock, TheStonesOfASetUpBoardAlternateAndEndWithTheOpponents) {
  const auto game = make_game({"gomoku", 9, ""});
  const auto player =
      load_player(game, fmt::format("gomocup:'{}' die '{}'",
                                    source_path("tests/mocks/engine").string(), folder_ / "log"))
          .make_player();
  player->new_game(Random(1));
  error_of([&] {
    player->choose(records::LiveGame(*game, {"XXXOO" + std::string(76, '-') + " O"}), {});
  });
  EXPECT_THAT(log(), HasSubstr("BOARD\n0,0,2\n3,0,1\n1,0,2\n4,0,1\n2,0,2\nDONE"));
}

TEST_F(Mock, WhatAProtocolCannotCarryIsRefused) {
  EXPECT_THAT(error_of([&] { play("gtp", "die", ",depth=3"); }), HasSubstr("cannot carry depth"));
  EXPECT_THAT(error_of([&] { play("nboard", "die", ",exact=3"); }), HasSubstr("cannot carry"));
  EXPECT_THAT(error_of([&] { load_player(reversi(), "gomocup:true"); }),
              HasSubstr("played over gtp or nboard"));
}

TEST(ShellWords, QuotesGroupAndNothingIsExpanded) {
  EXPECT_THAT(io::shell_words(R"( a\ b  'c "d' "e \"\n"f '' $HOME;*)"),
              ElementsAre("a b", "c \"d", "e \"\\nf", "", "$HOME;*"));
  EXPECT_THAT(error_of([] { io::shell_words("a 'b"); }), HasSubstr("never closed"));
}

}  // namespace
}  // namespace flipstone::test
