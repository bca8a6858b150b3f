// Kills, full disks, damaged files and jobs that cannot run, through the real program.

#include "base/io/stopwatch.h"
#include "base/io/text.h"
#include "tests/apps/cli/jobs.h"

namespace flipstone::test {
namespace {

using Faults = Jobs;

class Kills : public Jobs, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(Games, Kills, testing::Values("reversi", "gomoku"));

/// FLIPSTONE_KILLS sets how many.
TEST_P(Kills, AtRandomMomentsChangeNoByte) {
  const std::string train = fmt::format("train {}.yaml --out ", GetParam());
  const io::Stopwatch clock;
  const double working = ask(train + "whole")["seconds"];
  const double total = clock.seconds();
  const char* wanted = std::getenv("FLIPSTONE_KILLS");
  Random random(1);
  for (int left = wanted == nullptr ? 3 : io::parse_number(wanted, 1, 100'000); left > 0;) {
    const double moment = total - 1.2 * working * random.unit();
    const Outcome killed = shell(fmt::format("rm -rf run; timeout -s KILL {:.3f} flipstone {}run",
                                             std::max(moment, 0.01), train));
    if (killed.code == 0) continue;
    ASSERT_EQ(killed.code, 137) << killed.err;
    if (!std::filesystem::exists(folder_ / "run")) continue;
    ask(train + "run");
    ASSERT_TRUE(ends_as_whole("run")) << "after a kill at " << moment << " s";
    --left;
  }
}

TEST_F(Faults, ADiskThatFillsAtAnyWriteLosesNothing) {
  const std::string train = "train reversi.yaml --set generations=2 --out ";
  ask(train + "whole");
  ask("train reversi.yaml --set generations=1 --out start");
  int write = 1;
  for (;; write += 3) {
    const Outcome full = shell(
        fmt::format("rm -rf run; cp -r start run; FAILING_WRITE={} LD_PRELOAD='{}' flipstone {}run",
                    write, FLIPSTONE_FULL_DISK, train));
    if (full.code == 0) break;
    ASSERT_EQ(full.code, 2) << full.err;
    EXPECT_THAT(full.err, AllOf(HasSubstr("run/"), HasSubstr("No space left")));
    ask(train + "run");
    ASSERT_TRUE(ends_as_whole("run")) << full.err;
  }
  EXPECT_TRUE(ends_as_whole("run"));
  EXPECT_GT(write, 12);
}

TEST_F(Faults, ADamagedFileIsNamedAndItsGenerationsAreDoneAgain) {
  ask("train reversi.yaml --out whole");
  ask("train reversi.yaml --set generations=4 --out start");
  for (const std::string file :
       {"checkpoints/000004.safetensors", "checkpoints/000003.safetensors",
        "optimizer/000004.safetensors", "games/000004.games", "state.json"}) {
    shell("rm -rf run; cp -r start run");
    std::string bytes = read(folder_ / ("run/" + file));
    bytes[bytes.size() - 8] ^= 1;
    folder_.write("run/" + file, bytes);
    const Outcome outcome = shell("flipstone train reversi.yaml --out run");
    EXPECT_EQ(outcome.code, 0);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(file), HasSubstr("going on from generation")));
    EXPECT_TRUE(ends_as_whole("run")) << file;
  }
}

TEST_F(Faults, ADamagedOldFileOfGamesDoesNotEndARun) {
  const std::string train = "flipstone train reversi.yaml --set replay.games=1000 --out run";
  ASSERT_EQ(shell(train).code, 0);
  folder_.write("run/games/000001.games", "torn");
  const Outcome outcome = shell(train + " --set generations=7");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("000001.games"), HasSubstr("without those games")));
}

TEST_F(Faults, AFitThatDivergesWritesNoModelAndNamesTheKey) {
  ask("selfplay --game reversi --player baseline,depth=1 --games 50 --out a.games");
  const Outcome outcome = shell(
      "flipstone fit a.games --game reversi --out m --set network.architecture=corners --set "
      "train.learning_rate=1 --set train.final_learning_rate=1 --set train.steps=300 --set "
      "train.batch=32 --set generations=1");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("diverged"), HasSubstr("train.learning_rate")));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "m"));
}

TEST_F(Faults, ARunThatDivergesPublishesNoModelAndNamesTheKey) {
  // One thread stores the checkpoint before it plays the matches.
  const Outcome outcome = shell(
      "flipstone train reversi-pattern --threads 1 --out run --set selfplay.games=50 --set "
      "train.learning_rate=1 --set train.steps=300 --set train.batch=32 --set generations=1 --set "
      "arena.rating_pairs=1 --set arena.final_pairs=1");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("diverged"), HasSubstr("train.learning_rate")));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "run/latest.safetensors"));
  EXPECT_TRUE(std::filesystem::exists(folder_ / "run/checkpoints/000000.safetensors"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "run/checkpoints/000001.safetensors"));
}

TEST_F(Faults, SlurmTasksThatMpiDidNotJoinAreAnError) {
  const Outcome outcome =
      shell("SLURM_NTASKS=4 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=1 flipstone train reversi.yaml");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("MPI did not join the tasks"));
}

TEST_F(Faults, AJobThatCannotRunIsRefusedBeforeItHasAFolder) {
  const Outcome large = shell(
      "ulimit -v 16000000; flipstone train gomoku.yaml --set size=20 --set "
      "network.architecture=flat --set network.hidden=[1024,1024,1024,1024] --set "
      "policy_gradient.batch=16384");
  EXPECT_EQ(large.code, 2);
  EXPECT_THAT(large.err, HasSubstr("lower policy_gradient.batch"));
  const Outcome outcome =
      shell("CUDA_VISIBLE_DEVICES= flipstone train reversi.yaml --set device=cuda");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("cuda"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "runs"));
}

TEST_F(Faults, DeviceAutoFallsBackToTheCpu) {
  ask("train reversi.yaml --out whole");
  const Outcome outcome =
      shell("CUDA_VISIBLE_DEVICES= flipstone train reversi.yaml --set device=auto --out run");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_TRUE(ends_as_whole("run"));
}

}  // namespace
}  // namespace flipstone::test
