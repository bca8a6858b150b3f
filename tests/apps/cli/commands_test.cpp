// The contract, through the real program.

#include <cmath>

#include "base/io/text.h"
#include "engine/core/notation.h"
#include "engine/search/signature.h"
#include "tests/apps/cli/program.h"
#include "tests/support/plain_reversi.h"

namespace flipstone::test {
namespace {

class Smoke : public Program, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(Configs, Smoke, testing::Values("smoke-reversi", "smoke-gomoku"));

TEST_P(Smoke, RunsEveryStageAndAKilledRunEndsWithTheSameBytes) {
  const std::string train = fmt::format("train \"$SRC/configs/{}.yaml\"", GetParam());
  const json result = ask(train);
  const std::string out = "runs/" + GetParam();
  EXPECT_EQ(result["status"], "finished");
  EXPECT_EQ(result["out"], out);
  EXPECT_GE(result["generation"], 5);
  EXPECT_GT(result["arena"]["pairs"], 0);
  const std::string metrics = read(folder_ / (out + "/metrics.jsonl"));
  const auto lines = io::words(metrics, "\n");
  ASSERT_EQ(lines.size(), result["generation"]);
  EXPECT_EQ(json::parse(lines.back())["games"], result["games"]);
  EXPECT_GT(json::parse(lines.back())["held_out_loss"], 0);
  EXPECT_GT(json::parse(lines.back())["entropy"], 0);

  const auto stop_at = [&](int generation, const char* signal) {
    return shell(fmt::format("flipstone {} --out killed --threads 1 & "
                             "while kill -0 $! && ! [ -e killed/checkpoints/{:06}.safetensors ]; "
                             "do sleep 0.01; done; "
                             "kill -{} $!; wait $!",
                             train, generation, signal))
        .code;
  };
  EXPECT_EQ(stop_at(1, "INT"), 130);
  EXPECT_EQ(stop_at(2, "KILL"), 137);
  EXPECT_EQ(stop_at(4, "TERM"), 143);
  EXPECT_EQ(ask(train + " --out killed")["arena"], result["arena"]);
  EXPECT_EQ(read(folder_ / "killed/latest.safetensors"),
            read(folder_ / (out + "/latest.safetensors")));
  EXPECT_EQ(ask("arena --pairs 3 --opponent random --candidate killed,depth=1")["pairs"], 3);
}

TEST_F(Program, ArenaReportsASweepWithoutInfinities) {
  const json result =
      ask("arena --game reversi --candidate baseline --opponent random --pairs 3 --games-out "
          "games.txt");
  EXPECT_EQ(result["wins"], 6);
  EXPECT_EQ(result["score"], 1);
  EXPECT_EQ(result["pentanomial"], json({0, 0, 0, 0, 3}));
  EXPECT_TRUE(result["elo"].is_null() && result["elo_high"].is_null() &&
              result["elo_low"].is_number());
  EXPECT_EQ(result["distinct_games"], 6);
  EXPECT_EQ(result["forfeits"], 0);
  EXPECT_TRUE(
      ask("analyze --game reversi --player baseline --moves \"$(tail -1 games.txt)\"")["best"]
          .is_null());
}

TEST_F(Program, ArenaNeverRepeatsAnOpeningOfAFile) {
  folder_.write("book.txt", "f5d6\r\nF5F6\r\n");
  const Outcome outcome =
      shell("flipstone arena --game reversi --candidate random --openings book.txt --json");
  EXPECT_EQ(json::parse(outcome.out)["pairs"], 2);
  EXPECT_THAT(outcome.err, HasSubstr("run out after 2 of 200"));
}

TEST_F(Program, SelfplayAndFitAloneMakeAPlayerThatBeatsRandom) {
  EXPECT_EQ(
      ask("selfplay --game reversi --player baseline,depth=2 --games 3000 --out a.games")["games"],
      3000);
  ask("selfplay --game reversi --player baseline --temperature 0.2 --games 5 --out b.txt");
  const json fit = ask("fit a.games b.txt " + folder_.write("c.txt", "f5a1\n") +
                       " --game reversi --out m --set generations=3");
  EXPECT_EQ(fit["games"], 3005);
  EXPECT_EQ(fit["skipped"], 1);
  EXPECT_GT(ask("arena --candidate m,depth=2 --opponent random --pairs 50")["score_low"], 0.7);
  expect_refusal("fit c.txt --game reversi --out m", "c.txt:1: move 2: a1 is illegal");
  expect_refusal("fit a.games --game gomoku --out m", "holds games of reversi");
}

TEST_F(Program, PbrainStartsWithNoArgumentsFindsItsNetworkAndHasNoLibTorch) {
  const Outcome outcome =
      shell(R"(printf 'START 20\r\nINFO max_node 500\r\nBEGIN\r\nEND\r\n' | pbrain-flipstone)");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.out, "OK\n10,10\n");
  EXPECT_THAT(shell("ldd \"$(command -v pbrain-flipstone)\"").out,
              AllOf(HasSubstr("libhwy"), testing::Not(HasSubstr("torch"))));
}

TEST_F(Program, GomokusBaselineClearlyBeatsGreedy) {
  EXPECT_GT(
      ask("arena --game gomoku --candidate baseline --opponent greedy --pairs 50")["score_low"],
      0.6);
}

TEST_F(Program, SolveGivesTheExactMarginOfEachPositionInOrder) {
  std::string text = "Some endings\r\n";
  std::vector<int> margins;
  for (const auto& board : random_positions(*reversi(), 4, 1)) {
    const PlainReversi plain{cells_of(*reversi(), *board)};
    if (std::ranges::count(plain.cells, 0) > 7) continue;
    text += board_text(*reversi(), *board) + "; a comment\r\n";
    margins.push_back(plain.solve());
  }
  folder_.write("ends.obf", text);
  for (const std::string player : {"", " --player baseline,depth=1"}) {
    const json solved = ask("solve ends.obf" + player)["positions"];
    ASSERT_EQ(solved.size(), margins.size());
    for (size_t i = 0; i < margins.size(); ++i) EXPECT_EQ(solved[i]["score"], margins[i]);
    EXPECT_TRUE(solved.back()["move"].is_null());
  }
  expect_refusal("solve ends.obf --player random", "cannot solve");
}

TEST_F(Program, ExportedWeightsGiveTheValueThatAnalyzeReports) {
  ASSERT_EQ(shell("cp \"$SRC/models/reversi.safetensors\" m && flipstone export m --format json "
                  "--out m.json && "
                  "flipstone export m --format safetensors --out copy && cmp m copy")
                .code,
            0);
  const json tensors = json::parse(read(folder_ / "m.json"))["tensors"];
  ASSERT_EQ(tensors["hidden.weight"].size(), 128U);
  // After f5, white is to move and owns d4; black owns e4, d5, e5 and f5.
  double logit = tensors["output.bias"][0];
  for (size_t neuron = 0; neuron < 128; ++neuron) {
    const std::vector<double> row = tensors["hidden.weight"][neuron];
    const double sum = tensors["hidden.bias"][neuron].get<double>() + row[27] - row[28] - row[35] -
                       row[36] - row[37];
    logit += std::max(0.0, sum) * tensors["output.weight"][0][neuron].get<double>();
  }
  const json analysis = ask("analyze --player m --moves f5");
  EXPECT_NEAR(analysis["value"], std::tanh(logit), 0.005);
  EXPECT_EQ(analysis["moves"].size(), 3U);
  EXPECT_EQ(analysis["moves"][0], json({{"move", analysis["best"]},
                                        {"score", analysis["score"]},
                                        {"discs", analysis["discs"]}}));
  EXPECT_EQ(analysis["pv"][0], analysis["best"]);
}

TEST_F(Program, ExportTakesItsFormatFromTheEndingAndCanHalveATable) {
  ASSERT_EQ(shell("flipstone export gomoku --out whole.safetensors && "
                  "flipstone export gomoku --half --out half.SAFETENSORS")
                .code,
            0);
  // Two bytes for each number of the embeddings.
  EXPECT_EQ(read(folder_ / "whole.safetensors").size() - read(folder_ / "half.SAFETENSORS").size(),
            2U * 22143 * 32);
  EXPECT_NEAR(ask("analyze --player half.SAFETENSORS,depth=1 --moves h8i9h10")["value"],
              ask("analyze --player gomoku,depth=1 --moves h8i9h10")["value"], 0.005);
  expect_refusal("export reversi --half --out a.safetensors", "no table that is large enough");
  expect_refusal("export reversi --out net.c", "net.c does not end in");
}

// .ci/integration runs these graphs in onnxruntime.
TEST_F(Program, EachShippedNetworkExportsAsOnnxWithItsWeights) {
  for (const std::string name : {"reversi", "reversi-pattern", "gomoku"}) {
    ASSERT_EQ(shell(fmt::format("flipstone export {} --format onnx --out m.onnx", name)).code, 0);
    const std::string graph = read(folder_ / "m.onnx");
    EXPECT_THAT(graph, AllOf(HasSubstr("board"), HasSubstr("Tanh")));
    EXPECT_GT(graph.size(), read(source_path("models/" + name + ".safetensors")).size() / 2);
  }
}

TEST_F(Program, PerftAndEngineAnswerOnStdout) {
  EXPECT_EQ(ask("perft --game reversi --depth 6")["leaves"], 8200);
  EXPECT_EQ(
      shell("printf '7 genmove black\\n' | flipstone engine --game reversi --player baseline").out,
      "=7 d3\n\n");
}

TEST_F(Program, BenchHasOneSignatureOnEveryInstructionSet) {
  const json fast = ask("bench");
  const json scalar = json::parse(shell("FLIPSTONE_SIMD=scalar flipstone bench --json").out);
  EXPECT_EQ(scalar["simd"], "scalar");
  EXPECT_EQ(fast["signature"], scalar["signature"]);
  EXPECT_EQ(fast["signature"], search::kSignature);
  EXPECT_THAT(read(source_path("docs/performance.md")),
              HasSubstr("signature is " + fast["signature"].dump()));
}

TEST_F(Program, BadInputExitsWithTwoAndWritesNothing) {
  folder_.write("job.yaml", "game: reversi\ngenerashuns: 3\n");
  folder_.write("cut.safetensors", read(source_path("models/reversi.safetensors")).substr(0, 5000));
  folder_.write("precious", "keep");
  expect_refusal("train job.yaml",
                 R"(job.yaml:2:1: unknown key "generashuns"; did you mean "generations"?)");
  expect_refusal("export cut.safetensors --format json --out precious", "cut.safetensors: tensor");
  expect_refusal("arena --candidate cut.safetensors --games-out precious", "cut short");
  expect_refusal("analyze --game reversi --player baseline --moves f5a1 --json",
                 "move 2: a1 is illegal");
  expect_refusal("arena --game reversi --candidate random --pairs 0", "--pairs: expected");
  expect_refusal("arena --candidate random", "--game is needed");
  expect_refusal("perft --game reversi", "--depth");
  expect_refusal("trian", "did you mean \"train\"?");
  EXPECT_FALSE(std::filesystem::exists(folder_ / "runs"));
  EXPECT_EQ(read(folder_ / "precious"), "keep");
}

TEST_F(Program, EveryCommandHasHelpWithAnExample) {
  for (const std::string command :
       {"train",  "selfplay",   "fit",   "arena",   "analyze",    "engine", "export",
        "info",   "perft",      "bench", "solve",   "tournament", "play",   "serve",
        "report", "completion", "sweep", "convert", "review",     "book",   "tune"}) {
    const Outcome outcome = shell("flipstone " + command + " --help");
    EXPECT_EQ(outcome.code, 0);
    EXPECT_THAT(outcome.out, HasSubstr("flipstone " + command + " "));
    EXPECT_THAT(outcome.out, HasSubstr("Example"));
  }
}

}  // namespace
}  // namespace flipstone::test
