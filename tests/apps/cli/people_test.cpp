// The commands that a person looks at. tests/integration opens the pages in a browser.

#include "tests/apps/cli/jobs.h"

namespace flipstone::test {
namespace {

using People = Jobs;
using testing::Not;

TEST_F(People, PlayAsksAgainAfterASlipAndTakesAMoveBack) {
  const Outcome outcome = shell(
      R"(printf 'z9\na1\n\nundo\nmoves\nF5\r\nundo\nd3\nquit\n' | flipstone play --game reversi --opponent baseline,depth=1)");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("z9"), HasSubstr("a1 is illegal"), HasSubstr("no move to take back"),
                    HasSubstr("d3 c4 f5 e6"), HasSubstr("white plays f6")));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("Moves: d3 ?[a-h][1-8]\n"));
}

TEST_F(People, PlayHintsAtAWinAndEndsWithIt) {
  const Outcome outcome = shell(
      R"(printf 'hint\ne1\n' | flipstone play --game gomoku --color white --moves 'h8 a1 j10 b1 l3 c1 o15 d1 f12')");
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("Try e1"), HasSubstr("White wins.")));
}

TEST_F(People, PlayWatchesTwoPlayersToTheEnd) {
  EXPECT_THAT(shell("flipstone play --watch reversi-pattern,depth=3 --opponent random").out,
              HasSubstr("Black wins."));
}

TEST_F(People, AReportOverlaysRunsAndKeepsTheirNamesAsText) {
  ask("train reversi.yaml --set generations=2 --out '<b>one'");
  ask("train gomoku.yaml --set generations=2 --out '=cmd()'");
  ASSERT_EQ(shell("flipstone report '<b>one' '=cmd()'").code, 0);
  EXPECT_THAT(read(folder_ / "report.html"), AllOf(HasSubstr("&#60;b&#62;one"), HasSubstr("=cmd()"),
                                                   Not(HasSubstr("<b>")), HasSubstr("<polyline")));
  EXPECT_THAT(ask("info '=cmd()'")["origin"]["strength"].get<std::string>(),
              HasSubstr("against baseline"));
  expect_refusal("report reversi.yaml", "reversi.yaml");
  expect_refusal("report '=cmd()' --out reversi.yaml", "--out");
}

TEST_F(People, TheServerAnswersWithItsPageARunsCurvesAndAMove) {
  ask("train reversi.yaml --set generations=2 --out run");
  folder_.write("client", R"sh(
    flipstone serve run --port 0 >address &
    trap 'kill $!' EXIT
    until [ -s address ]; do kill -0 $! && sleep 0.05 || exit 1; done
    port=$(grep -o '[0-9]*/$' address | tr -d /)
    ask() {
      exec 3<>"/dev/tcp/127.0.0.1/$port"
      printf '%s HTTP/1.0\r\nHost: 127.0.0.1:%s\r\nContent-Length: %s\r\n\r\n%s' \
        "$2" "$port" "${#3}" "$3" >&3
      cat <&3 >"$1"
    }
    ask page 'GET /'
    ask choices 'POST /api/choices'
    ask curves 'POST /api/curves'
    game='"variant": {"game": "reversi", "size": 8, "rule": "standard"}'
    ask move 'POST /api/reply' "{$game, \"player\": \"run: best\", \"moves\": \"f5\", \"level\": 3}"
    ask slip 'POST /api/positions' "{$game, \"moves\": \"a1\", \"from\": 0}"
  )sh");
  const Outcome outcome = shell("bash client");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(read(folder_ / "page"), HasSubstr("<title>"));
  EXPECT_THAT(read(folder_ / "choices"), HasSubstr("run"));
  EXPECT_THAT(read(folder_ / "curves"), HasSubstr("<polyline"));
  EXPECT_THAT(read(folder_ / "move"), testing::ContainsRegex("move.{3}(d6|f4|f6)"));
  EXPECT_THAT(read(folder_ / "slip"), AllOf(HasSubstr(" 400 "), HasSubstr("a1")));
  expect_refusal("serve absent.safetensors", "is no run folder or model file");
}

TEST_F(People, CompletionOffersCommandsFlagsAndGames) {
  const auto offers = [&](const std::string& words, int last) {
    return shell(fmt::format("bash -c 'eval \"$(flipstone completion)\"; COMP_WORDS=(flipstone "
                             "{}); COMP_CWORD={}; _flipstone; echo ${{COMPREPLY[*]}}'",
                             words, last))
        .out;
  };
  EXPECT_EQ(offers("tr", 1), "train\n");
  EXPECT_EQ(offers("arena --spr", 2), "--sprt\n");
  EXPECT_EQ(offers("play --game g", 3), "gomoku\n");
}

TEST_F(People, AreToldTheTimeLeftOnlyAsFarAsItsPaceIsKnown) {
  const Outcome run = shell(
      "flipstone train \"$SRC/tests/fixtures/tiny.yaml\" --out run "
      "--set 'phases=[{generations: 2}, {selfplay: {depth: 2}}]'");
  EXPECT_THAT(run.err, testing::ContainsRegex("generation 1/4[^\n]*s left in this phase\n"
                                              "generation 2/4[^\n]*depth=1\n"
                                              "generation 3/4[^\n]*s left\n"));
}

}  // namespace
}  // namespace flipstone::test
