#include "train/run/pipeline.h"

#include "base/io/files.h"
#include "base/io/text.h"
#include "base/yaml/settings.h"
#include "engine/records/format.h"
#include "engine/records/game_file.h"
#include "engine/records/openings.h"
#include "tests/support/helpers.h"
#include "train/run/learner.h"
#include "train/run/run_folder.h"

namespace flipstone::test {
namespace {

namespace fs = std::filesystem;
using testing::Not;

constexpr const char* kTinyJob = R"(
game: reversi
generations: 5
selfplay: {games: 60, depth: 1}
replay: {games: 100}
train: {steps: 10, batch: 64}
arena: {depth: 1, pairs: 5, final_depth: 1, final_pairs: 5}
)";

class Training : public testing::Test {
 protected:
  train::RunResult run(const std::string& name, const std::vector<std::string>& overrides = {},
                       int threads = 2) {
    train::RunResult result;
    cluster::with_threads(threads, [&] {
      result = train::run_training(train::load_job(job_, yaml::with_overrides({}, overrides)),
                                   folder_ / name);
    });
    return result;
  }

  std::string latest(const std::string& name) const {
    return read(folder_ / (name + "/latest.safetensors"));
  }

  TemporaryFolder folder_;
  std::string job_ = folder_.write("job.yaml", kTinyJob);
};

TEST_F(Training, ItsMemoryCountsAGradientForEachPartButNoTable) {
  const auto added_by_64_parts = [&](const std::string& network, int batch) {
    const auto bytes = [&](int size) {
      const train::Job job = train::load_job(
          job_, yaml::with_overrides({}, {network, fmt::format("train.batch={}", size)}));
      return train::footprint(job, train::starting_model(job));
    };
    return bytes(batch) - bytes(1);
  };
  // The two square layers are 8 MB, and the table of `corners` is 16 MB.
  EXPECT_GT(added_by_64_parts("network.hidden=[1024,1024,1024]", 8192), 63 * 8e6);
  EXPECT_LT(added_by_64_parts("network.architecture=corners", 16384), 63 * 1e6);
}

TEST_F(Training, CheckpointsPlayAtANodeCountAndAnOpponentKeepsItsDepth) {
  run("run", {"generations=1", "arena.search=full", "arena.nodes=50"});
  EXPECT_THAT(read(folder_ / "run/metrics.jsonl"),
              AllOf(HasSubstr(R"("candidate":"generation 1,search=full,nodes=50")"),
                    HasSubstr(R"("opponent":"baseline,depth=1")")));
}

TEST_F(Training, AShortJobBeatsRandomAndWouldLoseWithTheSignFlipped) {
  run("run", {"generations=12", "selfplay.games=1000", "replay.games=4000", "train.steps=200",
              "train.batch=256"});
  const auto score = [](const network::Model& model) {
    const auto candidate =
        players::in_memory(*reversi(), model, players::parse_spec("net,search=plain,depth=1"));
    return arena::estimate_score(
        arena::play_match({candidate, load_player(reversi(), "random"), 150},
                          records::generated_openings(*reversi(), Random(1)))
            .pentanomial);
  };
  network::Model model = network::decode_model(latest("run"));
  EXPECT_GT(score(model).low, 0.75);

  // The tanh is odd, so this is the network that fits the negated targets.
  for (const char* name : {"output.weight", "output.bias"}) {
    for (float& value : model.tensors[name].values) value = -value;
  }
  EXPECT_LT(score(model).high, 0.25);
}

TEST_F(Training, ThreadsExtensionsAndPausesChangeNoByte) {
  run("two");
  run("one", {}, 1);
  EXPECT_EQ(latest("one"), latest("two"));

  EXPECT_FALSE(run("steps", {"generations=1"}).paused);
  EXPECT_NE(latest("steps"), latest("two"));
  const train::RunResult paused = run("steps", {"time_limit=0.000001s"});
  EXPECT_TRUE(paused.paused);
  EXPECT_EQ(paused.state.generation, 2);
  run("steps", {"generations=4"});
  EXPECT_EQ(run("steps").state.games, 300);
  EXPECT_EQ(latest("steps"), latest("two"));
  EXPECT_EQ(read(folder_ / "steps/best.safetensors"), read(folder_ / "two/best.safetensors"));

  run("other", {"seed=2"});
  EXPECT_NE(network::decode_model(latest("other")).tensors,
            network::decode_model(latest("two")).tensors);
}

TEST_F(Training, PhasesAGateAndEveryMethodResumeToTheSameBytes) {
  job_ = folder_.write("job.yaml", std::string(kTinyJob) + R"(
policy_gradient: {games: 20, batch: 64}
phases:
  - {generations: 1, selfplay: {search: mcts, nodes: 20, blend: 0.5}}
  - {generations: 2, train: {regression_weight: 0}, policy_gradient: {weight: 1}}
  - {policy_gradient: {weight: 0.1}}
)");
  run("whole", {"arena.gate=true"});
  for (int generation = 1; generation <= 5; ++generation)
    run("steps", {"arena.gate=true", fmt::format("generations={}", generation)}, 1);
  EXPECT_EQ(latest("steps"), latest("whole"));

  const std::string metrics = read(folder_ / "whole/metrics.jsonl");
  const auto lines = io::words(metrics, "\n");
  EXPECT_THAT(lines[0], Not(HasSubstr("entropy")));
  EXPECT_THAT(lines[2], AllOf(HasSubstr("\"loss\":null"), HasSubstr("entropy"),
                              HasSubstr("clipped_share"), HasSubstr("\"kl\"")));
  EXPECT_THAT(lines[4], AllOf(HasSubstr("\"loss\":0"), HasSubstr("entropy")));
}

TEST_F(Training, AGateHoldsBackANetworkThatIsNoBetter) {
  const std::vector<std::string> frozen = {"arena.gate=true", "train.learning_rate=0",
                                           "train.final_learning_rate=0"};
  EXPECT_EQ(run("frozen", frozen).state.accepted_generation, 0);
  EXPECT_EQ(run("open").state.accepted_generation, 5);
  EXPECT_GT(run("learning", {"arena.gate=true", "arena.pairs=100", "selfplay.games=500",
                             "replay.games=2000", "train.steps=300"})
                .state.accepted_generation,
            0);
}

TEST_F(Training, StartsFromTheWeightsAndShapeOfAModelFile) {
  const network::Model model = random_flat_model(*reversi(), {24, 8}, 1);
  const std::string from =
      "network.from=" + folder_.write("start.safetensors", network::encode_model(model));
  run("run", {from, "train.learning_rate=0", "train.final_learning_rate=0"});
  EXPECT_EQ(network::decode_model(latest("run")).tensors, model.tensors);
  EXPECT_THAT(error_of([&] { run("bad", {from, "policy_gradient.source=head"}); }),
              HasSubstr("no policy head"));
  EXPECT_THAT(error_of([&] { run("bad", {from, "game=gomoku"}); }),
              HasSubstr("is a network for reversi"));
  EXPECT_FALSE(fs::exists(folder_ / "bad"));
}

TEST_F(Training, TheFlatNetworkLearnsGomokuThroughTheSameCode) {
  run("run", {"game=gomoku", "size=9", "rule=standard", "network.architecture=flat",
              "policy_gradient.weight=0.1", "policy_gradient.games=4", "policy_gradient.batch=16"});
  const network::Model model = network::decode_model(latest("run"));
  EXPECT_EQ(model.variant, (GameVariant{"gomoku", 9, "standard"}));
  EXPECT_THAT(model.tensors.at("hidden.weight").shape, ElementsAre(128, 81));
}

TEST_F(Training, TheCornersNetworkRepeatsAndResumesUnderBothLosses) {
  std::vector<std::string> job = {"network.architecture=corners", "network.hidden=[32,16]",
                                  "policy_gradient.weight=0.1",   "policy_gradient.games=20",
                                  "train.max_gradient_norm=1",    "generations=3"};
  run("whole", job);
  for (const char* length : {"generations=2", "generations=3"}) {
    job.back() = length;
    run("steps", job, 1);
  }
  EXPECT_TRUE(latest("steps") == latest("whole"));
}

TEST_F(Training, ThinsItsCheckpointsEvenlyAndStillResumes) {
  run("all", {"generations=20", "keep_checkpoints=0"});
  run("few", {"generations=17", "keep_checkpoints=3"});
  run("few", {"generations=20", "keep_checkpoints=3"});
  EXPECT_EQ(latest("few"), latest("all"));
  EXPECT_EQ(train::stored_checkpoints(folder_ / "all").size(), 20U);
  const auto kept = train::stored_checkpoints(folder_ / "few");
  EXPECT_LE(kept.size(), 3U + 5U);  // With the best, and those that the last three states need.
  EXPECT_THAT(kept, AllOf(testing::Contains(testing::Key(8)), testing::Contains(testing::Key(16))));
}

TEST_F(Training, AFailedWriteAnywhereInAGenerationIsRedone) {
  run("whole");
  for (const std::string file :
       {"games/000003.games", "games/000004.games", "checkpoints/000003.safetensors",
        "optimizer/000003.safetensors", "state.json", "best.safetensors"}) {
    fs::remove_all(folder_ / "run");
    run("run", {"generations=2"});
    const std::string obstacle = folder_ / ("run/" + file + std::string(io::kPartialSuffix));
    fs::create_directory(obstacle);
    EXPECT_THAT(error_of([&] { run("run"); }), HasSubstr(file + ".partial: cannot write"));
    fs::remove(obstacle);
    run("run");
    EXPECT_EQ(latest("run"), latest("whole")) << file;
    EXPECT_EQ(std::ranges::count(read(folder_ / "run/metrics.jsonl"), '\n'), 5) << file;
  }
}

TEST_F(Training, KeepsOnlyTheGamesOfTheWindowUnlessAsked) {
  const auto count = [&](const char* name) {
    return std::distance(fs::directory_iterator(folder_ / name), {});
  };
  run("lean");
  run("all", {"replay.keep_files=true"});
  EXPECT_EQ(count("lean/games"), 4);
  EXPECT_EQ(count("all/games"), 5);
}

TEST_F(Training, RefusesAChangedConfigAForeignFolderAndASecondProcess) {
  run("run", {"generations=1"});
  const std::string config = read(folder_ / "run/config.yaml");
  EXPECT_THAT(error_of([&] { run("run", {"train.batch=32"}); }),
              HasSubstr("train.batch was 64 and is now 32"));
  EXPECT_EQ(read(folder_ / "run/config.yaml"), config);
  EXPECT_THAT(error_of([&] { run("."); }), HasSubstr("is not a run folder"));
  const io::Lock held(folder_ / "run");
  EXPECT_THAT(error_of([&] { run("run"); }), HasSubstr("another process"));
}

TEST(RunState, OnlyAHigherVersionIsNewerAndAnyOtherIsDamage) {
  const auto decode = [](const std::string& version) {
    const TemporaryFolder folder;
    folder.write("state.json", R"({"format": "flipstone-run", "version": )" + version + "}");
    train::load_state({folder / ""});
  };
  EXPECT_THROW(decode("4"), train::NewerState);
  EXPECT_THROW(decode("0"), Error);
  EXPECT_THROW(decode("[]"), Error);
}

TEST_F(Training, GoesOnFromARunFolderOfEachFormat) {
  for (const std::string name : {"run-v1", "run-v2"}) {
    const fs::path fixture = source_path("tests/fixtures/" + name);
    fs::copy(fixture, folder_ / name, fs::copy_options::recursive);
    job_ = folder_.write("job.yaml", read(fixture / "config.yaml"));
    EXPECT_EQ(run(name, {"generations=3"}).state.games, 30);
    EXPECT_THAT(read(folder_ / (name + "/metrics.jsonl")),
                testing::StartsWith(read(fixture / "metrics.jsonl")));
  }
}

TEST_F(Training, PartsAndAveragingRepeatOnAnyThreadsAndResume) {
  for (const auto& [game, architecture] : every_architecture()) {
    std::vector<std::string> job = {"game=" + game,        "network.architecture=" + architecture,
                                    "selfplay.games=20",   "arena.rating_pairs=2",
                                    "train.batch=770",     "train.steps=4",
                                    "train.averaging=0.5", "train.schedule=inverse_root",
                                    "generations=2"};
    const std::string name = game + architecture;
    run(name + "whole", job, 4);
    for (const char* length : {"generations=1", "generations=2"}) {
      job.back() = length;
      run(name + "steps", job, 1);
    }
    EXPECT_TRUE(latest(name + "steps") == latest(name + "whole")) << name;
  }
}

TEST_F(Training, TheRatingSeesLearningAndAFineTuneNeverNamesAWeakerNetworkBest) {
  const train::RunResult learnt =
      run("parent", {"selfplay.games=1000", "replay.games=4000", "train.steps=200",
                     "train.batch=256", "arena.rating_every=2"});
  EXPECT_GT(learnt.state.best.rating().low, 50);
  const std::string metrics = read(folder_ / "parent/metrics.jsonl");
  std::vector<bool> rated;
  for (const std::string_view line : io::words(metrics, "\n"))
    rated.push_back(line.find("\"rating\"") != std::string_view::npos);
  EXPECT_THAT(rated, ElementsAre(true, true, false, true, false));

  const train::RunResult ruined =
      run("child", {"network.from=" + folder_ / "parent", "train.learning_rate=0.3",
                    "train.batch=2", "arena.final_pairs=50"});
  EXPECT_EQ(ruined.state.best.generation, 0);
  EXPECT_TRUE(ruined.parent);
  EXPECT_EQ(network::load_model(folder_ / "child/best.safetensors").tensors,
            network::load_model(folder_ / "parent/best.safetensors").tensors);
}

TEST_F(Training, AWindowThatGrowsWithTheRunResumesToTheSameBytes) {
  std::vector<std::string> job = {"replay.games=1000", "replay.share=0.5", "generations=5"};
  EXPECT_EQ(run("whole", job).state.window_generations, 3);
  for (const char* length : {"generations=3", "generations=4", "generations=5"}) {
    job.back() = length;
    run("steps", job);
  }
  EXPECT_EQ(latest("steps"), latest("whole"));
}

TEST_F(Training, SelfplayStartsFromAFileOfOpenings) {
  run("run", {"generations=1", "selfplay.openings=" + folder_.write("book.txt", "f5f6e6f4\n")});
  const auto games = records::load_games(*reversi(), folder_ / "run/games/000001.games");
  ASSERT_EQ(games.size(), 60U);
  for (const records::GameRecord& game : games)
    EXPECT_THAT(records::move_list(*reversi(), game), testing::StartsWith("f5f6e6f4"));
}

}  // namespace
}  // namespace flipstone::test
