#include <regex>
#include "tests/apps/cli/program.h"

namespace flipstone::test {
namespace {

// Reversi's scores are discs, at the scale of the model that gives them.

class Discs : public Program {
 protected:
  /// Twelve squares are empty.
  static constexpr const char* kLate =
      "f5d6c3d3c6b6e3f3g3e6f6g4h5g2g1b3f2c4c7h3a6b7f4g7a8e2d1g5g6h7g8e7b5h8e8d2a3c2c5a5b1c8a4c1b4f1"
      "b2a7";
};

TEST_F(Discs, AModelRecordsItsScale) {
  for (const auto& [scale, discs] : {std::pair(24, 27.08), {48, 49.61}}) {
    const std::string run = fmt::format("run{}", scale);
    ask(fmt::format("train $SRC/tests/fixtures/tiny.yaml --set train.margin_scale={} --out {}",
                    scale, run));
    const json line = ask(fmt::format("analyze --player {},depth=1 --moves f5d6c3d3c6", run));
    EXPECT_NEAR(line["discs"].get<double>(), discs * std::atanh(line["score"].get<double>()), 0.01);
  }
}

TEST_F(Discs, AnEndgameMistakeCostsTheDiscsThatItLoses) {
  const json lines =
      ask(fmt::format("analyze --player reversi,exact=12 --lines 9 --moves {}", kLate))["moves"];
  const double lost = lines.front()["discs"].get<double>() - lines.back()["discs"].get<double>();
  ASSERT_GT(lost, 0);
  folder_.write("game.txt", kLate + lines.back()["move"].get<std::string>());
  const json review = ask("review game.txt --player reversi,depth=1,exact=12");
  EXPECT_EQ(review["moves"].back()["discs_lost"], lost);
}

TEST_F(Discs, NBoardsGraphIsFromBlacksView) {
  // Black ends 14 discs behind, and nobody errs in the last moves.
  ask("convert $SRC/tests/fixtures/foreign/xot-variant.pgn --out game.ggf");
  folder_.write("in",
                "nboard 2\nset depth 1\nset game " + read(folder_ / "game.ggf") + "\nanalyze\n");
  const std::string out = shell("flipstone engine --player reversi --protocol nboard <in").out;
  EXPECT_THAT(out, AllOf(HasSubstr("analysis 59 -14"), HasSubstr("analysis 60 -14")));
}

TEST_F(Discs, ConvertSaysWhatItDropsAndUsesTheKeysOfARun) {
  ask("train $SRC/tests/fixtures/tiny.yaml --set train.lambda=0.1 --out run");
  EXPECT_THAT(shell("flipstone convert run --out a.txt").err, HasSubstr("scores"));
  ask("convert run --out own.npz");
  ask("convert run --config run/config.yaml --out told.npz");
  ask("convert run --set train.lambda=0.9 --out other.npz");
  EXPECT_TRUE(read(folder_ / "own.npz") == read(folder_ / "told.npz"));
  EXPECT_FALSE(read(folder_ / "own.npz") == read(folder_ / "other.npz"));
}

TEST_F(Discs, AFileOfGamesKeepsTheScaleOfItsScores) {
  ask("train $SRC/tests/fixtures/tiny.yaml --set train.margin_scale=96 --out run");
  for (const std::string out : {"a.games", "a.ggf"})
    ask("selfplay --player run,depth=1 --games 2 --out " + out);
  ask("convert a.games --out b.ggf");
  EXPECT_EQ(shell("for f in a b; do grep -o 'BO.*' $f.ggf | md5sum; done | uniq | wc -l").out,
            "1\n");
}

}  // namespace
}  // namespace flipstone::test
