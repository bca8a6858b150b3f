#include <set>

#include "tests/apps/cli/program.h"

namespace flipstone::test {
namespace {

using testing::Not;

std::string quick(const std::string& flags) {
  return "arena --game reversi --candidate baseline,depth=2 --opponent baseline,depth=1 " + flags;
}

TEST_F(Program, AnSprtGivesItsVerdictAsTheExitCodeOnAnyNumberOfThreads) {
  const Outcome passed = shell("flipstone " + quick("--sprt -10,20 --json --threads 1"));
  EXPECT_EQ(passed.code, 0);
  const json sprt = json::parse(passed.out)["sprt"];
  EXPECT_EQ(sprt["verdict"], "pass");
  EXPECT_GE(sprt["llr"], sprt["upper"]);
  EXPECT_EQ(shell("flipstone " + quick("--sprt -10,20 --json --threads 5")).out, passed.out);
  EXPECT_EQ(shell("flipstone " + quick("--sprt 600,700")).code, 1);
  EXPECT_EQ(shell("flipstone " + quick("--sprt 0,5 --pairs 3")).code, 3);
  expect_refusal(quick("--sprt 5,0"), "--sprt: expected two Elo differences");
}

TEST_F(Program, ASuiteReportsEachMatchAndAFailureOutranksAnUndecidedTest) {
  folder_.write("suite.yaml", R"(
game: reversi
candidate: baseline,depth=2
opponent: random
pairs: 10
matches:
  - {name: "<script>&", min_score: 0.6}
  - {sprt: [0, 1], pairs: 2}
  - {game: gomoku, candidate: random, opponent: greedy, min_score: 0.5}
)");
  const Outcome outcome = shell("flipstone arena suite.yaml --json --junit out.xml");
  EXPECT_EQ(outcome.code, 1);
  const json matches = json::parse(outcome.out)["matches"];
  ASSERT_EQ(matches.size(), 3U);
  EXPECT_EQ(matches[0]["verdict"], "pass");
  EXPECT_EQ(matches[1]["sprt"]["verdict"], "undecided");
  EXPECT_EQ(matches[2]["verdict"], "fail");
  EXPECT_EQ(matches[2]["pairs"], 10);
  EXPECT_THAT(read(folder_ / "out.xml"),
              AllOf(HasSubstr("tests=\"3\" failures=\"2\""), HasSubstr("&#60;script&#62;&#38;"),
                    Not(HasSubstr("<script"))));
  EXPECT_THAT(shell("flipstone arena suite.yaml").out,
              AllOf(HasSubstr("at least 60%"), HasSubstr("undecided")));
  EXPECT_EQ(shell("flipstone arena suite.yaml --min-score 0").code, 0);

  folder_.write("bad.yaml",
                "game: reversi\nmatches:\n- candidate: random\n- candidate: random\n  pears: 3\n");
  expect_refusal("arena bad.yaml", R"(bad.yaml:5:3: unknown key "pears"; did you mean "pairs"?)");
  expect_refusal("arena suite.yaml --junit suite.yaml", "--junit: suite.yaml");
}

TEST_F(Program, TheRegressionSuiteFailsEachShippedNetworkOnceItsWeightsAreNoised) {
  std::filesystem::create_directory(folder_ / "models");
  Random random(1);
  size_t models = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("models"))) {
    network::Model model = network::load_model(entry.path());
    // Each weight is off by up to twice itself.
    for (auto& tensor : model.tensors) {
      for (float& weight : tensor.second.values)
        weight *= static_cast<float>(4 * random.unit() - 1);
    }
    folder_.write("models/" + entry.path().filename().string(), network::encode_model(model));
    ++models;
  }
  const Outcome outcome = shell(
      "ln -s \"$SRC/tests\" . && flipstone arena \"$SRC/configs/regression.yaml\" --pairs 25 "
      "--json");
  EXPECT_EQ(outcome.code, 1) << outcome.err;
  const json suite = json::parse(outcome.out);
  std::set<std::string> failed;
  for (const json& match : suite["matches"]) {
    const std::string player = match["candidate"];
    if (match["verdict"] == "fail") failed.insert(player.substr(0, player.find(',')));
  }
  EXPECT_EQ(failed.size(), models);
}

TEST_F(Program, ReadsAJournalOfFormatOne) {
  ASSERT_EQ(shell("cp -r \"$SRC/tests/fixtures/match-v1\" kept").code, 0);
  const Outcome outcome = shell("flipstone " + quick("--pairs 2 --out kept --json"));
  EXPECT_THAT(outcome.err, HasSubstr("Resuming"));
  EXPECT_EQ(json::parse(outcome.out), ask(quick("--pairs 2")));
  EXPECT_EQ(shell("diff -r -x report.html kept \"$SRC/tests/fixtures/match-v1\"").code, 0);
}

TEST_F(Program, AKilledMatchResumesToTheSameResultAndGames) {
  const std::string match =
      "arena --game reversi --candidate baseline,depth=4 --opponent random --pairs 600 "
      "--games-out ";
  const json whole = ask(match + "whole.ggf");
  ASSERT_EQ(
      shell("flipstone " + match +
            "cut.ggf & until [ -s cut.ggf.partial ]; do sleep 0.01; done; kill -KILL $!; wait $!")
          .code,
      137);
  // The last record is torn, too.
  const Outcome resumed =
      shell("printf abcdefghijk >>$(ls cut.ggf.resume/*) && flipstone " + match + "cut.ggf --json");
  EXPECT_THAT(resumed.err, HasSubstr("Resuming"));
  EXPECT_EQ(json::parse(resumed.out), whole);
  EXPECT_EQ(read(folder_ / "cut.ggf"), read(folder_ / "whole.ggf"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "cut.ggf.resume"));
}

TEST_F(Program, AKeptMatchIsExtendedAndAnotherMatchNeverTakesItsPairs) {
  ask(quick("--pairs 5 --out kept"));
  EXPECT_EQ(ask(quick("--pairs 9 --out kept")), ask(quick("--pairs 9")));
  EXPECT_EQ(ask(quick("--pairs 3 --out kept")), ask(quick("--pairs 3")));
  EXPECT_EQ(ask(quick("--pairs 9 --seed 2 --out kept")), ask(quick("--pairs 9 --seed 2")));
}

TEST_F(Program, GamesComeOutInFormatsThatFitReadsBack) {
  for (const auto& [game, file] : {std::pair("reversi", "a.txt"),
                                   {"reversi", "a.GGF"},
                                   {"gomoku", "b.txt"},
                                   {"gomoku", "b.psq"}}) {
    ask(
        fmt::format("arena --game {} --candidate 'baseline,depth=1,name=x](;Piskvorky' --opponent "
                    "random --pairs 4 --games-out {}",
                    game, file));
    const json fit = ask(fmt::format(
        "fit {} --game {} --out m --set generations=1 --set train.steps=1", file, game));
    EXPECT_EQ(fit["games"], 8) << file;
    EXPECT_EQ(fit["skipped"], 0) << file;
  }
  EXPECT_THAT(read(folder_ / "a.GGF"),
              testing::ContainsRegex("RE\\[[+-][0-9]+\\].*B\\[[A-H][1-8]/-?[0-9]+\\.[0-9]+\\]"));
  ask("arena --game gomoku --candidate greedy --opponent random --pairs 1 --games-out one%d.psq");
  EXPECT_THAT(read(folder_ / "one2.psq"), HasSubstr("\n2,freestyle\n"));
  expect_refusal(quick("--games-out c.psq"), "holds games of gomoku");
}

TEST_F(Program, OurEngineOverEachProtocolPlaysTheGamesThatItPlaysInside) {
  for (const auto& [game, protocol] :
       {std::pair("reversi", "gtp"), {"reversi", "nboard"}, {"gomoku", "gomocup"}}) {
    const std::string match =
        fmt::format("arena --game {} --pairs 8 --opponent baseline,depth=1 --candidate ", game);
    const json outside =
        ask(fmt::format("{}'{}:flipstone engine --game {} --protocol {} --player "
                        "\"baseline,depth=2\"' --games-out outside",
                        match, protocol, game, protocol));
    ask(match + "baseline,depth=2 --games-out inside");
    EXPECT_EQ(outside["forfeits"], 0);
    EXPECT_EQ(read(folder_ / "outside"), read(folder_ / "inside")) << protocol;
  }
}

TEST_F(Program, GrhinoPlaysWithoutAFault) {
  if (shell("PATH=$PATH:/usr/games command -v gtp-rhino").code != 0)
    GTEST_SKIP() << "GRhino is not installed";
  const Outcome outcome = shell(
      "PATH=$PATH:/usr/games flipstone arena --game reversi --pairs 10 --json --opponent random "
      "--candidate 'gtp:gtp-rhino -b 0 -r 0 -m 2 -e 4 -w 4'");
  EXPECT_EQ(json::parse(outcome.out)["forfeits"], 0) << outcome.err;
  EXPECT_GT(json::parse(outcome.out)["score"], 0.7);
}

TEST_F(Program, NoChildOutlivesAKilledArena) {
  for (const char* signal : {"KILL", "TERM"}) {
    shell(fmt::format(
        "rm -f log; flipstone arena --game reversi --threads 1 --candidate "
        "\"gtp:'$SRC/tests/mocks/engine' hang log\" & "
        "until [ \"$(grep -c process log)\" = 2 ]; do sleep 0.01; done; kill -{} $!; wait $!",
        signal));
    EXPECT_TRUE(all_end(logged_processes(read(folder_ / "log")))) << signal;
  }
}

TEST_F(Program, ATournamentRanksItsPlayersFromTheBaseline) {
  const json round_robin =
      ask("tournament --game reversi random baseline,depth=2 baseline,depth=4 --pairs 40");
  ASSERT_EQ(round_robin["matches"].size(), 3U);
  const json& players = round_robin["players"];
  EXPECT_EQ(players[0]["name"], "baseline,depth=4");
  EXPECT_GT(players[0]["elo_low"], 0);
  EXPECT_EQ(players[1]["elo"], 0);
  EXPECT_LT(players[2]["elo_high"], 0);

  const json gauntlet =
      ask("tournament --run \"$SRC/tests/fixtures/run-v1\" --with depth=1 --gauntlet --pairs 2");
  ASSERT_EQ(gauntlet["matches"].size(), 2U);
  EXPECT_EQ(gauntlet["matches"][1]["candidate"], "baseline");
  EXPECT_EQ(gauntlet["matches"][1]["opponent"], "generation 2");
}

}  // namespace
}  // namespace flipstone::test
