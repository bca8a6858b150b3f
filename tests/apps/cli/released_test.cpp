// What the releases stored opens whole. Each archive holds a release's files, and beside them what
// that release printed for them.
#include "tests/apps/cli/program.h"

namespace flipstone::test {
namespace {

class Released : public Program {
 protected:
  /// Returns the JSON file of that name among its files.
  json unpack(const std::string& archive, const std::string& name) const {
    EXPECT_EQ(shell(fmt::format(R"(tar -xf "$SRC/tests/fixtures/{}.tar.xz")", archive)).code, 0);
    return json::parse(read(folder_ / (name + ".json")));
  }
};

class ReleasedRun : public Released, public testing::WithParamInterface<std::string> {};

TEST_P(ReleasedRun, GivesItsValuesExportsAndGoesOn) {
  const std::string& run = GetParam();
  const json printed = unpack("run-" + run, run);
  const char* moves = ask("info " + run)["game"] == "gomoku" ? "e5 d4 f6" : "f5d6c3";
  const json analysis = ask(fmt::format(
      "analyze --player {}/latest.safetensors,search=plain,depth=2 --moves '{}'", run, moves));
  EXPECT_NE(printed["value"], 0);
  EXPECT_EQ(analysis["value"], printed["value"]);
  json moves_now = analysis["moves"];
  for (json& move : moves_now) move.erase("discs");
  EXPECT_EQ(moves_now, printed["moves"]);

  EXPECT_EQ(
      shell(fmt::format("flipstone export {0} --format onnx --out {0}.onnx && flipstone report {0}",
                        run))
          .code,
      0);
  EXPECT_THAT(read(folder_ / "report.html"), AllOf(HasSubstr("Finished, after 2 generations"),
                                                   HasSubstr("against baseline,depth=1")));
  const Outcome resumed =
      shell(fmt::format("flipstone train {0}/config.yaml --out {0} --set generations=3", run));
  EXPECT_THAT(resumed.err,
              AllOf(HasSubstr("after generation 2"), testing::Not(HasSubstr("damaged"))));
  EXPECT_THAT(resumed.out, HasSubstr("Finished after 3 generations, 9 games"));
}

INSTANTIATE_TEST_SUITE_P(Architectures, ReleasedRun,
                         testing::Values("patterns", "corners", "lines", "areas"),
                         [](const auto& each) { return each.param; });

TEST_F(Released, ARunKeepsItsWidthsUnderAJobThatNamesNone) {
  unpack("run-areas", "areas");
  const Outcome resumed = shell(
      "grep -v ' hidden:' areas/config.yaml >job.yaml && ! cmp job.yaml areas/config.yaml && "
      "flipstone train job.yaml --out areas --set generations=3");
  EXPECT_THAT(resumed.err, HasSubstr("after generation 2"));
  EXPECT_THAT(resumed.out, HasSubstr("Finished after 3 generations"));
}

TEST_F(Released, ARunThatNotedNoScaleNotesItsOwnAsItGoesOn) {
  unpack("run-corners", "corners");
  ASSERT_EQ(shell("sed -i 's/margin_scale: 24/margin_scale: 96/' corners/config.yaml").code, 0);
  ask("train corners/config.yaml --out corners --set generations=3");
  EXPECT_THAT(read(folder_ / "corners/latest.safetensors").substr(0, 1000),
              HasSubstr(R"("margin_scale":"96")"));
}

TEST_F(Released, ASweepTrainsAndPlaysNothingAgain) {
  const json printed = unpack("sweep", "sweep");
  const Outcome again = shell("flipstone sweep sweep.yaml --out sweep --json");
  EXPECT_THAT(again.err,
              AllOf(HasSubstr("4 of 4 runs have ended already"), HasSubstr("No game was played")));
  for (const char* key : {"elo", "elo_low", "elo_high", "cpu_seconds"})
    EXPECT_NEAR(json::parse(again.out)["variants"][0][key], printed["variants"][0][key], 1e-6)
        << key;
}

TEST_F(Released, ATuningGoesOnFromItsJournal) {
  unpack("run-areas", "areas");
  const json printed = unpack("tuning", "tuning");
  const Outcome again = shell(
      "flipstone tune --player areas/latest.safetensors,nodes=100 --params "
      "move_cost,policy_reduction --rate 0.3 --round 4 --pairs 12 --test-pairs 2 --out tuning "
      "--json");
  EXPECT_THAT(again.err, HasSubstr("Resuming after 12 pairs"));
  EXPECT_EQ(json::parse(again.out)["params"], printed["params"]);
}

/// Run state 3 with games of version 2, and what a killed `fit` and `selfplay` left.
TEST_F(Released, StoppedWorkGoesOn) {
  ASSERT_EQ(shell("tar xf $SRC/tests/fixtures/stopped.tar.xz").code, 0);
  for (const char* command :
       {"train run/config.yaml --set generations=3 --out run",
        "fit run/games/000001.games --config $SRC/tests/fixtures/tiny.yaml --out fit.safetensors",
        "selfplay --game reversi --player random --games 600 --out random.games"}) {
    const Outcome outcome = shell(fmt::format("flipstone {}", command));
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("Resuming")) << command;
  }
}

}  // namespace

}  // namespace flipstone::test
