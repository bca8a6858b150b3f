// MPI ranks, over TCP on loopback.

#include <sstream>
#include "tests/apps/cli/jobs.h"

namespace flipstone::test {
namespace {

class Ranks : public Jobs {
 protected:
  void SetUp() override {
    if (std::string_view(FLIPSTONE_MPIEXEC).empty()) GTEST_SKIP() << "this build has no MPI";
  }
};

TEST_F(Ranks, AnyNumberTrainsTheSameBytes) {
  for (const std::string train : {"train reversi.yaml --out ", "train gomoku.yaml --out "}) {
    shell("rm -rf whole");
    ask(train + "whole");
    for (const int ranks : {1, 2, 4}) {
      const Outcome outcome = shell("rm -rf run; " + launch(ranks, train + "run --json"));
      ASSERT_EQ(outcome.code, 0) << outcome.err;
      EXPECT_EQ(json::parse(outcome.out)["status"], "finished");
      EXPECT_TRUE(ends_as_whole("run")) << ranks << " ranks";
    }
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder_ / "empty"));
}

TEST_F(Ranks, AnArenaHasTheSameGamesAndVerdict) {
  shell("cp \"$SRC/models/reversi.safetensors\" own");
  const std::string arena =
      "arena --candidate own,depth=3 --opponent baseline,depth=4 --sprt 0,20 --games-out ";
  const json alone = ask(arena + "alone.txt");
  const Outcome outcome = shell(launch(3, arena + "shared.txt --json"));
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(json::parse(outcome.out)["sprt"], alone["sprt"]);
  EXPECT_EQ(read(folder_ / "shared.txt"), read(folder_ / "alone.txt"));
}

TEST_F(Ranks, TuningHasTheSameResult) {
  const std::string tune =
      "tune --player gomoku,nodes=100 --size 9 --rate 0.3 --pairs 64 --test-pairs 2 --out ";
  const Outcome outcome = shell(launch(3, tune + "shared --json"));
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(json::parse(outcome.out), ask(tune + "alone"));
}

TEST_F(Ranks, TheHelpersPlayAShareOfTheGames) {
  const Outcome outcome = shell(
      launch(3, "train reversi.yaml --set selfplay.games=1000 --set generations=3 --out run"));
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  int64_t received = 0;
  std::istringstream lines(read(folder_ / "run/metrics.jsonl"));
  for (std::string line; std::getline(lines, line);)
    received += json::parse(line)["received_bytes"].get<int64_t>();
  // A game takes more than 100 bytes, and all else that a helper sends a few.
  EXPECT_GT(received, 300 * 100);
}

TEST_F(Ranks, ALostRankEndsTheJobWhichResumesWithFewer) {
  const std::string train = "train reversi.yaml --set generations=30 --out ";
  ask(train + "whole");
  const Outcome lost = shell(launch(3, train + "run") + R"sh( &
      while kill -0 $! && ! [ -e run/checkpoints/000002.safetensors ]; do sleep 0.01; done
      for process in /proc/[0-9]*; do
        [ "$process/cwd" -ef empty ] && kill -KILL ${process#/proc/} && break
      done
      wait $!)sh");
  EXPECT_NE(lost.code, 0);
  const Outcome resumed = shell(launch(2, train + "run"));
  EXPECT_EQ(resumed.code, 0) << resumed.err;
  EXPECT_TRUE(ends_as_whole("run"));
}

TEST_F(Ranks, BadInputIsReportedOnceAndEndsEveryRank) {
  const Outcome outcome = shell(launch(2, "train reversi.yaml --set sead=1"));
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("did you mean"));
  EXPECT_EQ(outcome.err.find("did you mean"), outcome.err.rfind("did you mean"));
}

TEST_F(Ranks, OneThatIsBoundToACoreStillGetsItsShareOfTheMachine) {
  const std::string train =
      "flipstone train $SRC/tests/fixtures/tiny.yaml --set generations=1 --out ";
  const auto cores = [&](const std::string& command) {
    return shell(command + " 2>&1 | grep -o 'on .* cores'").out;
  };
  const std::string all = cores(train + "alone");
  ASSERT_THAT(all, HasSubstr("cores"));
  const std::string bound =
      fmt::format("'{}' --allow-run-as-root --bind-to core -n 1 ", FLIPSTONE_MPIEXEC);
  EXPECT_EQ(cores(bound + train + "bound"), all);
  EXPECT_EQ(cores(bound + "timeout 600 timeout 600 " + train + "wrapped"), all);
  const int half = std::max(1, std::stoi(all.substr(all.find("of ") + 3)) / 2);
  EXPECT_THAT(shell(launch(2, "train reversi.yaml --set generations=1 --out two")).err,
              HasSubstr(fmt::format("of {} cores, as one of 2 ranks", half)));
}

TEST_F(Ranks, ThoseOfOneMachineShareItsMemoryInASweep) {
  folder_.write("sweep.yaml", "base: reversi.yaml\nvariants: {other: {train.steps: 2}}\n");
  const Outcome outcome = shell("OMPI_COMM_WORLD_LOCAL_SIZE=1000000 flipstone sweep sweep.yaml");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("the job needs about"));
}

}  // namespace
}  // namespace flipstone::test
