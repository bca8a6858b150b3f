#include <sstream>

#include "protocols/gomocup_server.h"
#include "tests/support/helpers.h"

namespace flipstone::test {
namespace {

using testing::MatchesRegex;

std::string gomocup(const std::string& commands, const char* player = "greedy") {
  std::istringstream input(commands);
  std::ostringstream output;
  protocols::serve_gomocup({"gomoku", 0, ""}, players::parse_spec(player), input, output);
  return output.str();
}

TEST(Gomocup, PlaysWithEitherLineEndAndStartsAgain) {
  EXPECT_EQ(gomocup("START 15\r\nINFO folder C:\\x y\r\n\r\nBEGIN\r\nRESTART\r\nturn 7, 7\r\nSTART "
                    "20\nBEGIN\nEND\nBEGIN\n"),
            "OK\n7,7\nOK\n6,6\nOK\n10,10\n");
  EXPECT_THAT(gomocup("ABOUT\n"), testing::StartsWith("name=\"flipstone\", version=\""));
}

TEST(Gomocup, AnswersEveryMistakeOnceAndKeepsTheBoard) {
  EXPECT_EQ(gomocup("BEGIN\nSWAP2BOARD\nSTART 8\nRECTSTART 15,20\nSTART 15\nPLAY 7,7\nTURN 7,7\n"
                    "BOARD\n1,1,3\n2,2,1\nDONE\nTAKEBACK 0,0\nTAKEBACK 7,7\nBEGIN\n"),
            "ERROR START must come first\nUNKNOWN command \"swap2board\"\n"
            "ERROR the size of a gomoku board is 9 to 20, not 8\nERROR expected the side of a "
            "square board\nOK\n7,7\n"
            "ERROR 7,7 is occupied\nERROR BOARD: expected 1 or 2, found \"3\"\nERROR that cell is "
            "empty\nOK\n7,7\n");
  EXPECT_THAT(gomocup("START 15\nTURN 15,0\n"), HasSubstr("ERROR \"15,0\" is off the board"));
}

TEST(Gomocup, RefusesARuleThatItDoesNotPlay) {
  for (const std::string rule : {"2", "4", "8", "9"}) {
    EXPECT_THAT(gomocup("START 15\nINFO rule " + rule + "\nBEGIN\nINFO rule 0\nBEGIN\n"),
                MatchesRegex("OK\nERROR rule " + rule + " is not supported[^\n]*\n7,7\n"));
  }
}

TEST(Gomocup, TheRuleDecidesWhetherSixWinsAndOneMeansOwn) {
  // 3,0 makes six of our own; 4,9 blocks the other side's four.
  const std::string board =
      "BOARD\n0,0,1\n1,0,1\n2,0,1\n4,0,1\n5,0,1\n0,9,2\n1,9,2\n2,9,2\n3,9,2\n14,14,2\nDONE\n";
  EXPECT_EQ(gomocup("START 15\nINFO rule 0\n" + board, "baseline,depth=2"), "OK\n3,0\n");
  EXPECT_EQ(gomocup("START 15\nINFO rule 1\n" + board, "baseline,depth=2"), "OK\n4,9\n");
}

TEST(Gomocup, EachLimitOfTheManagerEndsASearchThatWouldNotEnd) {
  for (const std::string info : {"timeout_turn 0", "timeout_turn 50", "timeout_match 500",
                                 "time_left 500", "max_node 900", "max_depth 2"}) {
    EXPECT_THAT(gomocup("START 15\nINFO max_memory 1000\nINFO " + info + "\nTURN 7,7\n",
                        "baseline,depth=40"),
                MatchesRegex("OK\n[0-9]+,[0-9]+\n"));
  }
}

TEST(Gomocup, EndStopsASearchThatWouldNeverEnd) {
  EXPECT_THAT(gomocup("START 15\nTURN 7,7\nEND\n", "baseline,depth=40"),
              testing::StartsWith("OK\n"));
}

}  // namespace
}  // namespace flipstone::test
