// The C header against the engine, whose values the exported file carries.
// tests/integration/test_c_export.py does the same under other compilers.

#include <flipstone_net.h>

#include "base/io/bytes.h"
#include "engine/games.h"
#include "engine/networks/c/export.h"
#include "tests/support/helpers.h"

namespace flipstone::test {
namespace {

/// The loader's refusal, or else the verdict of the self-test.
std::string verdict(const std::string& bytes) {
  fs_net net;
  if (const char* problem = fs_load_bytes(&net, bytes.data(), bytes.size())) return problem;
  const bool passes = fs_self_test(&net) != 0;
  fs_free(&net);
  return passes ? "passes" : "fails";
}

std::string exported(const GameVariant& variant, const network::Shape& shape, int tests) {
  const auto game = make_game(variant);
  return network::encode_c_weights(*game, random_model(*game, shape, 1), tests);
}

std::string released() { return read(source_path("tests/fixtures/flipstone_net-v1.bin")); }

/// With its checksum put right.
std::string with_number(std::string bytes, size_t at, int32_t number) {
  std::memcpy(&bytes[at], &number, sizeof(number));
  const uint32_t crc = io::checksum(std::string_view(bytes).substr(16));
  std::memcpy(&bytes[12], &crc, sizeof(crc));
  return bytes;
}

TEST(CExport, GivesTheEnginesIntegersForEveryArchitectureOrRefusesIt) {
  for (const auto& pair : every_architecture()) {
    const GameVariant variant{pair.first, 0, ""};
    const network::Shape shape{
        pair.second, network::find_architecture(*make_game(variant), pair.second).usual_widths};
    if (pair.second == "patterns" || pair.second == "lines") {
      EXPECT_THAT(error_of([&] { exported(variant, shape, 1); }), HasSubstr("not " + pair.second));
    } else {
      EXPECT_EQ(verdict(exported(variant, shape, 500)), "passes") << pair.second;
    }
  }
}

TEST(CExport, TakesItsWidthsAndItsSizeFromTheFile) {
  EXPECT_EQ(verdict(exported({"reversi", 0, ""}, {"flat", {200, 13, 5}}, 200)), "passes");
  EXPECT_EQ(verdict(exported({"reversi", 0, ""}, {"corners", {16, 48}}, 200)), "passes");
  EXPECT_EQ(verdict(exported({"reversi", 0, ""}, {"corners", {64, 32}}, 200)), "passes");
  EXPECT_EQ(verdict(exported({"gomoku", 9, ""}, {"flat", {32, 8}}, 200)), "passes");
  EXPECT_EQ(verdict(exported({"gomoku", 9, "renju"}, {"areas", {64, 16}}, 200)), "passes");
  EXPECT_EQ(verdict(exported({"gomoku", 20, ""}, {"areas", {32, 48}}, 200)), "passes");
  EXPECT_EQ(verdict(exported({"gomoku", 11, ""}, {"areas", {64, 16, 48}}, 200)), "passes");
}

// The self-test asks for a value after every move, and so never lets a side fall behind.
TEST(CExport, FollowsASearchThatSeldomAsksForAValue) {
  const auto game = make_game({"gomoku", 13, ""});
  const network::Model model = random_model(*make_game({"gomoku", 0, ""}), {"areas", {32, 32}}, 1);
  const std::string bytes = network::encode_c_weights(*make_game(model.variant), model, 1);
  fs_net net;
  ASSERT_STREQ(fs_load_bytes(&net, bytes.data(), bytes.size()), nullptr);
  fs_state* state = fs_new_state(&net, game->size());
  const auto player = players::in_memory(*game, model, {"network"}).make_player();
  std::vector<std::unique_ptr<Board>> line;
  line.push_back(game->start());
  Random random(1);
  for (int step = 0; step < 3000; ++step) {
    if (line.back()->over() || (line.size() > 1 && random.below(100) < 45)) {
      line.pop_back();
      fs_unmake(state);
    } else {
      const Move move = game->exploring_move(*line.back(), random);
      line.emplace_back(line.back()->clone())->play(move);
      fs_make(state, move, 0);
    }
    if (line.back()->over() || random.below(4) > 0) continue;
    EXPECT_NEAR(fs_value(fs_logit(state)), player->engine()->evaluate(*line.back()).value, 1e-12);
  }
  fs_free_state(state);
  fs_free(&net);
}

TEST(CExport, ReadsTheFileOfVersionOneAndNoticesAWrongValue) {
  const std::string bytes = released();
  EXPECT_EQ(verdict(bytes), "passes");
  const size_t last_logit = bytes.size() - 64 - 8;
  EXPECT_EQ(verdict(with_number(bytes, last_logit, 12345)), "fails");
}

TEST(CExport, RefusesAFileThatIsCutDamagedOrNewer) {
  const std::string bytes = released();
  for (size_t at = 0; at < bytes.size(); at += at < 80 ? 1 : 97) {
    ASSERT_THAT(verdict(bytes.substr(0, at)), testing::StartsWith("is ")) << at;
    std::string damaged = bytes;
    damaged[at] ^= 1;
    ASSERT_THAT(verdict(damaged), testing::StartsWith("is ")) << at;
  }
  EXPECT_THAT(verdict(with_number(bytes, 8, FS_VERSION + 1)), HasSubstr("newer version"));
}

TEST(CExport, RefusesSizesThatDoNotFitEvenUnderARightChecksum) {
  for (const std::string& bytes :
       {released(), exported({"gomoku", 9, ""}, {"areas", {32, 16}}, 2)}) {
    // The architecture, the side of the board and the channels.
    for (const size_t at : {16, 20, 24}) {
      for (const int32_t number : {-1, 0, 2, 16, 17, 1024, INT32_MAX})
        ASSERT_THAT(verdict(with_number(bytes, at, number)), HasSubstr("do not fit")) << at;
    }
    for (const size_t kept : {size_t{20}, size_t{64}, bytes.size() / 2, bytes.size() - 1})
      ASSERT_THAT(verdict(with_number(bytes.substr(0, kept), 8, FS_VERSION)),
                  HasSubstr("do not fit"));
  }
}

}  // namespace
}  // namespace flipstone::test
